#pragma once

#include <algorithm>
#include <saltus/continuous/bodies/engine/engine.hpp>

// The small steps that all parts of the engine share. Only its own sources include this.

namespace saltus::physics {

/// After this many slow collisions in a row, a sphere counts as held by what it strikes.
inline constexpr std::uint32_t rattles_of_a_contact = 4;

/// Directions that differ by less than this angle are the same.
inline constexpr double parallel = 1e-12;

/// Slower than this, a bounce against the acceleration would be lost in the gap's round-off.
inline double resting_speed(double acceleration, double blur) {
  return std::sqrt(16 * std::max(acceleration, 0.0) * blur);
}

/// The speed of a hop one skin high.
inline double hop_speed(double acceleration, double radius) {
  return std::sqrt(2 * acceleration * skin * radius);
}

inline Push Engine::push_on(Id id) const { return pushes_.empty() ? Push{} : pushes_[id]; }

inline Course Engine::course(Id id) const {
  const Motion& motion = motions_[id];
  Course course{motion.position, motion.velocity, space_.gravity, space_.drag, motion.time};
  if (motion.is_free()) return course;
  course.force = footings_[id].force;
  course.pushes[0] = push_on(id);
  return course;
}

inline Course Engine::course_now(Id id) const {
  Course now = course(id);
  now.advance(now_ - now.time);
  now.time = now_;
  return now;
}

inline State Engine::state_now(Id id) const {
  const Motion& motion = motions_[id];
  if (!motion.is_free()) return course_now(id).state();
  const double age = now_ - motion.time;
  if (!medium_.has_gravity) return {motion.position + motion.velocity * age, motion.velocity, {}};
  const Vector& gravity = space_.gravity;
  return {motion.position + (motion.velocity + gravity * (age / 2)) * age,
          motion.velocity + gravity * age, gravity};
}

inline Noise Engine::noise_of(Id id, const State& state) const {
  // A hop must also last a few steps of the clock.
  const double tick = 8 * epsilon * now_;
  return {sizes(state.position) * (8 * epsilon),
          8 * epsilon * radius(id) + extent(state.acceleration) * tick * tick,
          16 * epsilon * extent(state.velocity) + 0x1p-66 * top_speed_};
}

inline Contact Engine::contact(const Wall& wall, const Vector& position, double radius) const {
  const auto& [point, direction, length, restitution, moving] = wall.barrier;
  if (!wall.barrier.is_segment()) {
    const auto [offset, speed, acceleration] = wall.travel.at(now_);
    return {direction, dot(position, direction) - offset - radius, speed, acceleration};
  }
  const Vector from_start = position - point;
  const double along = dot(from_start, direction);
  const double blur = wall.blur();
  const bool flat = along >= -blur && along <= length + blur;
  const Vector side{-direction[1], direction[0]};
  const double height = dot(from_start, side);
  if (flat) return {height < 0 ? -side : side, std::abs(height) - radius};
  const Vector offset = Rod{direction, length}.offset(from_start);
  const double distance = physics::length(offset);
  return {.normal = offset / distance, .gap = distance - radius, .flat = false};
}

/// Lasts until the next gathering or prediction.
inline std::span<const Id> Engine::neighbours(Id id) {
  const Id* end = grid_.gather(bodies_[id].cell, radius(id), candidates_.data());
  candidates_seen_ += end - candidates_.data();
  return {candidates_.data(), end};
}

inline Vector Engine::wrapped(Vector position) const {
  for (std::size_t axis = 0; space_.periodic && axis < space_.dimension; ++axis) {
    position[axis] -= space_.size[axis] * std::floor(position[axis] / space_.size[axis]);
  }
  return position;
}

/// Starts a new course from here and now, with no support. `launch` must follow.
inline void Engine::redirect(Id id, const Vector& position, const Vector& velocity) {
  if (tracks_pressure_) [[unlikely]] {
    pressure_integral_ += 2 * kinetic_integral(id, now_);
  }
  Motion& motion = motions_[id];
  motion = {position, now_, velocity, motion.signed_radius};
  if (motion.is_free()) return;
  Footing& footing = footings_[id];
  footing.force = moves(id) ? space_.gravity : Vector{};
  if (!pushes_.empty()) pushes_[id] = {};
  footing.until = infinity;
  footing.wall_count = 0;
}

inline void Engine::list_as_changed(Id id) {
  ++changes_;
  last_change_ = now_;
  if (bodies_[id].watched && !std::exchange(bodies_[id].listed, true)) changed_.push_back(id);
}

/// Voids the predictions that others have made against it.
inline void Engine::announce(Id id) {
  ++versions_[id];
  list_as_changed(id);
}

inline void Engine::launch(Id id) {
  if (!motions_[id].is_free()) choose_forces(id);
  announce(id);
  if (!sliced_) predict(id);
}

[[gnu::always_inline]] inline void Engine::prefetch(Id id) const {
  __builtin_prefetch(&bodies_[id]);
  __builtin_prefetch(&motions_[id]);
}

inline void Engine::relocate(Id id, const Cell& cell) {
  grid_.erase(id, bodies_[id].cell, radius(id));
  grid_.insert(id, bodies_[id].cell = cell, radius(id));
}

}  // namespace saltus::physics
