#pragma once

#include <bit>
#include <cstdint>
#include <saltus/continuous/bodies/engine/scene.hpp>
#include <saltus/core/numbers.hpp>
#include <vector>

namespace saltus::physics {

/// The next event of each body, and the first of them all. Replacing one takes a fixed path with
/// no branch, and ties have an order, which suits bodies better than the calendar does.
class Tournament {
 public:
  static constexpr int id_bits = 24;

  explicit Tournament(std::size_t size)
      : leaves_(std::bit_ceil(size)), nodes_(2 * leaves_, Entry{bits_of(infinity), 0}) {}

  /// The time must not be negative. Ties go to the lower rank, which has 40 bits.
  void set(Id id, double time, std::uint64_t rank) {
    Entry winner{bits_of(time + 0.0), rank << id_bits | id};
    Entry* nodes = nodes_.data();
    std::size_t node = leaves_ + id;
    for (nodes[node] = winner; node > 1; nodes[node /= 2] = winner) {
      winner = earlier(winner, nodes[node ^ 1]);
    }
  }

  double time_of(Id id) const { return std::bit_cast<double>(nodes_[leaves_ + id].time); }
  double first_time() const { return std::bit_cast<double>(nodes_[1].time); }
  Id first() const { return static_cast<Id>(nodes_[1].order & ((Id{1} << id_bits) - 1)); }

  /// Counts all times from `origin`, which none precedes.
  void rebase(double origin) {
    for (Id id = 0; id < leaves_; ++id) nodes_[leaves_ + id].time = bits_of(time_of(id) - origin);
    for (std::size_t node = leaves_ - 1; node > 0; --node) {
      nodes_[node] = earlier(nodes_[2 * node], nodes_[2 * node + 1]);
    }
  }

 private:
  struct Entry {
    std::uint64_t time;  ///< Doubles that are not negative sort as their bits do.
    std::uint64_t order;
  };

  static std::uint64_t bits_of(double time) { return std::bit_cast<std::uint64_t>(time); }

  static Entry earlier(const Entry& a, const Entry& b) {
    const std::uint64_t take = -static_cast<std::uint64_t>(b.time < a.time + (b.order < a.order));
    return {a.time ^ ((a.time ^ b.time) & take), a.order ^ ((a.order ^ b.order) & take)};
  }

  std::size_t leaves_;
  std::vector<Entry> nodes_;
};

}  // namespace saltus::physics
