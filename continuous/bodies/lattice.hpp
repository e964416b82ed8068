#pragma once

#include <saltus/continuous/bodies/engine/scene.hpp>
#include <saltus/core/random/random.hpp>

namespace saltus::physics {

struct Region {
  Vector from, to;
};

/// Centres for equal spheres that lie wholly in the region: face-centred cubic in three dimensions;
/// in two, square, or triangular where that is too tight. Empty if they do not fit.
std::vector<Vector> lattice(const Space& space, const Region& region, std::size_t count,
                            double radius);

/// Gaussian, with exactly this mean square along an axis. Two or more have no drift.
std::vector<Vector> thermal_velocities(Random& random, std::size_t dimension, std::size_t count,
                                       double mean_square);

}  // namespace saltus::physics
