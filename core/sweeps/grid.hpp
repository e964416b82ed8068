#pragma once

#include <saltus/core/sweeps/results.hpp>

namespace saltus {

inline constexpr std::size_t most_sweep_cells = 1'000'000;

/// `first`, `first + step` and so on, up to `last` and with it. They are the decimals that one
/// would write: 0.3, and not 0.30000000000000004.
std::vector<double> steps(double first, double last, double step);

namespace sweeps {

/// Throws ModelError unless the axes make a grid.
std::size_t count_cells(const std::vector<Axis>& axes);

/// The last axis changes fastest.
std::vector<double> point_of(const std::vector<Axis>& axes, std::size_t cell);

/// Throws ModelError if the point is not on the grid.
std::size_t cell_at(const std::vector<Axis>& axes, const std::vector<double>& point);

}  // namespace sweeps
}  // namespace saltus
