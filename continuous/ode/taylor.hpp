#pragma once

#include <saltus/continuous/ode/launch.hpp>

namespace saltus {

/// The most states in a block that takes Taylor series. Beyond it the series outgrow the cache.
inline constexpr std::size_t most_taylor_states = 31;

/// For a variant that `integrates_exactly`: writes down the solution, if the inputs are polynomials
/// of low enough degree. It then holds for as long as they do.
bool solve_as_polynomial(const Launch& launch);

inline constexpr std::size_t lowest_taylor_order = 6;

/// The order that takes the least time for a tolerance, when nothing cuts the steps short.
std::size_t taylor_order(const Tolerance& tolerance);

/// One step by Taylor series, whose length follows from the last terms and is then checked against
/// the equations at its end. The length may exceed `launch.longest`. It is 0 at a singular
/// point, where there is no series.
double step_by_taylor(const Launch& launch, std::size_t order, double last_length);

}  // namespace saltus
