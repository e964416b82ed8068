#include <saltus/core/expression/formula.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {

Formula::Formula(const Expr& expr) : expr_(expr) {
  if (expr.is_variable()) inputs_.push_back(expr.variable());
  if (expr.operands().empty()) return;
  const std::vector<Expr> leaves = leaves_of({&expr, 1});
  for (const Expr& leaf : leaves) inputs_.push_back(leaf.variable());
  tape_ = std::make_shared<Tape>(leaves, std::span(&expr, 1));
}

}  // namespace saltus
