#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <saltus/continuous/bodies/engine/scene.hpp>
#include <saltus/core/kernel/large_pages.hpp>
#include <saltus/core/numbers.hpp>
#include <span>
#include <vector>

namespace saltus::physics {

/// The next event of each body, and the first of them all. Replacing one takes a fixed path with
/// no branch, and ties have an order, which suits bodies better than the calendar does.
class Tournament {
 public:
  static constexpr int id_bits = 24;

  explicit Tournament(std::size_t size)
      : leaves_(std::bit_ceil(size)),
        nodes_(2 * leaves_, key_of(infinity, 0), large_page_resource()) {}

  /// The time must not be negative. Ties go to the lower rank, which has 40 bits.
  void set(Id id, double time, std::uint64_t rank) {
    Key winner = key_of(time + 0.0, rank << id_bits | id);
    Key* nodes = nodes_.data();
    std::size_t node = leaves_ + id;
    for (nodes[node] = winner; node > 1; nodes[node /= 2] = winner) {
      const Key rival = nodes[node ^ 1];
      winner = rival < winner ? rival : winner;
    }
  }

  double time_of(Id id) const { return time_in(nodes_[leaves_ + id]); }
  double first_time() const { return time_in(nodes_[1]); }
  Id first() const { return id_in(nodes_[1]); }

  /// The first in the same part as this one, when all are cut into a power of two of parts.
  Id first_near(Id id, std::size_t parts) const {
    return id_in(nodes_[(leaves_ + id) >> std::countr_zero(leaves_ / parts)]);
  }

  /// The lower levels of its path, which are seldom in the cache.
  [[gnu::always_inline]] void prefetch(Id id) const {
    for (int level = 0; level < 5; ++level) __builtin_prefetch(&nodes_[(leaves_ + id) >> level]);
  }

  /// Counts all times from `origin`, which none precedes.
  void rebase(double origin) {
    for (Key& leaf : std::span(nodes_).subspan(leaves_)) {
      leaf = key_of(time_in(leaf) - origin, static_cast<std::uint64_t>(leaf));
    }
    for (std::size_t node = leaves_ - 1; node > 0; --node) {
      nodes_[node] = std::min(nodes_[2 * node], nodes_[2 * node + 1]);
    }
  }

 private:
  /// The time, the rank and the id. Doubles that are not negative sort as their bits do.
  using Key = __uint128_t;

  static Key key_of(double time, std::uint64_t order) {
    return Key{std::bit_cast<std::uint64_t>(time)} << 64 | order;
  }
  static Id id_in(Key key) { return static_cast<Id>(key) & ((Id{1} << id_bits) - 1); }
  static double time_in(Key key) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(key >> 64));
  }

  std::size_t leaves_;
  std::pmr::vector<Key> nodes_;
};

}  // namespace saltus::physics
