#include <saltus/continuous/ode/dependencies.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {

bool Dependencies::link(std::size_t reader, const Expr& node) {
  if (node.is_variable()) {
    const auto state = states_.find(node.variable().id);
    if (state != states_.end()) add(reader, state->second);
    return true;
  }
  const auto junction = junctions_.find(node.fingerprint());
  if (junction != junctions_.end()) add(reader, junction->second);
  return junction != junctions_.end();
}

void Dependencies::add(std::size_t state, const Expr& expr) {
  ExprMap<bool> seen;
  std::vector<const Expr*> inner;
  const auto is_done = [&](const Expr& node) {
    return node.is_constant() || !seen.emplace(node.fingerprint(), true).second ||
           link(state, node);
  };
  walk(expr, is_done, [&](const Expr& node) { inner.push_back(&node); });
  if (inner.size() <= Switches::long_expression) return;
  for (const Expr* node : inner) {
    const std::size_t junction = junctions_[node->fingerprint()] = reads_.size();
    reads_.emplace_back();
    for (const Expr& operand : node->operands()) link(junction, operand);
  }
}

}  // namespace saltus
