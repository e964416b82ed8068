#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <saltus/core/expression/rewrite.hpp>
#include <unordered_set>

namespace saltus {

void walk(const Expr& root, const std::function<bool(const Expr&)>& done,
          const std::function<void(const Expr&)>& visit) {
  struct Frame {
    const Expr* node;
    std::size_t next_operand;
  };
  boost::container::small_vector<Frame, 32> path;
  if (!done(root)) path.push_back({&root, 0});
  while (!path.empty()) {
    Frame& frame = path.back();
    if (frame.next_operand == frame.node->operands().size()) {
      visit(*frame.node);
      path.pop_back();
    } else if (const Expr& operand = frame.node->operand(frame.next_operand++); !done(operand)) {
      path.push_back({&operand, 0});
    }
  }
}

void for_each_node(std::span<const Expr> roots, const std::function<void(const Expr&)>& visit) {
  std::unordered_set<Fingerprint, Fingerprint::Hash> seen;
  for (const Expr& root : roots) {
    // A node cannot lie under itself, so it may count as seen on the way down.
    walk(root, [&](const Expr& node) { return !seen.insert(node.fingerprint()).second; }, visit);
  }
}

std::vector<Expr> leaves_of(std::span<const Expr> roots) {
  std::vector<Expr> leaves;
  for_each_node(roots, [&](const Expr& node) {
    if (node.is_variable()) leaves.push_back(node);
  });
  return leaves;
}

Expr with_operands(const Expr& node, std::span<const Expr> operands) {
  const bool unchanged = std::equal(operands.begin(), operands.end(), node.operands().begin(),
                                    [](const Expr& a, const Expr& b) { return a.same_as(b); });
  return unchanged ? node : Expr::make(node.op(), operands, node.column());
}

Rewriter& Rewriter::replace(const Expr& node, Expr replacement) {
  results_.insert_or_assign(node.fingerprint(), std::move(replacement));
  return *this;
}

Expr Rewriter::operator()(const Expr& root) {
  walk(
      root, [&](const Expr& node) { return results_.contains(node.fingerprint()); },
      [&](const Expr& node) {
        boost::container::static_vector<Expr, 3> operands;
        for (const Expr& operand : node.operands()) {
          operands.push_back(results_.at(operand.fingerprint()));
        }
        replace(node, rule_(with_operands(node, {operands.data(), operands.size()})));
      });
  return results_.at(root.fingerprint());
}

}  // namespace saltus
