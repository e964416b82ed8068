#pragma once

#include <saltus/discrete/reactions/direct.hpp>
#include <saltus/discrete/reactions/sum_tree.hpp>

namespace saltus::reactions {

/// One run's slots and rates. A few rates are all scanned; many are kept in a sum tree, and only
/// those that a change reaches are worked out again.
class Rates {
 public:
  static constexpr std::size_t most_scanned = 12;

  explicit Rates(const RateCode& code);

  bool is_scanned() const { return code_.products.size() <= most_scanned; }

  std::span<double> slots() { return slots_; }
  std::span<const double> slots() const { return slots_; }

  /// Takes effect at `refresh`.
  void set(std::uint32_t slot, double value) {
    slots_[slot] = value;
    if (!is_scanned()) changed_.push_back(slot);
  }

  void refresh();

  /// Takes up whatever was written straight into the slots.
  void refresh_all();

  /// Not a number unless every rate is finite, and 0 or more.
  double total() const { return total_; }

  double operator[](std::size_t reaction) const { return code_.products[reaction](slots_.data()); }

  /// The reaction at which the running sum passes `target`. By round-off, its rate may be 0.
  std::size_t find(double target) {
    return is_scanned() ? scan().find(target) : find_in_tree(target, [](std::size_t /*first*/) {});
  }

  /// See `SumTree::find`.
  template <class Hint>
  std::size_t find_in_tree(double target, const Hint& closing_in) const {
    return std::min(tree_.find(target, closing_in), code_.products.size() - 1);
  }

  /// Of a network that is scanned.
  Scan<double> scan() {
    return {code_.counted_steps, code_.products, slots_.data(), sums_.data(), 0};
  }

 private:
  double weight(std::size_t reaction) const {
    const double rate = (*this)[reaction];
    return rate >= 0 ? rate : not_a_number;
  }

  void weigh_all();
  void spread_changes();
  void mark_readers(std::uint32_t slot);

  const RateCode& code_;
  std::vector<double> slots_;
  double total_ = 0;
  std::array<double, most_scanned> sums_{};
  SumTree tree_;
  std::vector<std::uint32_t> changed_;
  std::vector<std::uint16_t> is_stale_;  ///< By step. A store to a byte would alias everything.
  std::vector<std::vector<std::uint32_t>> stale_steps_;  ///< By depth.
  std::uint32_t deepest_stale_ = 0;
};

}  // namespace saltus::reactions
