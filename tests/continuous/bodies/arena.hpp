#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <saltus/continuous/bodies/bodies.hpp>
#include <saltus/continuous/bodies/output.hpp>
#include <saltus/core/simulation.hpp>

namespace saltus {

inline constexpr double earth = 9.81;

/// A model with a world.
struct Arena {
  explicit Arena(WorldOptions options = {}) : world(model, std::move(options)) {}

  Body floor(const Amount& height = 0) {
    return world.wall("floor", {.point = {0, height}, .normal = {0, 1}});
  }

  Model model;
  World world;
  Variable hits = world.hits();
  Variable kinetic = world.kinetic();
};

struct TimedHit {
  double time;
  std::uint32_t low, high;
  double impulse;

  bool operator==(const TimedHit&) const = default;
};

/// A run that keeps its collisions.
struct Play {
  explicit Play(const Arena& arena, Options options = {}) : run(arena.model, std::move(options)) {
    observe_collisions(run, [this](const Run& seen, const Hit& hit) {
      const auto [low, high] = std::minmax(hit.first.id, hit.second.id);
      log.push_back({seen.now(), low, high, hit.impulse});
    });
  }

  Simulation run;
  std::vector<TimedHit> log;
};

/// The deepest that any ball is in another or in the box's edge, in radii.
inline double worst_overlap(const Run& run) {
  const Snapshot now = snapshot(run);
  double worst = -infinity;
  for (auto first = now.balls.begin(); first != now.balls.end(); ++first) {
    const BallState& a = first->second;
    const double* here = a.position.data();
    const double* size = now.size.data();
    for (std::size_t axis = 0; a.present && !now.periodic && axis < 3 && size[axis] > 0; ++axis) {
      worst = std::max(worst, 1 - std::min(here[axis], size[axis] - here[axis]) / a.radius);
    }
    for (auto second = now.balls.begin(); a.present && second != first; ++second) {
      const BallState& b = second->second;
      const double* there = b.position.data();
      double square = 0;
      for (std::size_t axis = 0; axis < now.dimension; ++axis) {
        const double offset = here[axis] - there[axis];
        square += std::pow(now.periodic ? std::remainder(offset, size[axis]) : offset, 2);
      }
      if (b.present)
        worst = std::max(worst,
                         (a.radius + b.radius - std::sqrt(square)) / std::min(a.radius, b.radius));
    }
  }
  return worst;
}

/// Kinetic and potential, with gravity down the y axis.
inline double energy(const Run& run, double gravity) {
  double total = 0;
  for (const auto& [body, ball] : snapshot(run).balls) {
    const auto [x, y, z] = ball.velocity;
    if (ball.present && !ball.fixed)
      total += ball.mass * ((x * x + y * y + z * z) / 2 + gravity * ball.position[1]);
  }
  return total;
}

template <class Error = ModelError, class Call>
std::string complaint_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no complaint";
}

}  // namespace saltus
