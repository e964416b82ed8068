#include <saltus/continuous/bodies/engine/motion.hpp>

// Time slicing: what passes through something within one tick is never seen.

namespace saltus::physics {

std::span<const Collision> Engine::tick(const Time& time) {
  now_ = time - epoch_;
  collisions_.clear();
  for (Id id = 0; id < size(); ++id) {
    if (moves(id)) drift(id);
  }
  refit_grid();
  for (Id id = 0; id < size(); ++id) {
    if (!is_present(id)) continue;
    const auto around = neighbours(id);
    const auto is_later = [&](Id other) { return other > id; };
    nearby_.clear();
    std::copy_if(around.begin(), around.end(), std::back_inserter(nearby_), is_later);
    std::sort(nearby_.begin(), nearby_.end());
    for (const Id other : nearby_) separate(id, other);
    for (const Wall& wall : walls_) separate(id, wall);
  }
  return collisions_;
}

bool Engine::has_future() {
  // A guard needs one more tick to see where a sphere that has just been hit is going.
  const auto is_watched = [this](Id id) { return is_sphere(id) && bodies_[id].watched; };
  for (const Collision& collision : collisions_) {
    if (is_watched(collision.first) || is_watched(collision.second)) return true;
  }
  for (Id id = 0; id < size(); ++id) {
    if (!moves(id)) continue;
    predict(id);
    if (queue_.time_of(id) < infinity) return true;
  }
  return false;
}

void Engine::drift(Id id) {
  State state = state_now(id);
  if (space_.friction > 0 && footings_[id].until <= now_) {
    Course stopping = course(id);
    stopping.advance(footings_[id].until - stopping.time);
    state = {stopping.position};
  }
  redirect(id, wrapped(state.position), state.velocity);
  launch(id);
  if (const Cell cell = grid_.cell_of(motions_[id].position); cell != bodies_[id].cell) {
    relocate(id, cell);
  }
}

void Engine::separate(Id id, Id other) {
  State a = state_now(id);
  State b = state_now(other);
  const Vector offset = nearest_image(a.position - b.position, medium_);
  const double reach = radius(id) + radius(other);
  if (dot(offset, offset) > reach * reach || (!moves(id) && !moves(other))) return;
  const double distance = length(offset);
  const Vector normal = distance > 0 ? offset / distance : Vector{1};
  const double reduced = reduced_mass(id, other);
  a.position += normal * ((reach - distance) * reduced / mass(id));
  b.position -= normal * ((reach - distance) * reduced / mass(other));
  const double approach = std::max(dot(b.velocity - a.velocity, normal), 0.0);
  const double change =
      (1 + std::min(bodies_[id].restitution, bodies_[other].restitution)) * approach;
  push_apart(id, other, a, b, normal * change);
  if (approach > 0) report(id, other, reduced * change, normal);
}

void Engine::separate(Id id, const Wall& wall) {
  if (!moves(id)) return;
  const Motion& motion = motions_[id];
  const Contact touch = contact(wall, motion.position, radius(id));
  if (!(touch.gap <= 0 && std::isfinite(extent(touch.normal)))) return;
  const double approach = std::max(touch.speed - dot(motion.velocity, touch.normal), 0.0);
  // Lifting it out would add energy, and keep it bouncing, if it kept what it gained inside.
  const double pull = std::max(-dot(space_.gravity, touch.normal), 0.0);
  const double impact = std::sqrt(std::max(approach * approach + 2 * pull * touch.gap, 0.0));
  const bool bounces = 2 * impact > approach - impact;  // Or that bounce would be over by now.
  const double rebound =
      bounces ? std::min(bodies_[id].restitution, wall.barrier.restitution) * impact : 0;
  const double change = approach + rebound;
  if (pull > 0 && rebound == 0) motions_[id].set_free(false);
  redirect(id, motion.position - touch.normal * touch.gap, motion.velocity + touch.normal * change);
  launch(id);
  if (bounces) report(id, wall.shown, mass(id) * change, touch.normal);
}

}  // namespace saltus::physics
