#pragma once

#include <array>
#include <optional>
#include <saltus/continuous/bodies/engine/vector.hpp>
#include <span>

namespace saltus::physics {

/// Something that a body touches: its acceleration along `normal` must be at least `least`.
struct Constraint {
  Vector normal;
  double least = 0;
};

/// The constraints that bear a body's load: up to three, with independent normals.
struct Basis {
  std::size_t count = 0;
  std::array<std::size_t, 3> members{};
  std::array<Vector, 3> normals{};
  std::array<Vector, 3> duals{};  ///< Each moves by 1 along its own normal, by 0 along the others.

  /// What the constraints leave of a velocity or force; exactly zero if that is only round-off.
  Vector free_part(const Vector& whole) const;
};

/// Which constraints push on a body under this force; nothing if they leave it no room.
std::optional<Basis> bearing(std::span<const Constraint> constraints, const Vector& force);

}  // namespace saltus::physics
