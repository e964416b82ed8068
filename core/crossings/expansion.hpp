#pragma once

#include <optional>
#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

/// A polynomial that stands for an expression over a stretch of time, to within round-off.
struct Patch {
  Row<double> terms;
  std::size_t count = 1;
  double unit = 1;   ///< The time that one unit of the polynomial's argument lasts.
  double limit = 0;  ///< Where the stretch ends, in those units.
  double noise = 0;  ///< The error band at its start.

  /// Makes it a constant, in plain time.
  void start_at(double value, double length) {
    terms[0] = value;
    count = 1;
    unit = 1;
    limit = length;
    noise = round_off * std::abs(value);
  }

  std::span<double> polynomial() { return {terms.data(), count}; }
  Polynomial polynomial() const { return {terms.data(), count}; }
};

/// factor * curve + offset.
struct Threshold {
  Track* curve = nullptr;
  double factor = 0;
  double offset = 0;
};

/// Adds a multiple of a polynomial segment to a patch that starts now. Gives the segment's rise
/// apart, to be added once the large terms have cancelled.
double add_to(Patch& patch, double factor, const Segment& curve, const Time& now);

/// A smooth expression along the present segments of its inputs: its values, its bounds and its
/// Taylor polynomials, at any time up to `end()`. It holds the workspace while it lives.
class Expansion {
 public:
  Expansion(Kernel& kernel, Inputs& inputs);

  const Time& end() const { return end_; }

  /// The expression from now to the end, if it is a steady combination of polynomials.
  bool as_polynomial(Patch& patch) const;

  /// The expression as a threshold, if that is what it is. With `for_now`, other inputs may
  /// take part as long as their segments are constant.
  std::optional<Threshold> as_threshold(bool for_now) const;

  double value(const Time& time);

  /// Encloses the values over a stretch, round-off included. The length may be infinite.
  Interval bounds(const Time& start, double length);

  /// A patch for the stretch or a good part of it, with Taylor's remainder bounded by intervals.
  /// False if the stretch is much too long, or holds a singularity.
  bool fit(const Time& start, double length, Patch& patch);

  /// Zeroes the patch's coefficients that are zero to within their own error.
  void drop_noise(const Time& start, Patch& patch);

  /// Whether the expression is a polynomial in time, so that `fit` is exact and cheap.
  bool is_polynomial() { return degree() <= max_degree; }

 private:
  std::size_t degree();
  double factor(std::size_t input) const { return series_.factor(0, input, registers_); }
  const Segment& segment(std::size_t input) const { return kernel_.segment(*moving_[input]); }

  template <class Number>
  void expand(const Time& start, double length, double unit, std::size_t order, Row<Number>& out);

  Kernel& kernel_;
  std::span<Track* const> moving_;
  double* registers_ = nullptr;
  const Series& series_;
  Interval* intervals_ = nullptr;
  std::optional<std::size_t> degree_;
  Time end_;
  double offset_;  ///< The value with all moving inputs at zero.
};

}  // namespace saltus
