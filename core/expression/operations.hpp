#pragma once

#include <cmath>
#include <saltus/core/expression/expr.hpp>
#include <saltus/core/numbers.hpp>

namespace saltus {

/// The operations that are not arithmetic. Each number type has an overload.
double apply_function(Op op, double a, double b, double c, const Column* column);

inline double squared(double a) { return a * a; }

/// One operation on numbers of any type. Not-a-number spreads through comparisons too, so that an
/// undefined condition is noticed; `and`, `or` and `select` ignore an operand they do not need.
template <class Number>
[[gnu::always_inline]] inline Number apply(Op op, const Number& a, const Number& b, const Number& c,
                                           const Column* column) {
  if (op == Op::multiply) return a * b;
  if (op == Op::subtract) return a - b;
  if (op == Op::add) return a + b;
  if (op == Op::negate) return -a;
  if (op == Op::square) return squared(a);
  if (op == Op::divide) return a / b;
  return apply_function(op, a, b, c, column);
}

}  // namespace saltus
