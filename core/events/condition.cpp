#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>
#include <saltus/core/events/condition.hpp>

namespace saltus {
namespace {

template <class Adjust>
bool holds_with(const Inputs& inputs, Kernel& kernel, const Adjust& adjust) {
  const Tape& tape = inputs.shape().tape();
  auto* registers = kernel.workspace().take<double>(tape.register_count());
  inputs.load_steady(kernel, registers);
  adjust(registers);
  tape.run(registers);
  return std::abs(registers[tape.output(0)]) > 0;
}

}  // namespace

Binding Condition::compile(Compiler& compiler, const Expr& condition, const Expr& active) {
  if (active.is(1)) return compiler.bind({compiler.switches().condition(condition, {}), active});
  const Expr scope = compiler.switches().condition(active, {});
  return compiler.bind({scope && compiler.switches().condition(condition, {scope}), scope});
}

bool Condition::holds_in_passing(Kernel& kernel) const {
  return inputs_.is_passing(kernel) && holds_with(inputs_, kernel, [&](double* registers) {
           inputs_.load_passing(kernel, registers);
         });
}

bool Condition::holds_now(Kernel& kernel) const {
  return holds_with(inputs_, kernel, [&](double* registers) {
    for (std::size_t i = 0; i < tracks().size(); ++i) {
      if (const Boundary* side = Boundary::of(*tracks()[i])) registers[i] = side->side_now(kernel);
    }
  });
}

}  // namespace saltus
