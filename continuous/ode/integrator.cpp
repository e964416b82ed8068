#include <algorithm>
#include <saltus/continuous/ode/integrator.hpp>
#include <saltus/continuous/steppers/methods.hpp>
#include <saltus/continuous/steppers/stiffness.hpp>

namespace saltus {

Integrator::Integrator(const OdePlan& plan, const Inputs& inputs)
    : plan_(plan), system_(plan, inputs), state_(plan.size()), rates_(plan.size()) {}

void Integrator::begin(const Launch& launch) {
  for (std::size_t i = 0; i < state_.size(); ++i) state_[i] = launch.state(i).constant;
  system_.begin_step(launch.kernel, launch.variant.tape, launch.registers, launch.kernel.time());
}

std::span<const double> Integrator::stepped_state() {
  if (!magnifier_) return state_;
  magnified_ = state_;
  magnifier_->enlarge(magnified_);
  return magnified_;
}

Step Integrator::step(const Launch& launch) {
  std::unique_ptr<Stepper>& stepper = stiff_ ? implicit_ : explicit_;
  if (!stepper) {
    const StepperFactory& general = plan_.stepper ? plan_.stepper : make_odeint_stepper;
    stepper = stiff_ ? make_implicit_stepper(state_.size()) : general(state_.size());
    if (stepper->degree() > max_degree) throw ModelError("a stepper's degree may be 31 at most");
  }
  if (std::exchange(last_used_, stepper.get()) != stepper.get()) stepper->restart();

  begin(launch);
  const std::size_t count = stepper->degree() + 1;
  terms_.resize(state_.size() * count);
  // The clock's remainder lets steps go far below one ulp.
  const double shortest = std::max(1e-28 * std::abs(launch.kernel.now()), 1e-100);
  const StepRequest request{stepped_state(), shortest, launch.longest,
                            launch.kernel.options().tolerance};
  Step step = stepper->step(stepped(), request, terms_);
  if (step.outcome == Step::Outcome::undefined) [[unlikely]] {
    const double instant = just_after(launch.kernel.now()) - launch.kernel.time();
    find_dry(launch, instant);
    step = step_from_zero(*stepper, request, instant);
  }
  if (step.outcome != Step::Outcome::taken) {
    interrupt();
    if (step.outcome == Step::Outcome::diverged) go_straight_on(launch);
    return step;
  }
  if (magnifier_) magnifier_->reduce(terms_);
  for (std::size_t i = 0; i < state_.size(); ++i) {
    launch.set_polynomial(i, {&terms_[i * count], count});
  }
  return step;
}

// A state that runs away may pass a threshold in less time than any step can resolve. Its tangent
// gets there within the same instant, and so lets an event avert the failure.
void Integrator::go_straight_on(const Launch& launch) {
  system_.rates(0, state_, rates_);
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (!std::isfinite(rates_[i])) continue;
    terms_[2 * i] = state_[i];
    terms_[2 * i + 1] = rates_[i];
    launch.set_polynomial(i, {&terms_[2 * i], 2});
  }
}

int Integrator::review(const Launch& launch, double length, double bound) {
  constexpr int most_patience = 1000;
  if (plan_.poles) resolve_nearby_poles(launch);
  begin(launch);
  const double product =
      length * spectral_radius(stepped(), stepped_state(), launch.kernel.options().tolerance);
  const bool stiff = product > (stiff_ ? 1.5 * bound : bound);
  // Each return to the explicit method makes the next try wait longer.
  if (stiff_ && !stiff) patience_ = std::min(2 * patience_, most_patience);
  stiff_ = stiff;
  calm_ = stiff ? 0 : std::min(calm_ + first_patience / 2, 8 * first_patience);
  return stiff ? 4 * first_patience : std::max(patience_, calm_);
}

}  // namespace saltus
