#include <charconv>
#include <cmath>
#include <numbers>
#include <numeric>
#include <saltus/core/numbers.hpp>
#include <saltus/frontend/sbml/translation/operators.hpp>

namespace saltus::sbml {
namespace {

using Operands = std::span<const Expr>;

/// SBML keeps the value of 2006.
constexpr double avogadro = 6.02214179e23;

/// Below this, the logarithms in the inverse hyperbolic functions cancel, and a series is better.
constexpr double small = 1e-3;

Expr asinh_of(const Expr& x) {
  const Expr root = sqrt(square(x) + 1);
  const Expr near_zero = x * (1 - square(x) * (1.0 / 6 - 0.075 * square(x)));
  return select(x > small, log(root + x), select(x < -small, -log(root - x), near_zero));
}

Expr atanh_of(const Expr& x) {
  const Expr near_zero = x * (1 + square(x) * (1.0 / 3 + 0.2 * square(x)));
  return select(x > small || x < -small, log((1 + x) / (1 - x)) / 2, near_zero);
}

Expr acosh_of(const Expr& x) { return log(x + sqrt(x - 1) * sqrt(x + 1)); }

Expr factorial(const Expr& n) {
  std::vector<double> values{1};
  while (values.back() < infinity) {
    values.push_back(values.back() * static_cast<double>(values.size()));
  }
  const auto last = static_cast<double>(values.size() - 1);
  const auto column = std::make_shared<Column>("factorial", std::move(values));
  return select(n == floor(n), lookup(column, min(floor(n), last)), not_a_number);
}

Expr root(const Expr& degree, const Expr& x) {
  const Expr is_odd = mod(degree, 2) == 1, plain = pow(x, 1 / degree);
  return is_odd.is(0) ? plain : select(is_odd && x < 0, -pow(-x, 1 / degree), plain);
}

Expr piecewise(Operands operands) {
  Expr result = operands.size() % 2 == 1 ? operands.back() : not_a_number;
  for (std::size_t piece = operands.size() / 2; piece-- > 0;) {
    result = select(operands[2 * piece + 1], operands[2 * piece], result);
  }
  return result;
}

template <class Combine>
Expr fold(Operands operands, const Expr& first, Combine combine) {
  return std::accumulate(operands.begin(), operands.end(), first, combine);
}

/// a < b < c
Expr chain(Operands operands, Expr (*compare)(Expr, Expr)) {
  Expr all = compare(operands[0], operands[1]);
  for (std::size_t i = 2; i < operands.size(); ++i) {
    all = all && compare(operands[i - 1], operands[i]);
  }
  return all;
}

/// libSBML's product of the mantissa and a power is not always the nearest double.
double in_e_notation(const ::ASTNode& node) {
  const std::string text = fmt::format("{}e{}", node.getMantissa(), node.getExponent());
  double number = node.getReal();
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : node.getReal();
}

std::optional<Expr> of_none(const ::ASTNode& node) {
  switch (node.getType()) {
    case AST_INTEGER: return static_cast<double>(node.getInteger());
    case AST_REAL:
    case AST_RATIONAL: return node.getReal();
    case AST_REAL_E: return in_e_notation(node);
    case AST_NAME_AVOGADRO: return avogadro;
    case AST_CONSTANT_E: return std::numbers::e;
    case AST_CONSTANT_PI: return std::numbers::pi;
    case AST_CONSTANT_TRUE: return 1.0;
    case AST_CONSTANT_FALSE: return 0.0;
    default: return std::nullopt;
  }
}

std::optional<Expr> of_one(::ASTNodeType_t type, const Expr& x) {
  switch (type) {
    case AST_MINUS: return -x;
    case AST_LOGICAL_NOT: return !x;
    case AST_FUNCTION_ABS: return abs(x);
    case AST_FUNCTION_CEILING: return ceil(x);
    case AST_FUNCTION_FLOOR: return floor(x);
    case AST_FUNCTION_FACTORIAL: return factorial(x);
    case AST_FUNCTION_EXP: return exp(x);
    case AST_FUNCTION_LN: return log(x);
    case AST_FUNCTION_LOG: return log10(x);
    case AST_FUNCTION_ROOT: return sqrt(x);
    case AST_FUNCTION_SIN: return sin(x);
    case AST_FUNCTION_COS: return cos(x);
    case AST_FUNCTION_TAN: return tan(x);
    case AST_FUNCTION_SEC: return 1 / cos(x);
    case AST_FUNCTION_CSC: return 1 / sin(x);
    case AST_FUNCTION_COT: return cos(x) / sin(x);
    case AST_FUNCTION_SINH: return sinh(x);
    case AST_FUNCTION_COSH: return cosh(x);
    case AST_FUNCTION_TANH: return tanh(x);
    case AST_FUNCTION_SECH: return 1 / cosh(x);
    case AST_FUNCTION_CSCH: return 1 / sinh(x);
    case AST_FUNCTION_COTH: return 1 / tanh(x);
    case AST_FUNCTION_ARCSIN: return asin(x);
    case AST_FUNCTION_ARCCOS: return acos(x);
    case AST_FUNCTION_ARCTAN: return atan(x);
    case AST_FUNCTION_ARCSEC: return acos(1 / x);
    case AST_FUNCTION_ARCCSC: return asin(1 / x);
    case AST_FUNCTION_ARCCOT: return select(x < 0, -atan2(1, -x), atan2(1, x));
    case AST_FUNCTION_ARCSINH: return asinh_of(x);
    case AST_FUNCTION_ARCCOSH: return acosh_of(x);
    case AST_FUNCTION_ARCTANH: return atanh_of(x);
    case AST_FUNCTION_ARCSECH: return acosh_of(1 / x);
    case AST_FUNCTION_ARCCSCH: return asinh_of(1 / x);
    case AST_FUNCTION_ARCCOTH: return atanh_of(1 / x);
    default: return std::nullopt;
  }
}

std::optional<Expr> of_two(::ASTNodeType_t type, const Expr& a, const Expr& b) {
  switch (type) {
    case AST_MINUS: return a - b;
    case AST_DIVIDE: return a / b;
    case AST_POWER:
    case AST_FUNCTION_POWER: return pow(a, b);
    case AST_FUNCTION_ROOT: return root(a, b);
    case AST_FUNCTION_LOG: return a.is(10) ? log10(b) : log(b) / log(a);
    case AST_FUNCTION_QUOTIENT: return select(a / b >= 0, floor(a / b), ceil(a / b));
    case AST_FUNCTION_REM: return select(a >= 0, mod(a, abs(b)), -mod(-a, abs(b)));
    case AST_RELATIONAL_NEQ: return a != b;
    case AST_LOGICAL_IMPLIES: return !a || b;
    default: return std::nullopt;
  }
}

std::optional<Expr> of_several(::ASTNodeType_t type, Operands operands) {
  if (operands.empty()) return std::nullopt;
  if (type == AST_FUNCTION_MAX) return fold(operands.subspan(1), operands[0], &max);
  if (type == AST_FUNCTION_MIN) return fold(operands.subspan(1), operands[0], &min);
  if (operands.size() == 1) return std::nullopt;
  switch (type) {
    case AST_RELATIONAL_EQ: return chain(operands, operator==);
    case AST_RELATIONAL_GEQ: return chain(operands, operator>=);
    case AST_RELATIONAL_GT: return chain(operands, operator>);
    case AST_RELATIONAL_LEQ: return chain(operands, operator<=);
    case AST_RELATIONAL_LT: return chain(operands, operator<);
    default: return std::nullopt;
  }
}

std::optional<Expr> of_any_number(::ASTNodeType_t type, Operands operands) {
  const auto connect = [&](double neutral, auto combine) {
    return operands.size() < 2 ? fold(operands, neutral, combine)
                               : fold(operands.subspan(1), operands[0], combine);
  };
  switch (type) {
    case AST_PLUS: return fold(operands, 0.0, std::plus());
    case AST_TIMES: return fold(operands, 1.0, std::multiplies());
    case AST_LOGICAL_AND: return connect(1, std::logical_and());
    case AST_LOGICAL_OR: return connect(0, std::logical_or());
    case AST_LOGICAL_XOR:
      return connect(0, [](const Expr& a, const Expr& b) { return (!a) != (!b); });
    case AST_FUNCTION_PIECEWISE: return piecewise(operands);
    default: return of_several(type, operands);
  }
}

}  // namespace

std::optional<Expr> apply_operator(const ::ASTNode& node, Operands operands) {
  const ::ASTNodeType_t type = node.getType();
  if (std::optional<Expr> result = of_any_number(type, operands)) return result;
  if (operands.empty()) return of_none(node);
  if (operands.size() == 1) return of_one(type, operands[0]);
  return operands.size() == 2 ? of_two(type, operands[0], operands[1]) : std::nullopt;
}

}  // namespace saltus::sbml
