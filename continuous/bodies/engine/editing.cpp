#include <fmt/core.h>

#include <saltus/continuous/bodies/engine/motion.hpp>

// What actions and moving walls do to the spheres between their own events.

namespace saltus::physics {

// Events that share the instant may lie a rounding error earlier. None is passed.
void Engine::catch_up(const Time& time) {
  now_ = sliced_ ? time - epoch_ : std::clamp(time - epoch_, now_, queue_.first_time());
}

void Engine::place(const Time& time, Id id, const Vector& position, const Vector& velocity,
                   bool present) {
  catch_up(time);
  wake_around(id);
  Record& body = bodies_[id];
  redirect(id, wrapped(position), velocity);
  if (body.present) grid_.erase(id, body.cell, radius(id));
  body.present = false;
  if (!footings_.empty()) {
    motions_[id].set_free(false);
    choose_forces(id);
    release_riders();  // while its old cell still leads to them
  }
  body.present = present;
  top_speed_ = std::max(top_speed_, extent(velocity));
  if (!present) {
    queue_.set(id, infinity, 0);
    announce(id);
    return drop_void_hits();
  }
  body.cell = grid_.cell_of(motions_[id].position);
  grid_.insert(id, body.cell, radius(id));
  if (!footings_.empty()) motions_[id].set_free(false);
  launch(id);
  refit_grid();
  drop_void_hits();
}

void Engine::require_clear(Id id) {
  if (!is_present(id)) return;
  const Vector position = state_now(id).position;
  for (const Id other : neighbours(id)) {
    if (other == id || (!moves(id) && !moves(other))) continue;
    const double distance = length(nearest_image(position - state_now(other).position, medium_));
    require_gap(id, other, distance - radius(id) - radius(other), 4 * epsilon * extent(position));
  }
  require_clear_of_walls(id);
}

void Engine::require_clear_of_walls(Id id) const {
  if (walls_.empty() || !moves(id)) return;
  const Vector position = state_now(id).position;
  for (const Wall& wall : walls_) {
    require_gap(id, wall.id, contact(wall, position, radius(id)).gap,
                4 * epsilon * extent(position));
  }
}

void Engine::require_gap(Id id, Id other, double gap, double blur) const {
  const double smaller = is_sphere(other) ? std::min(radius(id), radius(other)) : radius(id);
  if (!(gap < -allowed_overlap * smaller - blur)) return;
  const bool is_edge = other >= declared_ && name(other) == "edge";
  throw SceneError(is_edge
                       ? fmt::format("'{}' reaches {:.3g} out of the box", name(id), -gap)
                       : fmt::format("'{}' and '{}' overlap by {:.3g}", name(std::min(id, other)),
                                     name(std::max(id, other)), -gap),
                   is_sphere(other) ? std::max(id, other) : id);
}

void Engine::move_wall(const Time& time, Id id, Polynomial offset, double duration) {
  catch_up(time);
  const std::uint32_t slot = bodies_[id].partner;
  Wall& wall = walls_[slot];
  Travel next{.count = offset.size(), .start = now_, .end = now_ + duration};
  std::copy(offset.begin(), offset.end(), next.terms.begin());
  for (std::size_t k = offset.size() - 1; k > 0; --k) {
    const double higher = next.top_speed > 0 ? next.top_speed * duration : 0;
    next.top_speed = higher + static_cast<double>(k) * std::abs(offset[k]);
  }
  if (sliced_) {
    wall.travel = next;
    return;
  }

  const double jump = offset[0] - wall.travel.at(now_)[0];
  riders_.clear();
  for (Id other = 0; other < size(); ++other) {
    if (is_asleep(other) && (jump != 0 || offset.size() > 1) &&
        is_near(wall, motions_[other].position, radius(other))) {
      wake(other);
    }
  }
  for (Id other = 0; other < size(); ++other) {
    if (!moves(other) || motions_[other].is_free()) continue;
    if (push_on(other).travel != &wall.travel) continue;
    // A rider goes along with the small error at which two pieces meet.
    const double followed = std::abs(jump) < allowed_overlap * radius(other) ? jump : 0;
    const State state = state_now(other);
    redirect(other, state.position + push_on(other).direction * followed, state.velocity);
    if (footings_[other].carrier == nobody) riders_.push_back(other);
  }
  wall.travel = next;
  ++versions_[id];
  for (const Id rider : riders_) launch(rider);
  release_riders();
  for (Id other = 0; other < size(); ++other) {
    if (!moves(other)) continue;
    if (jump > allowed_overlap * radius(other)) require_clear(other);
    const double booked = queue_.time_of(other);
    Record& body = bodies_[other];
    if (body.partner == id && body.partner_version != versions_[id]) {
      predict(other);
      continue;
    }
    look_at_walls(other, {&wall, 1}, booked - now_);
    if (body.hit_time <= booked && body.partner == id) book_first(other, infinity, Next::hit);
  }
  drop_void_hits();
}

}  // namespace saltus::physics
