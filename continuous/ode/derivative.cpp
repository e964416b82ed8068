#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/ode/equations.hpp>

namespace saltus {
namespace {

bool are_exclusive(const Expr& one, const Expr& other) {
  for (const ArmTest& a : arm_tests(one)) {
    for (const ArmTest& b : arm_tests(other)) {
      if (a.mode.id == b.mode.id && a.index != b.index) return true;
    }
  }
  return false;
}

/// Whether the two part at a mode in which `later` has the later arm. That is transitive.
bool are_in_order(const Expr& earlier, const Expr& later) {
  const std::vector<ArmTest> one = arm_tests(earlier), other = arm_tests(later);
  for (std::size_t k = 0; k < std::min(one.size(), other.size()); ++k) {
    if (one[k].mode.id != other[k].mode.id) return false;
    if (one[k].index != other[k].index) return one[k].index < other[k].index;
  }
  return false;
}

Equations::State& sole_state(const Scope& scope, Variable variable) {
  Equations::State& state = scope.model().part<Equations>().state(scope.model(), variable);
  // Arms mostly come in their order, and then a look at the last one does for all.
  state.is_in_order &=
      state.alternatives.empty() || are_in_order(state.alternatives.back().active, scope.active());
  if (state.is_in_order && state.native_scopes.empty()) return state;
  const auto overlaps = [&](const Expr& active) { return !are_exclusive(active, scope.active()); };
  if (std::any_of(state.native_scopes.begin(), state.native_scopes.end(), overlaps) ||
      std::any_of(state.alternatives.begin(), state.alternatives.end(),
                  [&](const Equations::Term& term) { return overlaps(term.active); })) {
    throw ModelError(
        fmt::format("'{}' has two derivatives that can apply at once; only different "
                    "arms of one mode may each give it one",
                    scope.model().name(variable)));
  }
  return state;
}

}  // namespace

void derivative(const Scope& scope, Variable state, const Expr& rate) {
  sole_state(scope, state).alternatives.push_back({scope.active(), rate});
}

void add_flow(const Scope& scope, Variable state, const Expr& rate) {
  Model& model = scope.model();
  model.part<Equations>().state(model, state).flows.push_back({scope.active(), rate});
}

void add_flow(const Scope& scope, Label label, const Expr& rate) {
  Model& model = scope.model();
  model.part<Equations>()
      .state(model, label.count, VariableInfo::Kind::derived)
      .flows.push_back({scope.active(), rate});
}

void derivatives(const Scope& scope, NativeRates rates) {
  const std::size_t size = rates.states.size();
  const auto in_range = [&](const std::vector<std::uint32_t>& row) {
    return std::is_sorted(row.begin(), row.end()) && (row.empty() || row.back() < size);
  };
  if (size == 0 || !rates.function) {
    throw ModelError("a native right-hand side needs a function and at least one state");
  }
  if (!rates.sparsity.empty() &&
      (rates.sparsity.size() != size ||
       !std::all_of(rates.sparsity.begin(), rates.sparsity.end(), in_range))) {
    throw ModelError(
        fmt::format("the sparsity of {0} states needs {0} rows of rising indices under {0}", size));
  }
  for (const Variable state : rates.states) {
    sole_state(scope, state).native_scopes.push_back(scope.active());
  }
  scope.model().part<Equations>().natives.push_back(
      {scope.active(), std::make_shared<NativeRates>(std::move(rates))});
}

void use_stepper(Model& model, Variable state, StepperFactory factory) {
  model.part<Equations>().state(model, state).stepper = std::move(factory);
}

}  // namespace saltus
