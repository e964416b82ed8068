#pragma once

#include <saltus/continuous/bodies/blueprint.hpp>

namespace saltus::physics {

/// Adds, for each wall that moves, a component that hands its curve to the bodies piece by piece.
void add_moving_walls(Compiler& compiler, const Blueprint& blueprint);

}  // namespace saltus::physics
