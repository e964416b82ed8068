#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/triggers/queue.hpp>
#include <saltus/continuous/triggers/watcher.hpp>
#include <saltus/core/crossings/boundary.hpp>
#include <saltus/core/run.hpp>

namespace saltus::triggers {

Watcher::Watcher(Instance& instance, const Plan& plan)
    : Component({.stage = Stage::conditions}),
      inputs_(instance, *this, plan.binding),
      plan_(plan),
      instance_(instance),
      holds_(plan.declared.initially_true),
      holds_after_(holds_) {}

void Watcher::predict(Kernel& kernel, Change /*change*/) {
  const bool starting = queue_ == nullptr;
  if (starting) {
    queue_ = &static_cast<Queue&>(instance_.slot(plan_.queue_slot));
    queue_->enlist(*this);
  } else if (kernel.now() > with_slack(arrived_at_) && holds_ != holds_after_) {
    if (!kernel.is_sliced()) queue_->note_just_after(kernel, arrived_at_);
    observe(kernel, holds_after_);
  }

  const bool after = evaluate(kernel, Moment::after);
  if (std::exchange(holds_after_, after) != after || starting || inputs_.is_passing(kernel)) {
    arrived_at_ = kernel.now();
  }
  if (starting) {
    const double value = kernel.run()[plan_.condition];
    observe(kernel, std::isnan(value) ? after : value != 0);
  } else if (kernel.now() <= with_slack(arrived_at_)) {
    observe(kernel, evaluate(kernel, Moment::passing));
    if (kernel.is_sliced() && evaluate(kernel, Moment::now)) observe(kernel, true);
  }
  kernel.book(*this, holds_ == after ? never : just_after(arrived_at_));
}

bool Watcher::evaluate(Kernel& kernel, Moment moment) const {
  const Tape& tape = inputs_.shape().tape();
  auto* registers = kernel.workspace().take<double>(tape.register_count());
  inputs_.load_steady(kernel, registers);
  if (moment != Moment::after) {
    for (std::size_t i = 0; i < inputs_.tracks().size(); ++i) {
      const Boundary* boundary = Boundary::of(*inputs_.tracks()[i]);
      if (boundary != nullptr) registers[i] = boundary->side_now(kernel);
    }
  }
  if (moment == Moment::passing) inputs_.load_passing(kernel, registers);
  tape.run(registers);
  const double value = registers[tape.output(0)];
  if (!std::isnan(value)) return value != 0;
  if (moment != Moment::after) return holds_after_;
  kernel.fail(
      Failure::invalid,
      fmt::format("the condition of '{}' is not a number after t = {:.9g}{}", describe().name,
                  kernel.now(), instance_.why_undefined(plan_.declared.condition)));
}

void Watcher::observe(Kernel& kernel, bool holds) {
  if (std::exchange(holds_, holds) == holds) return;
  if (holds) {
    queue_->add(kernel, plan_);
  } else if (!plan_.declared.persistent) {
    queue_->remove(kernel, plan_);
  }
}

void Watcher::look_again(Kernel& kernel) {
  arrived_at_ = kernel.now();
  kernel.touch(*this, Change::jump);
}

bool Watcher::is_one_comparison() const {
  return inputs_.tracks().size() == 1 && Boundary::of(*inputs_.tracks().front()) != nullptr;
}

// In twice the time, a gap that has speed goes twice as far, and one that has none four times.
bool Watcher::is_at_rest(const Kernel& kernel, double duration) const {
  bool found = false;
  for_each_node({&plan_.declared.condition, 1}, [&](const Expr& node) {
    if (node.op() != Op::less && node.op() != Op::less_equal && node.op() != Op::equal) return;
    const auto gap_in = [&, gap = Formula(node.operand(0) - node.operand(1))](double age) {
      return gap.evaluate([&](Variable variable) {
        return kernel.segment(instance_.track(variable)).value_at(kernel.time() + age);
      });
    };
    found |=
        std::abs(gap_in(2 * duration) - gap_in(0)) > 3 * std::abs(gap_in(duration) - gap_in(0));
  });
  return found;
}

Description Watcher::describe() const {
  const std::string text = "trigger " + instance_.text(plan_.declared.condition);
  return {"trigger", plan_.label ? plan_.declared.name : text, text};
}

Description Watcher::explain(Kernel& /*kernel*/) {
  Description description = describe();
  description.kind = "guard";
  const Trigger& declared = plan_.declared;
  if (!declared.delay.is(0)) description.detail += "; delay " + instance_.text(declared.delay);
  if (declared.priority) description.detail += "; priority " + instance_.text(*declared.priority);
  if (!declared.persistent) description.detail += "; not persistent";
  return description;
}

}  // namespace saltus::triggers
