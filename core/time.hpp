#pragma once

#include <cmath>
#include <saltus/core/numbers.hpp>

namespace saltus {

/// A time that carries what rounding took from it, so that errors do not build up from event to
/// event. Times with the same `rounded` are one instant.
struct Time {
  double rounded = 0;
  double remainder = 0;

  auto operator<=>(const Time&) const = default;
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

/// The latest time that counts as equal to an end time, a sample time or a tick: 4 ulps on.
double with_slack(double time);

/// The soonest time that does not. A failure that lies just ahead is booked here, so that an event
/// at `time` can still cancel it and a run that ends at `time` never meets it.
Time just_after(double time);

}  // namespace saltus
