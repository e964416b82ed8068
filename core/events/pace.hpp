#pragma once

#include <algorithm>
#include <cstdint>
#include <saltus/core/time.hpp>

namespace saltus {

/// Follows the gaps between one thing's firings, to tell a pile-up from a burst. A pile-up is a
/// descent: gaps that go on halving, with no rebound, down to the clock's resolution.
class Pace {
 public:
  void note(const Time& time) {
    const double gap = time - last_;
    repeats_ = time.rounded == last_.rounded ? repeats_ + 1 : 0;
    last_ = time;
    unresolved_ = gap <= resolution() ? unresolved_ + 1 : 0;
    ++firings_;
    if (gap > rebound * smallest_ || largest_ == infinity) {
      largest_ = smallest_ = gap;
      halvings_ = firings_ = 0;
    } else if (gap < smallest_ / 2 && gap > 0) {
      smallest_ = gap;
      ++halvings_;
    }
  }

  const Time& last() const { return last_; }

  /// Firings at the latest instant, after the first.
  std::uint32_t repeats() const { return repeats_; }

  bool is_descending() const { return halvings_ >= 4 && smallest_ < 1e-3 * largest_; }

  /// A state's round-off may end the descent before the clock's does, with gaps of zero.
  bool has_piled_up() const {
    return unresolved_ >= 3 && is_descending() &&
           (smallest_ <= 2 * resolution() || smallest_ < 1e-7 * largest_);
  }

  /// The gaps shrink for ever, but too slowly to add up to a finite time.
  bool is_chattering() const { return halvings_ >= 16 && firings_ > 500'000; }

 private:
  static constexpr double rebound = 64;

  double resolution() const { return 16 * epsilon * std::abs(last_.rounded); }

  Time last_{-infinity};
  double largest_ = infinity;
  double smallest_ = infinity;
  std::uint32_t halvings_ = 0;
  std::uint32_t firings_ = 0;  ///< In this descent.
  std::uint32_t unresolved_ = 0;
  std::uint32_t repeats_ = 0;
};

}  // namespace saltus
