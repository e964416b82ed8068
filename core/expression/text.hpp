#pragma once

#include <functional>
#include <saltus/core/expression/expr.hpp>
#include <string>

namespace saltus {

/// The expression as a model file would write it. A long one is cut short with "...".
std::string to_text(const Expr& expr, const std::function<std::string(Variable)>& name_of);

/// Names the operation that makes `expr` not a number, such as "sqrt(-0.5) is undefined".
/// It is empty if the expression is a number.
std::string why_undefined(const Expr& expr, const std::function<double(Variable)>& value_of);

/// The same, but empty unless the cause is a table or a vector that is read outside its range.
std::string why_out_of_range(const Expr& expr, const std::function<double(Variable)>& value_of);

}  // namespace saltus
