#pragma once

#include <saltus/continuous/steppers/adaptive.hpp>
#include <saltus/continuous/steppers/deviation.hpp>

namespace saltus {

/// Drives a method that has its own step control and dense output, and trusts neither.
/// The method sees the step's `Deviation` in units of the tolerance.
class DenseOutputStepper : public AdaptiveStepper {
 protected:
  DenseOutputStepper(std::size_t size, std::size_t degree);

  struct Progress {
    double reached = 0;  ///< Zero if the method gave up.
    double next = 0;     ///< The length that it would try next.
  };

  /// Takes one step from zero at time zero, trying a length of 1.
  virtual Progress advance() = 0;
  virtual const double* interpolate(double time) = 0;

  /// The right-hand side for `advance`. Throws to abandon a step whose rates are not finite.
  void rates(double time, const double* scaled, double* out);

 private:
  Attempt attempt(OdeSystem& system, const StepRequest& request, double length,
                  std::span<double> terms) final;
  const double* unscale(const double* scaled);
  WorstError defect(OdeSystem& system, const StepRequest& request, double length,
                    std::span<const double> terms);

  Deviation deviation_;
  std::vector<double> units_, values_, slopes_, found_;
};

}  // namespace saltus
