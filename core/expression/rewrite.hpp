#pragma once

#include <functional>
#include <optional>
#include <saltus/core/expression/expr.hpp>
#include <span>
#include <unordered_map>
#include <vector>

namespace saltus {

template <class Value>
using ExprMap = std::unordered_map<Fingerprint, Value, Fingerprint::Hash>;

/// Calls `visit` on each node under `root` that is not `done`, operands first. `visit` must make
/// its node done. There is no recursion, so depth is no concern.
void walk(const Expr& root, const std::function<bool(const Expr&)>& done,
          const std::function<void(const Expr&)>& visit);

/// Calls `visit` once on each distinct node under the roots, operands first.
void for_each_node(std::span<const Expr> roots, const std::function<void(const Expr&)>& visit);

/// The distinct variables that the roots read, as leaves, in order of first use.
std::vector<Expr> leaves_of(std::span<const Expr> roots);

/// Rebuilds expressions from the leaves up. What it has rebuilt once it does not visit again.
class Rewriter {
 public:
  /// Gives the replacement of a node, whose operands have been replaced already.
  using Rule = std::function<Expr(const Expr&)>;

  explicit Rewriter(Rule rule = [](const Expr& node) { return node; }) : rule_(std::move(rule)) {}

  /// Replaces this node outright, without looking under it.
  Rewriter& replace(const Expr& node, Expr replacement);

  Expr operator()(const Expr& root);

 private:
  Rule rule_;
  ExprMap<Expr> results_;
};

/// The same operation on other operands.
Expr with_operands(const Expr& node, std::span<const Expr> operands);

}  // namespace saltus
