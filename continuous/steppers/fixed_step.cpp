#include <array>
#include <boost/numeric/odeint/stepper/euler.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <saltus/continuous/steppers/fixed_step.hpp>

namespace saltus {

namespace odeint = boost::numeric::odeint;

template <class Odeint>
class FixedStep::Adapter final : public Method {
 public:
  explicit Adapter(std::size_t size) {
    if constexpr (requires { work_.resize(size); }) work_.resize(size);
  }

  void advance(OdeSystem& system, std::span<double> state, double length) override {
    const auto rates = [&system](const auto& at, auto& out, double time) {
      system.rates(time, at, out);
    };
    for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = state[i];
    odeint_.do_step(rates, work_, 0.0, length);
    for (std::size_t i = 0; i < work_.size(); ++i) state[i] = work_[i];
  }

 private:
  Odeint odeint_;
  typename Odeint::state_type work_{};
};

// Small sizes get arrays, so that the loops over them are unrolled.
FixedStep::FixedStep(FixedMethod method, std::size_t size) {
  if (method == FixedMethod::euler) {
    method_ = std::make_unique<Adapter<odeint::euler<std::vector<double>>>>(size);
  } else if (size == 1) {
    method_ = std::make_unique<Adapter<odeint::runge_kutta4<std::array<double, 1>>>>(size);
  } else if (size == 2) {
    method_ = std::make_unique<Adapter<odeint::runge_kutta4<std::array<double, 2>>>>(size);
  } else if (size == 3) {
    method_ = std::make_unique<Adapter<odeint::runge_kutta4<std::array<double, 3>>>>(size);
  } else if (size == 4) {
    method_ = std::make_unique<Adapter<odeint::runge_kutta4<std::array<double, 4>>>>(size);
  } else {
    method_ = std::make_unique<Adapter<odeint::runge_kutta4<std::vector<double>>>>(size);
  }
}

}  // namespace saltus
