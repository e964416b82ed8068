#pragma once

#include <functional>
#include <saltus/core/crossings/boundary.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {

class Compiler;

/// Rewrites expressions so that each comparison, corner and step on a moving quantity reads the
/// side of a boundary. What is left is smooth between crossings, and conditions become steady.
class Switches {
 public:
  enum class Use { observer, guard, derivative };

  /// Where and for what an expression is wanted. Its boundaries are idle outside `active`.
  struct Context {
    Expr active = 1.0;  ///< Already lowered.
    Use use = Use::guard;
  };

  /// What is learnt of an expression with more nodes than this is kept, since a long sum tends to
  /// be shared by many terms.
  static constexpr std::size_t long_expression = 256;

  explicit Switches(Compiler& compiler) : compiler_(compiler) {}

  /// Marks the curves, and writes every discontinuity in terms of `sign(gap)`.
  Expr expose(const Expr& expr, const Context& context);

  /// Replaces those signs, and the corners, by sides.
  Expr lower(const Expr& exposed, const Context& context);

  /// Both steps, for a condition: the result is steady.
  Expr condition(const Expr& expr, const Context& context);

  /// Both steps, for a quantity, which takes the blend of any surface being slid along.
  Expr quantity(const Expr& expr, const Context& context);

  /// Makes an exposed `sign(gap)` one surface for the whole model, so that all agree on a slide.
  Boundary::Plan& share(const Expr& exposed_sign);

  /// The plan of the boundary that writes a side.
  Boundary::Plan* plan_of(Variable side) const;

  /// Set by whoever defines sliding. It maps exposed expressions to exposed ones.
  std::function<Expr(const Expr&)> blend;

 private:
  struct Anchor {
    Variable place;
    Expr inside;  ///< Lowered anew for each use, which tells its boundaries of that use.
  };

  /// By context.
  using Rewriters = ExprMap<std::shared_ptr<Rewriter>>;
  using Rule = Expr (Switches::*)(const Expr& node, const Context& context);

  static Fingerprint key_of(const Expr& a, const Expr& b);
  Expr rewrite(const Expr& expr, const Context& context, Rule rule, Rewriters& kept);
  Expr expose_node(const Expr& node, const Context& context);
  Expr expose_step(const Expr& node, const Context& context);
  Expr anchor(const Expr& position, const std::shared_ptr<const Column>& knots,
              const Context& context);
  Expr lower_node(const Expr& node, const Context& context);
  Expr side(const Expr& gap, const Context& context);
  std::uint8_t depth_of(const Binding& binding) const;

  Compiler& compiler_;
  Rewriters exposers_, lowerers_;
  ExprMap<Boundary::Plan*> boundaries_;
  ExprMap<Boundary::Plan*> shared_;
  ExprMap<Anchor> anchors_;
  ExprMap<std::array<std::shared_ptr<const Column>, 3>> knot_ranges_;
  std::unordered_map<std::uint32_t, Boundary::Plan*> plans_;
  std::unordered_map<std::uint32_t, std::uint8_t> depths_;
};

/// sign(left - right), with the two in an order that does not depend on how they were written.
Expr sign_between(const Expr& left, const Expr& right);

/// Writes one comparison or test of truth in terms of `sign(gap)`. Comparisons of the same two
/// sides get the same gap. Any other node is returned as it is.
Expr expose_comparison(const Expr& node);

}  // namespace saltus
