#pragma once

#include <saltus/core/run.hpp>

namespace saltus {

/// Has every run keep a variable's whole curve, for `value_at`.
void keep_history(Model& model, Variable variable);

/// The value that the variable had at a past time, after the events there.
double value_at(const Run& run, Variable variable, double time);

/// The value of `expr` a time `lag` ago; before the start, its initial value.
/// Only as much history is kept as the lag can reach.
Expr delay(Model& model, const Expr& expr, const Expr& lag);

}  // namespace saltus
