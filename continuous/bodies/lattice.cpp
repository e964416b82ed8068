#include <algorithm>
#include <array>
#include <numbers>
#include <saltus/continuous/bodies/lattice.hpp>
#include <saltus/core/numbers.hpp>

namespace saltus::physics {
namespace {

/// The planes of a lattice that cross one axis.
struct Layers {
  double length = 0;
  double radius = 0;
  bool wraps = false;
  std::size_t count = 1;

  /// Evenly spread, unless the outer ones would then stick out.
  double spacing(std::size_t layers) const {
    const auto n = static_cast<double>(layers);
    return wraps || layers == 1 ? length / n
                                : std::min(length / n, (length - 2 * radius) / (n - 1));
  }
  double gap() const { return count > 1 ? spacing(count) : infinity; }
  double place(std::size_t layer) const {
    const double from_middle = static_cast<double>(layer) - static_cast<double>(count - 1) / 2;
    return length / 2 + from_middle * spacing(count);
  }
};

using Block = std::array<Layers, 3>;

/// A staggered lattice has the sites whose indices add up to an even number.
std::size_t sites_of(const Block& block, bool staggered) {
  const std::size_t all = block[0].count * block[1].count * block[2].count;
  return staggered ? (all + 1) / 2 : all;
}

double nearest_distance(const Block& block, bool staggered) {
  double nearest = infinity;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Layers& layers = block[axis];
    if (!staggered) nearest = std::min(nearest, layers.gap());
    if (layers.count > 2) nearest = std::min(nearest, 2 * layers.gap());
    nearest = std::min(nearest, std::hypot(layers.gap(), block[(axis + 1) % 3].gap()));
  }
  return nearest;
}

/// Adds layers where they are farthest apart, until there are enough sites.
Block grown(Block block, std::size_t dimension, std::size_t count, bool staggered) {
  const auto next_count = [&](const Layers& layers) {
    return layers.count + (staggered && layers.wraps && layers.count > 1 ? 2 : 1);
  };
  const auto room = [&](std::size_t axis) {
    const double stretch = staggered && dimension == 2 && axis == 0 ? std::numbers::sqrt3 : 1;
    return stretch * block[axis].spacing(next_count(block[axis]));
  };
  while (sites_of(block, staggered) < count) {
    std::size_t widest = 0;
    for (std::size_t axis = 1; axis < dimension; ++axis) {
      if (room(axis) > room(widest)) widest = axis;
    }
    block[widest].count = next_count(block[widest]);
  }
  return block;
}

}  // namespace

std::vector<Vector> lattice(const Space& space, const Region& region, std::size_t count,
                            double radius) {
  const double diameter = 2 * radius * (1 - 16 * epsilon);
  Block empty;
  for (std::size_t axis = 0; axis < space.dimension; ++axis) {
    const double length = region.to[axis] - region.from[axis];
    if (length < diameter) return {};
    empty[axis] = {length, radius, space.periodic && length == space.size[axis]};
  }
  bool staggered = space.dimension == 3;
  Block block = grown(empty, space.dimension, count, staggered);
  if (nearest_distance(block, staggered) < diameter && space.dimension > 1) {
    staggered = !staggered;
    block = grown(empty, space.dimension, count, staggered);
  }
  if (nearest_distance(block, staggered) < diameter) return {};

  // The vacant sites are spread evenly.
  const std::size_t sites = sites_of(block, staggered);
  std::vector<Vector> positions;
  positions.reserve(count);
  std::size_t site = 0;
  for (std::size_t k = 0; k < block[2].count; ++k) {
    for (std::size_t j = 0; j < block[1].count; ++j) {
      for (std::size_t i = 0; i < block[0].count; ++i) {
        if ((staggered && (i + j + k) % 2 == 1) || site++ * count < positions.size() * sites)
          continue;
        positions.push_back(region.from +
                            Vector{block[0].place(i), block[1].place(j), block[2].place(k)});
      }
    }
  }
  return positions;
}

std::vector<Vector> thermal_velocities(Random& random, std::size_t dimension, std::size_t count,
                                       double mean_square) {
  std::vector<Vector> velocities(count);
  if (mean_square == 0) return velocities;
  Vector total;
  for (Vector& velocity : velocities) {
    for (std::size_t axis = 0; axis < dimension; ++axis) velocity[axis] = random.normal();
    total += velocity;
  }
  double squares = 0;
  for (Vector& velocity : velocities) {
    if (count > 1) velocity -= total / static_cast<double>(count);
    squares += dot(velocity, velocity);
  }
  const double scale = std::sqrt(mean_square * static_cast<double>(dimension * count) / squares);
  for (Vector& velocity : velocities) velocity = velocity * scale;
  return velocities;
}

}  // namespace saltus::physics
