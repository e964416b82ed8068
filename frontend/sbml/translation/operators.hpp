#pragma once

#include <optional>
#include <saltus/core/expression/expr.hpp>
#include <saltus/frontend/sbml/translation/libsbml.hpp>

namespace saltus::sbml {

/// A number, constant or operator of MathML on its operands. Nothing if it is unknown, or does not
/// take so many.
std::optional<Expr> apply_operator(const ::ASTNode& node, std::span<const Expr> operands);

}  // namespace saltus::sbml
