#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/core/events/condition.hpp>

namespace saltus {
namespace {

/// `adjust` may change the inputs, which are all steady.
template <class Adjust>
Condition::Reading read_with(const Inputs& inputs, Kernel& kernel, const Adjust& adjust) {
  const Tape& tape = inputs.shape().tape();
  auto* registers = kernel.workspace().take<double>(tape.register_count());
  inputs.load_steady(kernel, registers);
  adjust(registers);
  tape.run(registers);
  const double value = registers[tape.output(0)];
  return {.active = std::abs(registers[tape.output(1)]) > 0,
          .holds = std::abs(value) > 0,
          .undefined = std::isnan(value)};
}

}  // namespace

Binding Condition::compile(Compiler& compiler, const Expr& condition, const Expr& active) {
  if (active.is(1)) return compiler.bind({compiler.switches().condition(condition, {}), active});
  const Expr scope = compiler.switches().condition(active, {});
  return compiler.bind({scope && compiler.switches().condition(condition, {scope}), scope});
}

Condition::Condition(Instance& instance, Component& reader, const Binding& binding)
    : inputs_(instance, reader, binding) {
  if (tracks().size() != 1 || !inputs_.shape().outputs()[1].is(1) || tracks()[0]->is_view) return;
  lone_ = tracks()[0];
  const auto holds_at = [&](double side) {
    const Reading reading =
        read_with(inputs_, instance.kernel(), [&](double* registers) { registers[0] = side; });
    if (reading.undefined) lone_ = nullptr;
    return reading.holds;
  };
  below_ = holds_at(-1);
  on_ = holds_at(0);
  above_ = holds_at(1);
}

Condition::Reading Condition::compute(Kernel& kernel) const {
  return read_with(inputs_, kernel, [](double* /*registers*/) {});
}

bool Condition::holds_in_passing(Kernel& kernel) const {
  const auto pass = [&](double* registers) { inputs_.load_passing(kernel, registers); };
  return read_with(inputs_, kernel, pass).holds;
}

bool Condition::holds_now(Kernel& kernel) const {
  const auto zero_boundaries = [&](double* registers) {
    for (std::size_t i = 0; i < tracks().size(); ++i) {
      if (const Boundary* side = Boundary::of(*tracks()[i])) registers[i] = side->side_now(kernel);
    }
  };
  return read_with(inputs_, kernel, zero_boundaries).holds;
}

}  // namespace saltus
