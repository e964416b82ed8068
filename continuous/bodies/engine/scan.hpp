#pragma once

#include <saltus/continuous/bodies/engine/scene.hpp>
#include <span>

namespace saltus::physics {

/// All that a neighbour needs to know of a sphere in free flight: one cache line.
struct alignas(64) Motion {
  Vector position;
  double time = 0;
  Vector velocity;
  double signed_radius = 0;  ///< Negative unless gravity alone acts on it.

  double radius() const { return std::abs(signed_radius); }
  bool is_free() const { return signed_radius > 0; }
  void set_free(bool free) { signed_radius = free ? radius() : -radius(); }
};

/// The space as the scan needs it. Without periodic edges, `period` and `frequency` are zero.
struct Medium {
  Vector period;
  Vector frequency;
  Vector gravity;
  bool has_gravity = false;
};

/// Adding and taking away this rounds to a whole number, in plain and SIMD code alike.
inline constexpr double rounder = 0x1.8p52;

/// The shortest of an offset's periodic images.
inline Vector nearest_image(Vector offset, const Medium& medium) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    offset[axis] -=
        medium.period[axis] * (offset[axis] * medium.frequency[axis] + rounder - rounder);
  }
  return offset;
}

/// The sphere that looks for its next collision, as it is now.
struct Seeker {
  Motion motion;
  double blur;     ///< A gap up to this is a contact.
  double slowest;  ///< An approach up to this is round-off.
  bool wraps;      ///< A candidate may lie across a periodic edge.
  bool is_close;   ///< All candidates are within a few diameters.
};

struct Sighting {
  double span;
  double runner_up;  ///< The span until the first collision with any other candidate.
  Id id;
  bool skipped;  ///< Some candidates were not in free flight.
};

inline constexpr std::size_t scan_width = 4;

/// The seeker's first collision with a candidate in free flight; of equals, the lowest. The list
/// is padded to a multiple of `scan_width` with the seeker's own id.
Sighting scan(const Seeker& seeker, std::span<const Id> candidates, const Motion* motions,
              const Medium& medium);

}  // namespace saltus::physics
