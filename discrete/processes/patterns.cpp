#include <algorithm>
#include <saltus/discrete/processes/lookout.hpp>
#include <saltus/discrete/processes/patterns.hpp>

namespace saltus {

Pattern::Pattern(const Expr& condition, const Describe& describe) {
  formula_ = Formula(importer(describe)(condition));
  std::vector<Expr> rest;
  find_rank(formula_.expr(), rest);
  for (const Variable input : rank_.inputs()) roles_[input.id] = Role::rank;
  for (const Expr& leaf : leaves_of(rest)) {
    Role& role = roles_[leaf.variable().id];
    role = std::min(role, Role::fixed);
  }
  if (moves_) Lookout::declare(model_, formula_.expr());
}

Pattern::Pattern(std::span<const Variable> states, std::span<const Expr> rates,
                 const Describe& describe) {
  Rewriter imported = importer(describe);
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Variable state = imported(states[i]).variable();
    derivative(model_, state, imported(rates[i]));
  }
}

Rewriter Pattern::importer(const Describe& describe) {
  return Rewriter([this, &describe](const Expr& node) -> Expr {
    if (!node.is_variable()) return node;
    if (node.variable().id == clock_time.id) {
      moves_ = true;
      return clock_time;
    }
    VariableInfo info = describe(node.variable());
    moves_ |= info.moves;
    inputs_.push_back(node.variable());
    const bool is_fixed = info.kind == VariableInfo::Kind::parameter;
    roles_.push_back(info.moves ? Role::moves : (is_fixed ? Role::fixed : Role::steady));
    return model_.import(std::move(info.name), info.moves);
  });
}

bool Pattern::reads_only(const Expr& expr, Role least) const {
  return std::ranges::all_of(leaves_of({&expr, 1}),
                             [&](const Expr& leaf) { return roles_[leaf.variable().id] >= least; });
}

// Whether it may have a value for one instant that it has on neither side, as `t == 3` does. That
// takes two steps at once.
bool Pattern::may_spike(const Expr& expr) const {
  const auto steps_of = [](Op op) {
    if (op == Op::equal || op == Op::not_equal || op == Op::sign) return 2;
    const bool rounds = op == Op::floor || op == Op::ceil || op == Op::round || op == Op::mod;
    return rounds || op == Op::less || op == Op::less_equal ? 1 : 0;
  };
  int steps = 0;
  for_each_node({&expr, 1}, [&](const Expr& node) {
    const int own = steps_of(node.op());
    if (own > 0 && steps < 2 && !reads_only(node, Role::steady)) steps += own;
  });
  return steps >= 2;
}

// The `rest` is all of the condition but the fixed side. A second curve could meet its part of the
// condition for one instant only, which a prediction that begins at that instant would not see.
bool Pattern::find_rank(const Expr& condition, std::vector<Expr>& rest, int depth) {
  constexpr int deepest = 4;
  const bool compares = condition.op() == Op::less || condition.op() == Op::less_equal;
  const bool joins = condition.op() == Op::logical_and || condition.op() == Op::logical_or;
  if (!compares && !(joins && depth < deepest)) return false;
  for (const std::size_t side : {1, 0}) {
    const Expr& part = condition.operand(side);
    const Expr& other = condition.operand(1 - side);
    if (compares) {
      if (!reads_only(part, Role::fixed) || part.is_constant() || may_spike(other)) continue;
      rank_ = Formula(side == 0 ? part : -part);
    } else if (!reads_only(other, Role::steady) || !find_rank(part, rest, depth + 1)) {
      continue;
    }
    rest.push_back(other);
    return true;
  }
  return false;
}

VariableInfo describe_variable(Variable variable, const Run& run) {
  const std::vector<VariableInfo>& declared = run.symbols().variables;
  return {.name = run.name(variable),
          .kind = variable.id < declared.size() ? declared[variable.id].kind : VariableInfo::Kind{},
          .moves = run.track(variable).moves};
}

std::shared_ptr<LooseVariables> Patterns::add_group() {
  auto group = std::make_shared<LooseVariables>();
  group->number = ++groups_made_;
  return group;
}

Variable Patterns::add_variable(const std::shared_ptr<LooseVariables>& group, std::string name) {
  if (vacancies_.empty()) {
    vacancies_.push_back({first_id + static_cast<std::uint32_t>(slots_.size())});
    slots_.emplace_back();
  }
  LooseVariables::Entry& entry = group->entries.emplace_back();
  entry.track.moves = true;
  entry.name = std::move(name);
  entry.variable = vacancies_.back();
  vacancies_.pop_back();
  slots_[entry.variable.id - first_id] = {group, &entry};
  return entry.variable;
}

void Patterns::forget(const LooseVariables& group) {
  for (const LooseVariables::Entry& entry : group.entries) {
    slots_[entry.variable.id - first_id] = {};
    vacancies_.push_back(entry.variable);
  }
}

Track* Patterns::find(Variable variable) const {
  const bool known = variable.id >= first_id && variable.id - first_id < slots_.size();
  return known && slot(variable).entry != nullptr ? &slot(variable).entry->track : nullptr;
}

// Variables and constants alike become numbered inputs, so that what is left is the shape.
std::unique_ptr<BoundPattern> Patterns::bind(std::span<const Variable> states,
                                             std::span<const Expr> expressions) {
  auto bound = std::make_unique<BoundPattern>();
  std::vector<Track*> tracks{&run_.track(clock_time)};
  std::vector<Expr> leaves{clock_time};
  Fingerprint key;
  Rewriter lift([&](const Expr& node) -> Expr {
    if (node.is_variable() && node.variable().id != clock_time.id) {
      tracks.push_back(&run_.track(node.variable()));
      if (node.variable().id >= first_id) bound->groups.push_back(slot(node.variable()).group);
      const VariableInfo info = describe_variable(node.variable(), run_);
      key.absorb(std::hash<std::string>()(info.name));
      key.absorb(static_cast<std::uint64_t>(info.kind));
    } else if (node.is_constant() && !node.is(0) && !node.is(1)) {
      tracks.push_back(&bound->constants.emplace_back());
      tracks.back()->constant = node.value();
    } else {
      return node;
    }
    key.absorb(tracks.back()->moves ? 1 : 0);
    leaves.push_back(node);
    return Variable{static_cast<std::uint32_t>(leaves.size() - 1)};
  });
  std::vector<Variable> own;
  std::vector<Expr> lifted;
  own.reserve(states.size());
  for (const Variable state : states) own.push_back(lift(state).variable());
  for (const Expr& expr : expressions) key.absorb(lifted.emplace_back(lift(expr)).fingerprint());
  key.absorb(states.size());

  std::unique_ptr<Pattern>& pattern = patterns_[key];
  if (!pattern) {
    const auto describe = [&](Variable input) {
      const Expr& leaf = leaves[input.id];
      return leaf.is_constant() ? VariableInfo{.kind = VariableInfo::Kind::parameter}
                                : describe_variable(leaf.variable(), run_);
    };
    pattern = states.empty() ? std::make_unique<Pattern>(lifted.front(), describe)
                             : std::make_unique<Pattern>(own, lifted, describe);
  }
  bound->pattern = pattern.get();
  for (const Variable input : pattern->inputs()) bound->tracks.push_back(tracks[input.id]);
  return bound;
}

}  // namespace saltus
