#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/triggers/queue.hpp>
#include <saltus/continuous/triggers/watcher.hpp>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {
namespace {

using triggers::TriggerPlan;

struct Triggers final : Model::Part {
  // Conditions are compiled in a later step, once the derivatives have shown which surfaces slide.
  void compile(Compiler& /*compiler*/) const override {}

  std::vector<TriggerPlan> all;
};

void find_disturbed(const Compiler& compiler, std::vector<TriggerPlan>& all) {
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> readers;
  for (const TriggerPlan& plan : all) {
    const std::span<const Variable> inputs = plan.condition.inputs();
    const auto moves = [&](Variable input) { return compiler.info(input).moves; };
    if (std::none_of(inputs.begin(), inputs.end(), moves)) continue;
    for (const Variable input : inputs) readers[input.id].push_back(plan.index);
  }
  for (TriggerPlan& plan : all) {
    std::vector<std::uint32_t>& found = plan.disturbed;
    for (const TriggerPlan::Assignment& assignment : plan.assignments) {
      const std::vector<std::uint32_t>& more = readers[assignment.state.id];
      found.insert(found.end(), more.begin(), more.end());
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
  }
}

void declare_compilation(Model& model, const Triggers& declared) {
  const triggers::Queue::Plan queue{model.stream("ties of triggers"), model.next_turn()};
  model.declare([&declared, queue, slot = model.add_slot()](Compiler& compiler) {
    compiler.add<triggers::Queue>(queue, slot);
    std::vector<TriggerPlan> all = declared.all;
    find_disturbed(compiler, all);
    for (TriggerPlan& plan : all) {
      plan.queue_slot = slot;
      plan.binding = compiler.bind({compiler.switches().condition(plan.declared.condition, {})});
      compiler.add<triggers::Watcher>(std::move(plan));
    }
  });
}

}  // namespace

void add_trigger(Model& model, Trigger trigger) {
  TriggerPlan plan{.condition = Formula(trigger.condition),
                   .delay = Formula(trigger.delay),
                   .priority = Formula(trigger.priority.value_or(0.0))};
  for (const auto& [state, value, scale] : trigger.assignments) {
    if (model.info(state).kind != VariableInfo::Kind::state) {
      throw ModelError(fmt::format("'{}' cannot be assigned; only a state can", model.name(state)));
    }
    plan.assignments.push_back({state, Formula(value), Formula(scale)});
  }
  if (!trigger.name.empty()) plan.label = model.label(trigger.name);
  plan.declared = std::move(trigger);

  Triggers& declared = model.part<Triggers>();
  if (declared.all.empty()) declare_compilation(model, declared);
  plan.index = static_cast<std::uint32_t>(declared.all.size());
  declared.all.push_back(std::move(plan));
}

}  // namespace saltus
