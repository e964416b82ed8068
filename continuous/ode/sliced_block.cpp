#include <saltus/continuous/ode/sliced_block.hpp>

namespace saltus {

SlicedBlock::SlicedBlock(Instance& instance, const Plan& plan)
    : Component({.ticks = true}),
      inputs_(instance, *this, plan.binding),
      system_(plan, inputs_),
      method_(instance.kernel().options().stepper, plan.size()),
      state_(plan.size()),
      last_tick_(instance.kernel().time()),
      claim_(instance, plan, *this) {
  // A booking that never comes due keeps the run alive, since any tick may bring an event.
  instance.kernel().book(*this, {std::numeric_limits<double>::max()});
}

void SlicedBlock::tick(Kernel& kernel) {
  const Tape& tape = inputs_.shape().tape();
  auto* registers = kernel.workspace().take<double>(tape.register_count());
  inputs_.load_steady(kernel, registers);
  system_.begin_step(kernel, tape, registers, std::exchange(last_tick_, kernel.time()));
  const std::span<Track* const> states = inputs_.moving();
  for (std::size_t i = 0; i < state_.size(); ++i) state_[i] = states[i]->constant;
  method_.advance(system_, state_, kernel.options().slice);

  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (std::isfinite(state_[i])) [[likely]]
      continue;
    const bool overflows = std::isinf(state_[i]) || std::abs(states[i]->constant) > 1e10;
    fail_to_integrate(claim_.instance, claim_.plan,
                      {overflows ? Step::Outcome::diverged : Step::Outcome::undefined, 0, i});
  }
  for (std::size_t i = 0; i < state_.size(); ++i)
    kernel.hold(*states[i], state_[i], Change::smooth);
}

Description SlicedBlock::describe() const {
  return {"block", state_names(claim_.instance, claim_.plan)};
}

Description SlicedBlock::explain(Kernel& kernel) {
  const bool euler = kernel.options().stepper == FixedMethod::euler;
  return {"block", state_names(claim_.instance, claim_.plan),
          euler ? "one step of Odeint euler a tick" : "one step of Odeint rk4 a tick"};
}

}  // namespace saltus
