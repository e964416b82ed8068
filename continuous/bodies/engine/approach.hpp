#pragma once

#include <saltus/continuous/bodies/engine/course.hpp>

// A collision is due at the earliest time when the gap is at most zero and shrinking (Bannerman,
// Strobl, Formella and Pöschel, arXiv 1211.6718). Each function here gives the span until then,
// or infinity. It need not look beyond `limit`.

namespace saltus::physics {

/// What round-off leaves of a body's gaps and speeds.
struct Noise {
  Vector place;       ///< Of its position, by axis.
  double length = 0;  ///< Of any gap.
  double speed = 0;

  double along(const Vector& normal) const { return length + dot(place, sizes(normal)); }
};

/// The first time at which gap + speed t + acceleration t^2 / 2 falls through zero; `gap` >= 0.
inline double time_to_fall(double gap, double speed, double acceleration) {
  const double square = speed * speed - 2 * acceleration * gap;
  if (speed < 0) return square > 0 ? 2 * gap / (std::sqrt(square) - speed) : infinity;
  return acceleration < 0 ? (speed + std::sqrt(square)) / -acceleration : infinity;
}

/// Until the course, now `gap` away from a plane, meets it.
double time_to_plane(const Course& course, const Vector& normal, double gap, const Noise& noise,
                     double limit);

/// A segment from the origin; with no length, a point.
struct Rod {
  Vector direction;
  double length = 0;

  /// Whether its nearest point is not an end.
  bool is_beside(const Vector& position) const {
    const double along = dot(position, direction);
    return along > 0 && along < length;
  }

  /// From its nearest point to `position`.
  Vector offset(const Vector& position) const {
    const double along = dot(position, direction);
    if (along <= 0) return position;
    if (along >= length) return position - direction * length;
    const Vector normal{-direction[1], direction[0]};
    return normal * dot(position, normal);
  }
};

/// Until the course comes within `reach` of the rod.
double time_to_rod(Course course, const Rod& rod, double reach, const Noise& noise, double limit);

}  // namespace saltus::physics
