#include <algorithm>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/reactions.hpp>
#include <saltus/frontend/sbml/translation/reactions.hpp>

namespace saltus::sbml {
namespace {

struct Gain {
  Variable species;
  Expr amount;
};

/// A net rate as `forward - backward`.
struct Directions {
  Expr forward, backward;
};

Expr product(const Expr& a, const Expr& b) { return a.is(0) || b.is(0) ? 0.0 : a * b; }

/// Sorts the terms of a law such as `V * (kf * A - kr * B) / (1 + A / K)` by their signs.
Directions directions_of(const Expr& law) {
  ExprMap<Directions> known;
  const auto split = [&](const Expr& node) -> Directions {
    if (node.is_constant() && node.value() < 0) return {0.0, -node};
    if (node.operands().empty()) return {node, 0.0};
    const Directions& a = known.at(node.operands().front().fingerprint());
    const Directions& b = known.at(node.operands().back().fingerprint());
    const Expr& last = node.operands().back();
    switch (node.op()) {
      case Op::negate: return {a.backward, a.forward};
      case Op::add: return {a.forward + b.forward, a.backward + b.backward};
      case Op::subtract: return {a.forward + b.backward, a.backward + b.forward};
      case Op::multiply:
        return {product(a.forward, b.forward) + product(a.backward, b.backward),
                product(a.forward, b.backward) + product(a.backward, b.forward)};
      case Op::divide: return {product(a.forward, 1 / last), product(a.backward, 1 / last)};
      default: return {node, 0.0};
    }
  };
  for_each_node({&law, 1},
                [&](const Expr& node) { known.emplace(node.fingerprint(), split(node)); });
  const Directions& whole = known.at(law.fingerprint());
  return whole.backward.is(0) ? Directions{law, 0.0} : whole;
}

/// For amounts that are known only during the run.
Action change_by(const std::vector<Gain>& gains, double direction, const std::string& name) {
  std::vector<std::pair<Variable, Formula>> results;
  results.reserve(gains.size());
  for (const Gain& gain : gains) {
    results.emplace_back(gain.species, Formula(gain.species + direction * gain.amount));
  }
  return [results, name](Run& run) {
    std::vector<double> amounts;
    amounts.reserve(results.size());
    for (const auto& result : results) amounts.push_back(run[result.second]);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (amounts[i] < 0) {
        throw ModelError(
            fmt::format("'{}' would make '{}' negative", name, run.name(results[i].first)));
      }
      run.set(results[i].first, amounts[i]);
    }
  };
}

void add_jump(Model& model, const std::vector<Gain>& gains, double direction, const Expr& rate,
              const std::string& name) {
  if (rate.is(0)) return;
  const auto is_plain = [](const Gain& gain) { return gain.amount.is_constant(); };
  if (!std::all_of(gains.begin(), gains.end(), is_plain)) {
    jump(model, 0.0, 0.0, rate, change_by(gains, direction, name)).described(name);
    return;
  }
  Expr from, to;
  for (const auto& [species, amount] : gains) {
    Expr& side = direction * amount.value() < 0 ? from : to;
    side = side + std::abs(amount.value()) * Expr(species);
  }
  jump(model, from, to, rate).described(name);
}

}  // namespace

void translate_reactions(const SymbolTable& symbols, Values& values, Treatment treatment,
                         Model& model) {
  const bool flows = treatment == Treatment::as_declared || treatment == Treatment::ode;
  std::map<const Symbol*, std::vector<Gain>> gains;
  for (const Symbol& species : symbols.all()) {
    if (species.roles.empty()) continue;
    const Variable state = values.state(species);
    if (flows) {
      derivative(model, state, values.rate(species));
      continue;
    }
    for (const Symbol::Role& role : species.roles) {
      std::vector<Gain>& known = gains[role.reaction];
      if (known.empty() || known.back().species.id != state.id) known.push_back({state});
      known.back().amount = known.back().amount + values.gain(species, role);
    }
  }
  if (flows) return;
  treat_reactions(model, {treatment});
  for (const Symbol& reaction : symbols.all()) {
    if (!gains.contains(&reaction)) continue;
    const Expr law = values.value(reaction);
    const bool is_reversible = static_cast<const ::Reaction*>(reaction.element)->getReversible();
    const auto [forward, backward] = is_reversible ? directions_of(law) : Directions{law, 0.0};
    add_jump(model, gains[&reaction], 1, forward, reaction.name);
    add_jump(model, gains[&reaction], -1, backward, reaction.name + ", backward");
  }
}

}  // namespace saltus::sbml
