#pragma once

#include <array>
#include <saltus/continuous/bodies/engine/vector.hpp>
#include <saltus/core/curves/roots.hpp>

namespace saltus::physics {

/// One piece of a wall's motion: how far it stands along its normal, as a polynomial in the time
/// since `start`.
struct Travel {
  Row<double> terms{};
  std::size_t count = 1;
  double start = 0;
  double end = infinity;
  double top_speed = 0;  ///< A bound over the piece.

  /// The value and its first two derivatives.
  std::array<double, 3> at(double time) const;
};

/// The part of a motion that a moving wall dictates.
struct Push {
  Vector direction;
  const Travel* travel = nullptr;
};

/// Position, velocity and acceleration at one instant.
struct State {
  Vector position;
  Vector velocity;
  Vector acceleration;
};

/// How a point moves from `time` on: under a constant force and linear drag, plus pushes.
struct Course {
  Vector position;
  Vector velocity;  ///< Without the pushes.
  Vector force;     ///< For each unit of mass, and without the drag.
  double drag = 0;
  double time = 0;
  std::array<Push, 2> pushes{};  ///< The second is in use only with the first.

  bool is_pushed() const { return pushes[0].travel != nullptr; }

  void advance(double span) {
    if (drag > 0 || is_pushed()) return advance_curved(span);
    position += (velocity + force * (span / 2)) * span;
    velocity += force * span;
    time += span;
  }

  State state() const;

  /// A bound on the distance that it covers in `span`. It may be not a number if that is infinite.
  double range(double span) const;

  /// Takes away the other's motion. Each has at most one push.
  void subtract(const Course& other);

  /// The Taylor series of the motion along a direction, and how many terms it has.
  /// Under drag it holds for a span of 1 / drag.
  std::size_t expand(const Vector& direction, Row<double>& terms) const;

  /// Likewise for the kinetic energy of a unit mass.
  std::size_t expand_energy(Row<double>& terms) const;
  double energy_integral(double span) const;

 private:
  void advance_curved(double span);
};

/// How far a unit velocity and a unit force carry a point in `span`, against the drag.
struct Glide {
  Glide(double drag, double span);

  double by_velocity;
  double by_force;
  double decay;  ///< The share of the velocity that is left.
};

}  // namespace saltus::physics
