#pragma once

#include <saltus/core/expression/expr.hpp>

namespace saltus {

/// For each part of the outputs that can change briefly, an expression that peaks where it does.
/// The variables are slots, of which the first are states.
std::vector<Expr> pulses_in(std::span<const Expr> outputs, std::size_t states);

}  // namespace saltus
