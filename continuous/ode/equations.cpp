#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <saltus/continuous/guards/sliding.hpp>
#include <saltus/continuous/ode/block.hpp>
#include <saltus/continuous/ode/dependencies.hpp>
#include <saltus/continuous/ode/equations.hpp>
#include <saltus/continuous/ode/partition.hpp>
#include <saltus/continuous/ode/poles.hpp>
#include <saltus/continuous/ode/sliced_block.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {
namespace {

using Term = Equations::Term;

/// A state's whole derivative, with each term passed through `convert`.
template <class Convert>
Expr whole_rate(const Equations::State& state, const Convert& convert) {
  Expr chosen;
  for (const Term& term : state.alternatives) {
    const auto [active, rate] = convert(term);
    chosen = select(active, rate, chosen);
  }
  std::vector<Expr> terms{chosen};
  for (const Term& term : state.flows) {
    const auto [active, rate] = convert(term);
    terms.push_back(select(active, rate, 0.0));
  }
  return sum(terms);
}

}  // namespace

std::vector<ArmTest> arm_tests(const Expr& active) {
  std::vector<ArmTest> tests;
  for (const Expr* rest = &active; rest != nullptr;) {
    const bool more = rest->op() == Op::logical_and;
    const Expr& test = more ? rest->operand(1) : *rest;
    if (test.op() == Op::equal && test.operand(0).is_variable() && test.operand(1).is_constant()) {
      tests.insert(tests.begin(), {test.operand(0).variable(), test.operand(1).value()});
    }
    rest = more ? &rest->operand(0) : nullptr;
  }
  return tests;
}

Equations::State& Equations::state(Model& model, Variable variable, VariableInfo::Kind kind) {
  if (const auto known = index_.find(variable.id); known != index_.end()) {
    return states_[known->second];
  }
  const VariableInfo& info = model.info(variable);
  if (info.kind != VariableInfo::Kind::import) {
    if (info.kind != kind) {
      throw ModelError(fmt::format("'{}' cannot have a derivative; only a state can", info.name));
    }
    model.set_moving(variable);
  }
  index_[variable.id] = states_.size();
  return states_.emplace_back(State{variable});
}

class Equations::Builder {
 public:
  Builder(const Equations& equations, Compiler& compiler)
      : equations_(equations), states_(equations.states_), compiler_(compiler) {}

  void build() {
    if (!compiler_.is_sliced()) find_slides();
    for (const State& state : states_) {
      rates_.push_back(whole_rate(state, [&](const Term& term) { return smooth(term); }));
      if (compiler_.is_sliced()) {
        compiler_.set_rate(state.variable, state.native_scopes.empty() ? rates_.back() : 0.0);
      }
    }
    natives_of_.resize(equations_.natives.empty() ? 0 : states_.size());
    for (const Native& native : equations_.natives) {
      natives_of_[index_of(native.rates->states.front())].push_back(native_outputs_.size());
      std::vector<Expr>& outputs = native_outputs_.emplace_back(1, smooth({native.active}).active);
      for (const Expr& input : native.rates->inputs) {
        outputs.push_back(smooth({native.active, input}).rate);
      }
    }
    if (compiler_.is_sliced()) {
      std::vector<std::size_t> all(states_.size());
      std::iota(all.begin(), all.end(), 0);
      compiler_.add<SlicedBlock>(plan_for(all));
    } else {
      for (const auto& members : blocks()) compiler_.add<Block>(plan_for(members));
    }
  }

 private:
  std::size_t index_of(Variable state) const { return equations_.index_.at(state.id); }

  Switches::Context context_of(const Term& term) {
    constexpr Switches::Use use = Switches::Use::derivative;
    if (term.active.is(1)) return {term.active, use};
    return {compiler_.switches().condition(term.active, {.use = use}), use};
  }

  Term smooth(const Term& term) {
    if (compiler_.is_sliced()) return {mark_(term.active), mark_(term.rate)};
    const Switches::Context context = context_of(term);
    const Expr rate = compiler_.switches().quantity(term.rate, context);
    mark_relays(term, context);
    return {context.active, rate};
  }

  /// A surface across which a derivative jumps must not be left to chatter.
  void mark_relays(const Term& term, const Switches::Context& context) {
    if (!has_signs_) return;
    Switches& switches = compiler_.switches();
    for (const Expr& sign : signs_in_(switches.expose(term.rate, context))) {
      if (const Expr side = switches.lower(sign, context); side.is_variable()) {
        switches.plan_of(side.variable())->is_relay = true;
      }
    }
  }

