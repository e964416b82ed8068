#include <fmt/core.h>

#include <algorithm>
#include <saltus/discrete/processes/attributes.hpp>
#include <saltus/discrete/processes/patterns.hpp>

namespace saltus {

Motion::Motion(Scheduler& scheduler, const Pattern& equations, std::span<Track* const> tracks)
    : instance_(scheduler.kernel(), equations.program(scheduler.kernel().is_sliced()), tracks,
                &scheduler.pool()) {}

Attributes::Attributes(Run& run)
    : scheduler_(Scheduler::of(run)), variables_(scheduler_.patterns().add_group()) {}

Attributes::~Attributes() { scheduler_.patterns().forget(*variables_); }

Variable Attributes::state(std::string name, double initial) {
  const Variable variable = scheduler_.patterns().add_variable(variables_, std::move(name));
  scheduler_.run().set(variable, initial);
  return variable;
}

void Attributes::derivative(Variable state, const Expr& rate) {
  Run& run = scheduler_.run();
  const auto is_state = [&](const auto& entry) { return entry.variable.id == state.id; };
  if (std::none_of(variables_->entries.begin(), variables_->entries.end(), is_state)) {
    throw ModelError(fmt::format("'{}' is not one of these attributes", run.name(state)));
  }
  std::vector<Variable> states = states_;
  std::vector<Expr> rates = rates_;
  std::size_t place = 0;
  while (place < states.size() && states[place].id != state.id) ++place;
  states.resize(std::max(states.size(), place + 1), state);
  rates.resize(states.size());
  rates[place] = rate;

  // Equations that feed each other must be integrated together, and two groups never are.
  std::unique_ptr<BoundPattern> bound = scheduler_.patterns().bind(states, rates);
  for (const auto& group : bound->groups) {
    if (group->number > variables_->number) {
      throw ModelError(fmt::format(
          "the derivative of '{}' reads attributes that were made later; put them together",
          run.name(state)));
    }
  }
  motion_.reset();
  states_ = std::move(states);
  rates_ = std::move(rates);
  bound_ = std::move(bound);
  motion_.emplace(scheduler_, *bound_->pattern, bound_->tracks);
}

}  // namespace saltus
