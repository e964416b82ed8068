#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/ode/system.hpp>

namespace saltus {

PlanSystem::PlanSystem(const OdePlan& plan, const Inputs& inputs)
    : plan_(plan),
      inputs_(inputs),
      curves_(inputs.moving().subspan(plan.size())),
      may_be_all_native_(plan.natives.size() == 1 && plan.natives[0].states.size() == plan.size() &&
                         std::ranges::is_sorted(plan.natives[0].states) &&
                         std::ranges::none_of(leaves_of(inputs.shape().outputs()), &Expr::moves)) {}

void PlanSystem::begin_step(const Kernel& kernel, const Tape& tape, double* registers,
                            const Time& start) {
  tape_ = &tape;
  registers_ = registers;
  move_on(kernel, start);
  tape.run_steady(registers);
  if (may_be_all_native_) find_sole_native();
}

void PlanSystem::find_sole_native() {
  native_ = nullptr;
  const OdePlan::Native& native = plan_.natives.front();
  tape_->rerun(registers_);
  const auto output = [this](std::size_t i) { return registers_[tape_->output(i)]; };
  if (output(native.first_output) == 0) return;
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    if (output(i) != 0) return;
  }
  arguments_.resize(native.rates->inputs.size());
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    arguments_[i] = output(native.first_output + 1 + i);
  }
  native_ = native.rates.get();
}

void PlanSystem::rates(double time, std::span<const double> state, std::span<double> out) {
  native_ != nullptr ? call_native(time, state, out) : run_tape(time, state, out);
}

void PlanSystem::load_curves(double time) {
  double* slot = registers_ + plan_.size();
  for (const Track* track : curves_) {
    const Segment& curve = track->segment;
    *slot++ = curve.is_constant() ? *curve.terms : curve.value(start_ - curve.origin + time);
  }
}

void PlanSystem::add_natives(double time, std::span<double> out) {
  for (const OdePlan::Native& native : plan_.natives) {
    if (registers_[tape_->output(native.first_output)] != 0) add_native(native, time, out);
  }
}

void PlanSystem::add_native(const OdePlan::Native& native, double time, std::span<double> out) {
  const std::size_t size = native.states.size();
  arguments_.resize(2 * size + native.rates->inputs.size());
  const std::span<double> own(arguments_.data(), size);
  const std::span<double> rates(arguments_.data() + size, size);
  const std::span<double> inputs = std::span(arguments_).subspan(2 * size);
  for (std::size_t i = 0; i < size; ++i) {
    own[i] = registers_[native.states[i]];
    rates[i] = 0;
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = registers_[tape_->output(native.first_output + 1 + i)];
  }
  native.rates->function(start_.rounded + (start_.remainder + time), own, inputs, rates);
  for (std::size_t i = 0; i < size; ++i) out[native.states[i]] += rates[i];
}

const Sparsity& PlanSystem::sparsity() {
  if (sparsity_) return *sparsity_;
  const std::span<const Expr> outputs = inputs_.shape().outputs();
  const auto add_states_read = [&](std::span<const Expr> exprs, std::vector<std::uint32_t>& row) {
    for (const Expr& leaf : leaves_of(exprs)) {
      if (leaf.variable().id < plan_.size()) row.push_back(leaf.variable().id);
    }
  };
  Sparsity& rows = sparsity_.emplace(plan_.size());
  for (std::size_t i = 0; i < rows.size(); ++i) add_states_read(outputs.subspan(i, 1), rows[i]);
  for (const OdePlan::Native& native : plan_.natives) {
    if (native.rates->sparsity.empty()) return sparsity_.emplace();
    for (std::size_t i = 0; i < native.states.size(); ++i) {
      std::vector<std::uint32_t>& row = rows[native.states[i]];
      add_states_read(outputs.subspan(native.first_output + 1, native.rates->inputs.size()), row);
      for (const std::uint32_t column : native.rates->sparsity[i]) {
        row.push_back(static_cast<std::uint32_t>(native.states[column]));
      }
    }
  }
  for (std::vector<std::uint32_t>& row : rows) {
    std::sort(row.begin(), row.end());
    row.erase(std::unique(row.begin(), row.end()), row.end());
  }
  return rows;
}

StateClaim::StateClaim(const Instance& owner, const OdePlan& ode, Component& block)
    : instance(owner), plan(ode) {
  const std::span<const Variable> states(plan.binding.variables.data(), plan.size());
  for (const Variable state : states) {
    if (instance.track(state).writer != nullptr || !instance.track(state).moves) {
      throw ModelError(
          fmt::format("'{}' cannot be given a derivative in mid-run", instance.name(state)));
    }
  }
  for (const Variable state : states) instance.track(state).writer = &block;
}

StateClaim::~StateClaim() {
  for (const Variable state : std::span(plan.binding.variables).first(plan.size())) {
    Track& track = instance.track(state);
    track.writer = nullptr;
    if (instance.program().symbols.variables[state.id].kind == VariableInfo::Kind::import) {
      instance.kernel().hold(track, instance.kernel().value(track), Change::kink);
    }
  }
}

void fail_to_integrate(const Instance& instance, const OdePlan& plan, const Step& step) {
  Kernel& kernel = instance.kernel();
  const Variable state = plan.binding.variables[step.culprit];
  const double value = kernel.value(instance.track(state));
  const std::string cause = instance.why_undefined(plan.rates[step.culprit]);
  // A rate such as log(x) is infinite where it ends; one of huge states merely overflows.
  if (step.outcome == Step::Outcome::diverged && (cause.empty() || !(std::abs(value) < 1e100))) {
    kernel.fail(Failure::diverged,
                fmt::format("'{}' or its rate grows without bound at t = {:.9g}, where it is {:g}",
                            instance.name(state), kernel.now(), value));
  }
  kernel.fail(
      Failure::invalid,
      fmt::format("the derivative of '{0}' is not a number after t = {1:.9g}, where '{0}' is "
                  "{2:g}{3}",
                  instance.name(state), kernel.now(), value, cause));
}

std::string state_names(const Instance& instance, const OdePlan& plan) {
  constexpr std::size_t most_named = 6;
  std::string names = instance.name(plan.binding.variables[0]);
  for (std::size_t i = 1; i < std::min(plan.size(), most_named); ++i) {
    names += ", " + instance.name(plan.binding.variables[i]);
  }
  return plan.size() > most_named ? fmt::format("{} and {} more", names, plan.size() - most_named)
                                  : names;
}

}  // namespace saltus
