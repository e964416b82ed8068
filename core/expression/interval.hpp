#pragma once

#include <algorithm>
#include <cmath>
#include <saltus/core/expression/expr.hpp>
#include <saltus/core/numbers.hpp>

namespace saltus {

/// Encloses all the values that a quantity takes. Each operation widens its result by its
/// round-off, so the width around a single point is that point's error band.
struct Interval {
  double low = 0;
  double high = 0;
  bool gap = false;  ///< The quantity may be undefined somewhere.

  Interval() = default;
  Interval(double point) : low(point), high(point), gap(std::isnan(point)) {}
  Interval(double from, double to, bool has_gap = false) : low(from), high(to), gap(has_gap) {}

  static Interval around(double centre, double radius) {
    return std::isfinite(centre) ? Interval(centre - radius, centre + radius) : Interval(centre);
  }
  static Interval everything(bool has_gap = false) { return {-infinity, infinity, has_gap}; }

  /// Undefined throughout.
  bool empty() const { return !(low <= high); }
  bool bounded() const { return std::isfinite(low) && std::isfinite(high); }
  bool contains(double value) const { return low <= value && value <= high; }
  double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
  double radius() const { return (high - low) / 2; }
};

/// The result of an operation on `a` and `b`, rounded outward. A bound that is not a number
/// came from infinities that cancel, and could be anything.
inline Interval rounded(double low, double high, const Interval& a, const Interval& b) {
  if (low <= high) [[likely]] {
    return {low * (low > 0 ? 1 - epsilon : 1 + epsilon),
            high * (high > 0 ? 1 + epsilon : 1 - epsilon), a.gap || b.gap};
  }
  return a.empty() || b.empty() ? Interval(not_a_number) : Interval::everything(a.gap || b.gap);
}

inline Interval operator-(const Interval& a) { return {-a.high, -a.low, a.gap}; }
inline Interval operator+(const Interval& a, const Interval& b) {
  return rounded(a.low + b.low, a.high + b.high, a, b);
}
inline Interval operator-(const Interval& a, const Interval& b) { return a + -b; }
Interval operator*(const Interval& a, const Interval& b);
Interval operator/(const Interval& a, const Interval& b);
inline Interval& operator+=(Interval& a, const Interval& b) { return a = a + b; }

Interval squared(const Interval& a);
Interval apply_function(Op op, const Interval& a, const Interval& b, const Interval& c,
                        const Column* column);

}  // namespace saltus
