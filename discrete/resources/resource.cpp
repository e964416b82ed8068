#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/discrete/resources/resource.hpp>

namespace saltus {

void Hold::release() {
  if (!*this) throw ModelError("nothing is held to release: it was released already, or gave up");
  drop();
}

void Seize::refuse_second_wait() { throw ModelError("a request can be awaited only once"); }

Resource::Resource(Model& model, const std::string& name, Amount initial_capacity, Order order)
    : capacity(model.state(name + ".capacity", std::move(initial_capacity))),
      down(model.state(name + ".down")),
      busy(model.add_variable({name + ".busy", VariableInfo::Kind::derived})),
      queue(model.add_variable({name + ".queue", VariableInfo::Kind::derived})),
      slot_(model.add_slot()) {
  model.declare([plan = Station::Plan{name, order, capacity, down, busy, queue},
                 slot = slot_](Compiler& compiler) {
    for (const Variable setting : {plan.capacity, plan.down}) {
      if (!compiler.info(setting).moves) continue;
      throw ModelError(fmt::format("'{}' cannot vary continuously; assign it in an event",
                                   compiler.info(setting).name));
    }
    compiler.add<Station>(plan, slot);
  });
}

std::vector<ResourceReport> resource_reports(const Run& run) {
  std::vector<ResourceReport> reports;
  for (const Station* station : run.instance().all<Station>()) reports.push_back(station->report());
  return reports;
}

}  // namespace saltus
