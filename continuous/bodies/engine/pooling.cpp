#include <saltus/continuous/bodies/engine/motion.hpp>

// Soft spheres that touch in a row share out their speeds only as fast as heat spreads along a rod.
// Once that is plainly under way, the row goes straight to the limit.

namespace saltus::physics {
namespace {

/// A burst that ends by itself takes far less than this, as a sum of 1 - restitution.
constexpr float softness_of_a_collapse = 64;

}  // namespace

/// Counts a head-on collision. True if they have come for long with no room between them.
bool Engine::is_collapsing(const Impact& impact) {
  Footing& footing = footings_[moves(impact.first) ? impact.first : impact.second];
  const double approach = -dot(impact.velocity, impact.normal);
  const double closed = (now_ - std::exchange(footing.last_head_on, now_)) * approach;
  if (closed > allowed_overlap * impact.radius) footing.softness = 0;
  footing.softness += static_cast<float>(1 - impact.restitution);
  if (footing.softness < softness_of_a_collapse) return false;
  footing.softness = 0;
  return true;
}

/// What the sphere touches straight ahead, or nobody.
Id Engine::next_in_row(Id id, const Vector& direction) {
  const State state = state_now(id);
  const double slack = allowed_overlap * radius(id) + noise_of(id, state).along(direction);
  for (const Wall& wall : walls_) {
    const Contact touch = contact(wall, state.position, radius(id));
    if (touch.gap <= slack && extent(touch.normal + direction) <= parallel) return wall.id;
  }
  for (const Id other : neighbours(id)) {
    const Vector offset = nearest_image(state_now(other).position - state.position, medium_);
    const Vector error = offset - direction * (radius(id) + radius(other));
    if (extent(error) <= slack && !is_asleep(other)) return other;
  }
  return nobody;
}

/// Lists the mobile spheres of its row along the direction, and gives what the two ends lean on.
std::array<Id, 2> Engine::find_row(Id id, const Vector& direction) {
  std::array<Id, 2> stops{nobody, nobody};
  island_.assign(1, id);
  for (std::size_t side = 0; side < 2; ++side) {
    std::reverse(island_.begin(), island_.end());
    for (;;) {
      const Id next = next_in_row(island_.back(), side == 0 ? -direction : direction);
      if (next == nobody || next == island_.front()) break;
      if (!moves(next)) {
        stops[side] = next;
        break;
      }
      island_.push_back(next);
    }
  }
  return stops;
}

/// Merges neighbours until none is faster than the one ahead. False if the row is being crushed.
bool Engine::pool_row(Id id, const Vector& direction) {
  const auto [behind, ahead] = find_row(id, direction);
  const auto speed_of_stop = [&](Id stop, double without) {
    if (stop == nobody || is_sphere(stop)) return stop == nobody ? without : 0;
    const Wall& wall = walls_[bodies_[stop].partner];
    return wall.travel.at(now_)[1] * dot(wall.barrier.direction, direction);
  };
  const double lowest = speed_of_stop(behind, -infinity);
  const double highest = speed_of_stop(ahead, infinity);
  if (lowest > highest) return false;

  pools_.clear();
  for (std::size_t k = 0; k < island_.size(); ++k) {
    const Id member = island_[k];
    Pool pool{k + 1, mass(member), mass(member) * dot(state_now(member).velocity, direction)};
    for (; !pools_.empty() && pools_.back().speed() >= pool.speed(); pools_.pop_back()) {
      pool.mass += pools_.back().mass;
      pool.momentum += pools_.back().momentum;
    }
    pools_.push_back(pool);
  }
  double push = 0;  // What each takes from the one behind it.
  for (const Pool& pool : pools_) push += std::max(pool.mass * lowest - pool.momentum, 0.0);
  const auto shown = [&](Id body) {
    return is_sphere(body) ? body : walls_[bodies_[body].partner].shown;
  };
  if (push > 0) report(island_.front(), shown(behind), push, direction);
  std::size_t k = 0;
  for (const Pool& pool : pools_) {
    const double speed = std::clamp(pool.speed(), lowest, highest);
    for (; k < pool.end; ++k) {
      const Id member = island_[k];
      const State state = state_now(member);
      push += mass(member) * (dot(state.velocity, direction) - speed);
      redirect(member, state.position, across(state.velocity, direction) + direction * speed);
      footings_[member].softness = 0;
      const Id next = k + 1 < island_.size() ? island_[k + 1] : ahead;
      const bool passes_on = k + 1 < pool.end || speed != pool.speed();
      if (passes_on && next != nobody && push > 0) report(member, shown(next), push, -direction);
    }
  }
  for (const Id member : island_) launch(member);
  return true;
}

}  // namespace saltus::physics
