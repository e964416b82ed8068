#pragma once

#include <saltus/continuous/bodies/bodies.hpp>

namespace saltus {

bool has_bodies(const Run& run);

/// What there is to draw of a run's bodies now.
struct Snapshot {
  /// A segment from `point` to `point + direction`, or a half-space with that as its normal.
  struct Wall {
    std::array<double, 3> point, direction;
    bool is_segment;
  };

  std::size_t dimension = 0;
  std::array<double, 3> size{};  ///< Zero for open space.
  bool periodic = false;
  std::vector<std::pair<Body, BallState>> balls;  ///< Those absent too.
  std::vector<Wall> walls;                        ///< Without the box's edges.
};

/// Empty if the model has no bodies; the functions below then do nothing.
Snapshot snapshot(const Run& run);

/// Calls the observer after each collision from now on, and before its handlers.
void observe_collisions(Run& run, std::function<void(const Run&, const Hit&)> observer);

/// Gives `write` a CSV header now, and a line at each collision: `time,first,second,impulse`, then
/// where the first is and the direction of its push.
void log_collisions(Run& run, std::function<void(std::string_view)> write);

/// The balls that are present, in extended XYZ. Frames one after another make a trajectory.
std::string xyz_frame(const Run& run);

}  // namespace saltus
