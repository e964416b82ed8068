#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus {

/// The largest of a step's errors, in units of the tolerance, and the state that has it.
struct WorstError {
  double ratio = 0;
  std::size_t state = 0;

  /// Not a number counts as infinite.
  void add(std::size_t index, double error, double allowed) {
    if (std::abs(error) <= ratio * allowed && std::isfinite(allowed)) return;
    const double found = std::abs(error) / allowed;
    if (std::isinf(ratio)) return;
    ratio = std::isfinite(found + allowed) ? found : std::numeric_limits<double>::infinity();
    state = index;
  }
};

/// What every method shares: the first length, retries, limits and the reason for giving up.
/// A method only says how one attempt at a given length went.
class AdaptiveStepper : public Stepper {
 public:
  std::size_t degree() const final { return degree_; }
  void restart() override { next_length_ = 0; }
  Step step(OdeSystem& system, const StepRequest& request, std::span<double> terms) final;

 protected:
  struct Attempt {
    WorstError error;   ///< The step stands if the ratio is at most 1.
    double length = 0;  ///< What was covered, at most what was asked.
    double next = 0;    ///< The length to try next, whether this one stood or not.
  };

  /// The method's error estimate grows as the length to the power `error_order`.
  AdaptiveStepper(std::size_t size, std::size_t degree, std::size_t error_order);

  /// Writes each state's terms from the first power up, in powers of time / (length covered).
  virtual Attempt attempt(OdeSystem& system, const StepRequest& request, double length,
                          std::span<double> terms) = 0;

  /// The usual verdict: the next length is one that should just meet the tolerance.
  Attempt judge(WorstError error, double length) const;

  /// The rates at the start of the step; all are finite.
  std::span<const double> start_rates() const { return rates_; }

 private:
  double first_length(OdeSystem& system, const StepRequest& request);
  Step give_up(OdeSystem& system, const StepRequest& request, double length, std::size_t culprit,
               std::span<double> terms);

  std::size_t degree_;
  double exponent_;
  double longest_;  // Its power of `degree_` is still a number.
  double next_length_ = 0;
  std::vector<double> rates_, probe_state_, probe_rates_;
};

}  // namespace saltus
