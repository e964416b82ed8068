#pragma once

#include <saltus/core/compiler.hpp>
#include <span>
#include <vector>

namespace saltus {

/// Gives the `sign(gap)` nodes of exposed expressions: the surfaces across which they may jump.
class SignFinder {
 public:
  std::vector<Expr> operator()(const Expr& exposed);

 private:
  ExprMap<bool> free_of_signs_;  ///< Parts of long expressions, which are not searched again.
};

/// Whether a gap varies smoothly with a state, and not only through another surface's side.
bool moves_with(const Expr& gap, Variable state);

/// Lets the state slide along each of these surfaces while the flow on both sides points at it.
/// Every quantity compiled afterwards takes Filippov's blend of its values on the two sides.
void allow_sliding(Compiler& compiler, std::span<const Expr> signs);

}  // namespace saltus