  void find_slides() {
    std::vector<Expr> slidable;
    for (const State& state : states_) {
      const Expr rate = whole_rate(state, [&](const Term& term) {
        const Switches::Context context = context_of(term);
        return Term{context.active, compiler_.switches().expose(term.rate, context)};
      });
      if (state.native_scopes.empty()) compiler_.set_rate(state.variable, rate);
      for (const Expr& sign : signs_in_(rate)) {
        has_signs_ = true;
        if (state.native_scopes.empty() && moves_with(sign.operand(0), state.variable)) {
          slidable.push_back(sign);
        }
      }
    }
    if (!slidable.empty()) allow_sliding(compiler_, slidable);
  }

  std::vector<std::vector<std::size_t>> blocks() const {
    Dependencies dependencies(equations_.index_);
    for (std::size_t i = 0; i < states_.size(); ++i) dependencies.add(i, rates_[i]);
    for (std::size_t n = 0; n < native_outputs_.size(); ++n) {
      const std::vector<Variable>& ring = equations_.natives[n].rates->states;
      for (const Expr& output : native_outputs_[n])
        dependencies.add(index_of(ring.front()), output);
      for (std::size_t i = 0; i < ring.size(); ++i) {
        dependencies.add(index_of(ring[i]), index_of(ring[(i + 1) % ring.size()]));
      }
    }
    return partition(dependencies.reads(), dependencies.reads().size() - states_.size());
  }

  OdePlan plan_for(const std::vector<std::size_t>& members) {
    OdePlan plan;
    std::vector<Variable> variables;
    std::vector<Expr> outputs;
    const auto note_scope = [&](const Expr& active) {
      constexpr std::size_t most_explained = 16;
      const auto same = [&](const Expr& known) { return known.same_as(active); };
      if (plan.scopes.size() < most_explained &&
          std::none_of(plan.scopes.begin(), plan.scopes.end(), same)) {
        plan.scopes.push_back(active);
      }
    };
    for (const std::size_t member : members) {
      const State& state = states_[member];
      variables.push_back(state.variable);
      outputs.push_back(rates_[member]);
      plan.rates.push_back(whole_rate(state, [&](const Term& term) {
        note_scope(term.active);
        return term;
      }));
      for (const Expr& active : state.native_scopes) note_scope(active);
      if (state.stepper) plan.stepper = state.stepper;
    }
    for (const std::size_t member : members) {
      if (natives_of_.empty()) break;
      for (const std::size_t n : natives_of_[member]) {
        OdePlan::Native& native = plan.natives.emplace_back(
            OdePlan::Native{equations_.natives[n].rates, {}, outputs.size()});
        for (const Variable state : native.rates->states) {
          const auto place = std::lower_bound(members.begin(), members.end(), index_of(state));
          native.states.push_back(static_cast<std::size_t>(place - members.begin()));
        }
        outputs.insert(outputs.end(), native_outputs_[n].begin(), native_outputs_[n].end());
      }
    }
    if (compiler_.is_sliced() && SlicedBlock::takes_products(plan)) {
      outputs = SlicedBlock::as_products(outputs);
    }
    plan.binding = compiler_.bind(outputs, variables);
    if (!compiler_.is_sliced()) plan.poles = poles_of(plan.binding);
    return plan;
  }

  std::shared_ptr<const Poles> poles_of(const Binding& binding) {
    std::shared_ptr<const Poles>& poles = poles_[binding.shape.get()];
    if (!poles) poles = std::make_shared<Poles>(binding);
    return poles->empty() ? nullptr : poles;
  }

  const Equations& equations_;
  const std::vector<State>& states_;
  Compiler& compiler_;
  Rewriter mark_{
      [this](const Expr& node) { return node.is_variable() ? compiler_.mark(node) : node; }};
  SignFinder signs_in_;
  bool has_signs_ = false;
  std::vector<Expr> rates_;
  std::unordered_map<const Shape*, std::shared_ptr<const Poles>> poles_;
  std::vector<std::vector<Expr>> native_outputs_;
  std::vector<std::vector<std::size_t>> natives_of_;  ///< By the index of each one's first state.
};

void Equations::compile(Compiler& compiler) const {
  if (!states_.empty()) Builder(*this, compiler).build();
}

}  // namespace saltus
