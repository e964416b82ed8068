#pragma once

#include <saltus/continuous/bodies/engine/cells.hpp>
#include <saltus/continuous/bodies/engine/course.hpp>

namespace saltus::physics {

/// `first` is a sphere, and is pushed along `normal`.
struct Collision {
  Id first;
  Id second;
  double impulse;
  Vector normal;
};

enum class Role : std::uint8_t { mobile, fixed, other };

/// What a body's pending event is.
enum class Next : std::uint8_t { hit, crossing, rethink, review };

/// What only a body's own events need: one cache line.
struct alignas(64) Record {
  double hit_time = infinity;  ///< Of the first collision that it knows of.
  double later_time = 0;       ///< It knows of no other before this.
  Id partner = nobody;         ///< In that collision. Of a wall: its place in the list of walls.
  std::uint32_t partner_version = 0;
  Cell cell{};
  std::uint8_t exit_axis = 0;
  bool exit_upward = false;
  double mass = 1;
  double restitution = 1;
  Role role = Role::other;
  Next next = Next::crossing;
  bool sees_all = false;  ///< It has looked beyond its next crossing, at all its neighbours.
  bool present = false;
  bool asleep = false;
  bool watched = false;
  bool listed = false;
};
static_assert(sizeof(Record) == 64);

/// Counts events that follow each other closely.
struct Burst {
  std::uint64_t count = 0;
  double end = -infinity;

  /// Starts afresh if the last window is over.
  std::uint64_t add(double now, double window) {
    if (now > end) *this = {0, now + window};
    return ++count;
  }
};

struct Wall {
  Barrier barrier;
  Id id;
  Id shown;  ///< Differs for the periodic image of a segment.
  Travel travel;
  Burst squeeze;

  /// The round-off of a place along a segment.
  double blur() const { return 8 * epsilon * (extent(barrier.point) + barrier.length); }
};

/// What acts on a sphere that is not in free flight, and how near it is to rest.
struct Footing {
  Vector force;
  double until = infinity;
  std::array<std::uint32_t, 3> walls{};  ///< That it stands on.
  std::uint8_t wall_count = 0;
  bool carries = false;
  bool visited = false;
  Id carrier = nobody;  ///< A sphere that it lies on, and moves with.

  std::uint32_t rattles = 0;  ///< Slow collisions in a row, against curved surfaces.
  double rattles_end = 0;
  Vector anchor;  ///< Where it was at review number `reviewed`.
  std::uint32_t reviewed = 0;

  float softness = 0;  ///< The sum of 1 - restitution over a burst of head-on collisions.
  double last_head_on = 0;
  Burst jam;
  double full_radius = 0;  ///< Set once it has shrunk to ease a jam.

  std::span<const std::uint32_t> supports() const { return {walls.data(), wall_count}; }
};

/// A wall at its nearest point to a sphere. Speed and acceleration are along the normal.
struct Contact {
  Vector normal;
  double gap;
  double speed = 0;
  double acceleration = 0;
  bool flat = true;
};

/// Spheres of a row, up to its member number `end`, that end up with one speed.
struct Pool {
  std::size_t end;
  double mass, momentum;

  double speed() const { return momentum / mass; }
};

/// Two things as they touch, the first relative to the second.
struct Impact {
  Id first;
  Id second;  ///< Nobody for a wall.
  Vector normal;
  Vector velocity;
  double pressing;  ///< The acceleration that holds them together.
  double restitution;
  double radius;
  bool flat;  ///< The normal would stay as it is if they stayed in touch.
};

}  // namespace saltus::physics
