#pragma once

#include <saltus/continuous/steppers/stepper.hpp>
#include <saltus/core/options.hpp>

namespace saltus {

/// One step of a given length with no error control, for time slicing: Odeint's `runge_kutta4`
/// or `euler`.
class FixedStep {
 public:
  FixedStep(FixedMethod method, std::size_t size);

  /// Moves `state` on by `length`. The system sees times from zero to `length`.
  void advance(OdeSystem& system, std::span<double> state, double length) {
    method_->advance(system, state, length);
  }

 private:
  struct Method {
    virtual ~Method() = default;
    virtual void advance(OdeSystem& system, std::span<double> state, double length) = 0;
  };
  template <class Odeint>
  class Adapter;

  std::unique_ptr<Method> method_;
};

}  // namespace saltus
