#pragma once

#include <saltus/core/observers/spread.hpp>
#include <saltus/core/run.hpp>

namespace saltus {

/// A tally in one run: what `run[observations]` gives. It covers the time since the warm-up.
class Observed final : public Component {
 public:
  struct Plan {
    std::string name;
    Variable count;
    Detail detail;
  };

  Observed(Instance& instance, const Plan& plan);

  /// A value that is not a number is refused.
  void add(double value) {
    if (std::isnan(value)) [[unlikely]] {
      refuse();
    }
    count_.constant += 1;
    if (count_.is_watched()) kernel_.publish(count_, Change::jump);
    if (kernel_.run().is_warming_up()) return;
    if (!(value >= tally_.lowest())) time_of_lowest_ = kernel_.now();
    if (!(value <= tally_.highest())) time_of_highest_ = kernel_.now();
    tally_.add(value);
    if (has_detail_) spread_.add(value);
  }

  const std::string& name() const { return plan_.name; }
  const Tally& tally() const { return tally_; }
  const Spread& spread() const { return spread_; }
  double time_of_lowest() const { return time_of_lowest_; }
  double time_of_highest() const { return time_of_highest_; }
  double quantile(double p) const { return spread_.quantiles().quantile(p); }

  Description describe() const override { return {"tally", name()}; }

 private:
  [[noreturn]] void refuse() const;

  Kernel& kernel_;
  Track& count_;
  Tally tally_;
  double time_of_lowest_ = not_a_number;
  double time_of_highest_ = not_a_number;
  bool has_detail_;
  Spread spread_;
  const Plan& plan_;
};

/// Names a tally of which every run has its own: `run[waiting].add(3.5)`.
class Observations {
 public:
  Observations(Model& model, const std::string& name, Detail detail = {});

  Observed& read(const Run& run) const { return static_cast<Observed&>(run.slot(slot_)); }

  Variable count;  ///< From the start, for conditions.

 private:
  std::uint32_t slot_;
};

}  // namespace saltus
