#pragma once

#include <algorithm>
#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus {

/// One step, restated as the deviation from its starting tangent over the times 0 to 1.
/// A Runge-Kutta method takes the same step either way, but samples of the deviation carry none of
/// the state's round-off, and are exactly zero while the rates are constant.
class Deviation {
 public:
  Deviation(std::size_t size, std::size_t degree);

  void begin(OdeSystem& system, std::span<const double> state, std::span<const double> rates,
             double length) {
    system_ = &system;
    start_ = state.data();
    slope_ = rates.data();
    length_ = length;
  }

  /// The deviation's own right-hand side.
  void rates(double fraction, const double* deviation, double* out) {
    const std::size_t size = state_.size();
    const double length = length_;
    const double time = length * std::min(fraction, 1.0);
    for (std::size_t i = 0; i < size; ++i) {
      state_[i] = start_[i] + (time * slope_[i] + deviation[i]);
    }
    system_->rates(time, state_, {out, size});
    for (std::size_t i = 0; i < size; ++i) out[i] = length * (out[i] - slope_[i]);
  }

  /// Where to sample, as rising fractions of the step. The last is 1.
  std::span<const double> nodes() const { return nodes_; }

  /// Keeps the deviation at one node in `terms`, until `fit`.
  void sample(std::size_t node, const double* deviation, std::span<double> terms) const;

  /// Turns the samples into the terms of a step of length `covered`, in powers of its fraction.
  void fit(double covered, std::span<double> terms) const;

 private:
  OdeSystem* system_ = nullptr;
  const double* start_ = nullptr;
  const double* slope_ = nullptr;
  double length_ = 0;
  std::vector<double> state_, nodes_, inverse_gaps_;
};

}  // namespace saltus
