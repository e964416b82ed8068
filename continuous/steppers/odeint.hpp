#pragma once

#include <Eigen/Core>
#include <boost/numeric/odeint/util/odeint_error.hpp>
#include <boost/numeric/odeint/util/resizer.hpp>
// Without this, Odeint leaves its dynamic Eigen vectors empty.
#include <boost/numeric/odeint/external/eigen/eigen.hpp>
#include <saltus/continuous/steppers/dense_output.hpp>
#include <saltus/core/errors.hpp>

namespace saltus {

/// A `Stepper` around one of Odeint's dense-output steppers. Made by `odeint_method`.
template <class Method>
class OdeintStepper final : public DenseOutputStepper {
 public:
  template <class Make>
  OdeintStepper(const Make& make, std::size_t size, std::size_t degree)
      : DenseOutputStepper(size, degree), method_(make(1.0, 0.0)), zero_(size), sample_(size) {
    std::fill_n(zero_.data(), size, 0.0);
  }

 private:
  using State = typename Method::state_type;

  Progress advance() override {
    method_.initialize(zero_, 0.0, 1.0);
    try {
      method_.do_step(
          [this](const State& at, State& out, double time) { rates(time, at.data(), out.data()); });
    } catch (const boost::numeric::odeint::step_adjustment_error&) {
      return {};
    }
    return {method_.current_time(), method_.current_time_step()};
  }

  const double* interpolate(double time) override {
    // Bulirsch-Stoer's dense output is less accurate than its end point, and misses it.
    if (time == method_.current_time()) return method_.current_state().data();
    method_.calc_state(time, sample_);
    return sample_.data();
  }

  Method method_;
  State zero_, sample_;
};

/// Plugs in any of Odeint's dense-output steppers, over `Eigen::VectorXd` or `std::vector<double>`.
/// `make(absolute, relative)` returns one with those tolerances. `degree` is that of its dense
/// output; a lower one gives shorter steps, not larger errors.
template <class Make>
StepperFactory odeint_method(Make make, std::size_t degree) {
  if (degree < 2 || degree > 20) {
    throw ModelError("the degree of a stepper's dense output must be from 2 to 20, not " +
                     std::to_string(degree));
  }
  return [make = std::move(make), degree](std::size_t size) -> std::unique_ptr<Stepper> {
    return std::make_unique<OdeintStepper<decltype(make(1.0, 0.0))>>(make, size, degree);
  };
}

}  // namespace saltus
