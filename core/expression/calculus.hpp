#pragma once

#include <functional>
#include <saltus/core/expression/expr.hpp>

namespace saltus {

/// The derivative of a node's operation with respect to one operand, away from its corners.
Expr partial(const Expr& node, std::size_t operand);

/// The derivative in time, by the chain rule from the rates of the `curve` leaves.
Expr time_derivative(const Expr& expr, const std::function<Expr(Variable)>& rate_of);

}  // namespace saltus
