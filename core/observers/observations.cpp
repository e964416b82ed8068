#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/core/observers/observations.hpp>

namespace saltus {

Observed::Observed(Instance& instance, const Plan& plan)
    : Component({}),
      kernel_(instance.kernel()),
      count_(instance.claim(plan.count)),
      has_detail_(plan.detail.any()),
      spread_(plan.detail),
      plan_(plan) {}

void Observed::refuse() const {
  throw ModelError(fmt::format("the tally '{}' is given a value that is not a number", name()));
}

Observations::Observations(Model& model, const std::string& name, Detail detail)
    : count(model.add_variable({"count(" + name + ")", VariableInfo::Kind::derived})),
      slot_(model.add_slot()) {
  model.declare([plan = Observed::Plan{name, count, detail}, slot = slot_](Compiler& compiler) {
    compiler.add<Observed>(plan, slot);
  });
}

}  // namespace saltus
