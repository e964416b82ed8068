#include <numbers>
#include <saltus/core/expression/calculus.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {

Expr partial(const Expr& node, std::size_t operand) {
  const bool first = operand == 0;
  const Expr& a = node.operands().front();
  const Expr& b = node.operands().back();
  switch (node.op()) {
    case Op::negate: return -1;
    case Op::square: return 2 * a;
    case Op::sqrt: return 0.5 / node;
    case Op::exp: return node;
    case Op::log: return 1 / a;
    case Op::log10: return std::numbers::log10e / a;
    case Op::sin: return cos(a);
    case Op::cos: return -sin(a);
    case Op::tan: return 1 + square(node);
    case Op::asin: return 1 / sqrt(1 - square(a));
    case Op::acos: return -1 / sqrt(1 - square(a));
    case Op::atan: return 1 / (1 + square(a));
    case Op::sinh: return cosh(a);
    case Op::cosh: return sinh(a);
    case Op::tanh: return 1 - square(node);
    case Op::abs: return sign(a);
    case Op::add: return 1;
    case Op::subtract: return first ? 1 : -1;
    case Op::multiply: return first ? b : a;
    case Op::divide: return first ? 1 / b : -node / b;
    case Op::power: return first ? b * node / a : node * log(a);
    case Op::atan2: return (first ? b : -a) / (square(a) + square(b));
    case Op::hypot: return (first ? a : b) / node;
    case Op::min: return first ? a <= b : b < a;
    case Op::max: return first ? a >= b : b > a;
    case Op::mod: return first ? Expr(1) : -floor(a / b);
    default: return 0.0;
  }
}

Expr time_derivative(const Expr& expr, const std::function<Expr(Variable)>& rate_of) {
  ExprMap<Expr> rates;
  const auto rate = [&](const Expr& node) {
    return node.moves() ? rates.at(node.fingerprint()) : Expr(0.0);
  };
  const auto differentiate = [&](const Expr& node) {
    if (node.is_variable()) return rate_of(node.variable());
    if (node.op() == Op::select) {
      return select(node.operand(0), rate(node.operand(1)), rate(node.operand(2)));
    }
    Expr total;
    for (std::size_t i = 0; i < node.operands().size(); ++i) {
      const Expr inner = rate(node.operand(i));
      if (inner.is(0)) continue;
      if (const Expr outer = partial(node, i); !outer.is(0)) total = total + outer * inner;
    }
    return total;
  };
  walk(
      expr, [&](const Expr& node) { return !node.moves() || rates.contains(node.fingerprint()); },
      [&](const Expr& node) { rates.emplace(node.fingerprint(), differentiate(node)); });
  return rate(expr);
}

}  // namespace saltus
