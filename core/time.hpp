#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <saltus/core/numbers.hpp>

namespace saltus {

/// A time that carries what rounding took from it, so that errors do not build up from event to
/// event. Times with the same `rounded` are one instant.
struct Time {
  double rounded = 0;
  double remainder = 0;

  // Written out, as a three-way comparison of doubles compiles to twice as much.
  bool operator==(const Time&) const = default;
  bool operator<(const Time& other) const {
    return rounded < other.rounded || (rounded == other.rounded && remainder < other.remainder);
  }
  bool operator<=(const Time& other) const {
    return rounded < other.rounded || (rounded == other.rounded && remainder <= other.remainder);
  }
  bool operator>(const Time& other) const { return other < *this; }
  bool operator>=(const Time& other) const { return other <= *this; }
};

inline constexpr Time never{infinity};

inline Time operator+(const Time& time, double duration) {
  const double sum = time.rounded + duration;
  if (!std::isfinite(sum)) return {sum};
  const double taken = sum - time.rounded;  // Knuth's two-sum
  const double lost = (time.rounded - (sum - taken)) + (duration - taken) + time.remainder;
  const double rounded = sum + lost;
  return {rounded, lost - (rounded - sum)};
}

inline double operator-(const Time& later, const Time& earlier) {
  return (later.rounded - earlier.rounded) + (later.remainder - earlier.remainder);
}

/// Steps from double to double; those of one sign are ordered like their bits.
inline double ulps_on(double time, std::int64_t count) {
  if (!std::isfinite(time)) return time;
  const std::int64_t size = std::bit_cast<std::int64_t>(std::abs(time));
  const std::int64_t moved = (time < 0 ? -size : size) + count;
  return moved < 0 ? -std::bit_cast<double>(-moved) : std::bit_cast<double>(moved);
}

/// The latest time that counts as equal to an end time, a sample time or a tick: 4 ulps on.
inline double with_slack(double time) { return ulps_on(time, 4); }

/// The soonest time that does not. A failure that lies just ahead is booked here, so that an event
/// at `time` can still cancel it and a run that ends at `time` never meets it.
inline Time just_after(double time) { return {ulps_on(time, 10)}; }

}  // namespace saltus
