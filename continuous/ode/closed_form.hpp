#pragma once

#include <saltus/continuous/ode/launch.hpp>

namespace saltus {

/// Solves x' = Ax + b for one or two states, where A and b are constant for now; for one state, b
/// may hold an exponential. Gives the time for which the solution holds, or 0 if there is none that
/// keeps its digits.
double solve_in_closed_form(const Launch& launch);

}  // namespace saltus
