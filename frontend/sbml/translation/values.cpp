#include <algorithm>
#include <saltus/core/expression/calculus.hpp>
#include <saltus/core/variables/past.hpp>
#include <saltus/frontend/sbml/translation/values.hpp>

namespace saltus::sbml {
namespace {

using Kind = Symbol::Kind;

[[noreturn]] void refuse_valueless(const Symbol& symbol) {
  if (symbol.kind == Kind::reaction) {
    refuse(symbol.element, "the reaction '{}' has no kinetic law", symbol.name);
  }
  if (symbol.name.empty()) refuse(symbol.element, "this stoichiometry has no value");
  refuse(symbol.element, "'{0}' has no {1}; give it one, or --set {0}=...", symbol.name,
         symbol.kind == Kind::compartment ? "size" : "value");
}

}  // namespace

Values::Values(const SymbolTable& symbols, LoadedModel& loaded)
    : Mathematics(symbols), loaded_(loaded), model_(loaded.model) {
  numbers_[clock_time.id] = 0;
  for (const Symbol& symbol : symbols.all()) {
    if (!symbol.is_state()) continue;
    const Variable variable = model_.state(symbol.spelled(symbol.holds_concentration()));
    states_[&symbol] = variable;
    owners_[variable.id] = &symbol;
  }
}

Expr Values::once(const Symbol& symbol, Aspect aspect, const std::function<Expr()>& work_out) {
  const auto [place, is_new] = known_.try_emplace({&symbol, aspect});
  std::optional<Expr>& known = place->second;
  if (is_new) known = work_out();
  if (!known) refuse(symbol.element, "'{}' is defined in terms of itself", symbol.name);
  return *known;
}

Expr Values::converted(const Expr& expr, const Symbol& species, bool from_concentration,
                       bool to_concentration, Era era) {
  if (from_concentration == to_concentration) return expr;
  const Expr size = value(*species.compartment, era);
  return to_concentration ? expr / size : expr * size;
}

Expr Values::value(const Symbol& symbol, Era era) {
  return quantity(symbol, symbol.means_concentration, era);
}

Expr Values::quantity(const Symbol& symbol, bool as_concentration, Era era) {
  const auto aspect = static_cast<Aspect>(era);
  if (symbol.definition != nullptr) {
    const Expr defined = once(symbol, aspect, [&] { return math(*symbol.definition, era); });
    return converted(defined, symbol, symbol.means_concentration, as_concentration, era);
  }
  const bool is_diluted = symbol.kind == Kind::species && symbol.compartment->varies();
  if (era == Era::running && (symbol.is_state() || is_diluted)) {
    return converted(held(symbol), symbol, symbol.holds_concentration(), as_concentration, era);
  }
  const Expr initial = era == Era::before && has_own_past(symbol) ? initial_formula(symbol, era)
                                                                  : initial_value(symbol);
  return converted(initial, symbol, symbol.starts_as_concentration, as_concentration, era);
}

// A species that nothing moves keeps its amount, while its compartment changes size.
Expr Values::held(const Symbol& symbol) {
  if (symbol.is_state()) return state(symbol);
  return once(symbol, Aspect::running, [&] {
    const Expr amount = quantity(symbol, false, Era::start);
    const Variable variable = model_.parameter(symbol.name, amount);
    numbers_[variable.id] = number_of(amount);
    return variable;
  });
}

Expr Values::initial_formula(const Symbol& symbol, Era era) {
  return once(symbol, static_cast<Aspect>(era), [&]() -> Expr {
    if (symbol.setting) return math(*symbol.setting, era);
    if (symbol.initial_assignment != nullptr) return math(*symbol.initial_assignment, era);
    if (!symbol.number) refuse_valueless(symbol);
    return *symbol.number;
  });
}

bool Values::has_own_past(const Symbol& symbol) {
  if (symbol.is_declared_constant || symbol.initial_assignment == nullptr) return false;
  const Expr past = initial_formula(symbol, Era::before);
  const std::vector<Expr> leaves = leaves_of({&past, 1});
  return std::any_of(leaves.begin(), leaves.end(),
                     [](const Expr& leaf) { return leaf.variable().id == clock_time.id; });
}

Expr Values::initial_value(const Symbol& symbol) {
  return once(symbol, Aspect::parameter, [&]() -> Expr {
    Expr formula = initial_formula(symbol, Era::start);
    const double number = number_of(formula);
    // Jumps are fastest with plain numbers; and the engine holds no value that is not a number.
    if ((symbol.kind == Kind::stoichiometry && formula.is_constant()) || std::isnan(number)) {
      return formula;
    }
    const Variable variable =
        model_.parameter(symbol.spelled(symbol.starts_as_concentration), formula);
    numbers_[variable.id] = number;
    return variable;
  });
}

double Values::number_of(const Expr& initial) const {
  return Formula(initial).evaluate([&](Variable variable) {
    const auto found = numbers_.find(variable.id);
    return found == numbers_.end() ? not_a_number : found->second;
  });
}

Expr Values::scale(const Symbol& symbol) {
  return converted(1.0, symbol, symbol.means_concentration, symbol.holds_concentration(),
                   Era::running);
}

Expr Values::gain(const Symbol& species, const Symbol::Role& role) {
  const Expr factor =
      species.conversion_factor == nullptr ? 1.0 : value(*species.conversion_factor);
  return role.sign * value(*role.stoichiometry) * factor;
}

Expr Values::rate(const Symbol& symbol) {
  return once(symbol, Aspect::rate, [&] {
    if (symbol.rate_rule != nullptr) {
      const Expr size = scale(symbol), growth = slope(size, Era::running, symbol.rate_rule);
      const Expr own = math(*symbol.rate_rule) * size;
      return growth.is(0) ? own : own + value(symbol) * growth;
    }
    std::vector<Expr> terms;
    for (const Symbol::Role& role : symbol.roles) {
      const Expr amount = gain(symbol, role), flux = value(*role.reaction);
      terms.push_back(amount.is(-1) ? -flux : amount * flux);
    }
    return sum(terms);
  });
}

Expr Values::slope(const Expr& running, Era era, const ::SBase* place) {
  const auto as = [&](Op leaf) {
    return Rewriter([&, leaf](const Expr& node) {
      const bool varies =
          node.is_variable() && model_.info(node.variable()).kind != VariableInfo::Kind::parameter;
      return varies ? Expr(leaf, node.variable()) : node;
    });
  };
  const auto rate_of_leaf = [&](Variable variable) -> Expr {
    if (variable.id == clock_time.id) return 1.0;
    if (owners_.contains(variable.id))
      return era == Era::before ? 0.0 : rate(*owners_[variable.id]);
    refuse(place, "this needs the rate of '{}', which Saltus does not work out",
           model_.name(variable));
  };
  Expr result = as(Op::variable)(time_derivative(as(Op::curve)(running), rate_of_leaf));
  if (era == Era::running) return result;
  return Rewriter([&](const Expr& node) {
    if (!node.is_variable() || !owners_.contains(node.variable().id)) return node;
    const Symbol& owner = *owners_[node.variable().id];
    return quantity(owner, owner.holds_concentration(), era);
  })(result);
}

Expr Values::delayed(const Expr& running, const Expr& before, const Expr& lag) {
  if (!start_time_) {
    start_time_ = model_.parameter("start", clock_time);
    numbers_[start_time_->id] = 0;
  }
  const Expr past = Rewriter([&](const Expr& node) {
    if (!node.is_variable()) return node;
    if (node.variable().id == clock_time.id) return clock_time - lag;
    const bool is_fixed = model_.info(node.variable()).kind == VariableInfo::Kind::parameter;
    return is_fixed ? node : delay(model_, node, lag);
  })(running);
  return past.same_as(before) ? past : select(clock_time < *start_time_ + lag, before, past);
}

void Values::declare_initial_values() {
  double smallest = 1;
  const auto note_size = [&](double number) {
    if (number != 0) smallest = std::fmin(smallest, std::abs(number));
  };
  for (const Symbol& symbol : symbols_.all()) {
    if (symbol.is_state()) {
      const Expr initial = quantity(symbol, symbol.holds_concentration(), Era::start);
      if (std::isnan(number_of(initial))) {
        refuse(symbol.element, "the initial value of '{}' is not a number", symbol.name);
      }
      model_.set_initial(state(symbol), initial);
      note_size(number_of(initial));
      if (symbol.means_concentration && !symbol.holds_concentration()) {
        note_size(number_of(value(*symbol.compartment, Era::start)));
      }
    }
    if (symbol.name.empty() || symbol.definition != nullptr || !symbol.has_value()) continue;
    const Expr initial = initial_value(symbol);
    LoadedModel::Parameter& listed = loaded_.parameters.emplace_back(LoadedModel::Parameter{
        symbol.spelled(symbol.starts_as_concentration), {number_of(initial)}});
    if (initial.is_variable() && !has_own_past(symbol)) listed.variable = initial.variable();
  }
  // Amounts in a cell are of the order of 1e-20 mol, which the usual tolerance would ignore.
  loaded_.options.tolerance.absolute *= std::max(smallest, 1e-30);
}

}  // namespace saltus::sbml
