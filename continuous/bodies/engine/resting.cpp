#include <saltus/continuous/bodies/engine/motion.hpp>

// Exact rest: on flat walls, and on spheres that lie in line with the force.

namespace saltus::physics {
namespace {

/// A moving wall lets go once it would have to pull with this share of the forces. Were it zero,
/// round-off could have the sphere land again at the same instant.
constexpr double least_pull = 1e-9;

double time_to_stop(double speed, const Space& space) {
  const double unhindered = speed / space.friction;
  return space.drag == 0 ? unhindered : std::log1p(space.drag * unhindered) / space.drag;
}

}  // namespace

/// Works out what acts on a sphere that has just been redirected.
void Engine::choose_forces(Id id) {
  Motion& motion = motions_[id];
  Footing& footing = footings_[id];
  if (std::exchange(footing.carries, false)) carriers_.push_back(id);
  footing.force = moves(id) && !is_asleep(id) ? space_.gravity : Vector{};
  if (!moves(id) || is_asleep(id)) {
    footing.carrier = nobody;
  } else {
    if (const double speed = length(motion.velocity); space_.friction > 0 && speed > 0) {
      footing.force = motion.velocity / speed * -space_.friction;
      // A shade early, so that no condition on the speed sees it touch zero and turn round.
      footing.until = std::max((now_ + time_to_stop(speed, space_)) * (1 - 32 * epsilon), now_);
    }
    if (pressing_) {
      const Basis basis = space_.friction == 0 ? stand_on_walls(id) : Basis{};
      if (footing.carrier != nobody && !mount(id)) footing.carrier = nobody;
      if (basis.count > 0) {
        footing.until =
            std::max(now_ + time_to_lose_footing(id, basis), std::nextafter(now_, infinity));
      }
    }
  }
  motion.set_free(footing.force == space_.gravity && push_on(id).travel == nullptr &&
                  footing.wall_count == 0 && footing.carrier == nobody && !is_asleep(id) &&
                  space_.drag == 0 && space_.friction == 0);
}

Basis Engine::stand_on_walls(Id id) {
  Motion& motion = motions_[id];
  const Noise noise = noise_of(id, {motion.position, motion.velocity, space_.gravity});
  constraints_.clear();
  touched_walls_.clear();
  bool moving = false;
  for (std::uint32_t slot = 0; slot < walls_.size(); ++slot) {
    const Wall& wall = walls_[slot];
    const Contact touch = contact(wall, motion.position, radius(id));
    const double blur = noise.along(touch.normal) + (wall.barrier.is_segment() ? wall.blur() : 0);
    if (!touch.flat || touch.gap > 2 * blur) continue;
    const double least = touch.acceleration + space_.drag * touch.speed;
    const double slowest = resting_speed(extent(space_.gravity) + std::abs(least), blur);
    if (std::abs(dot(motion.velocity, touch.normal) - touch.speed) > slowest + noise.speed)
      continue;
    if (wall.barrier.moves && (sliced_ || std::exchange(moving, true))) continue;
    constraints_.push_back({touch.normal, least});
    touched_walls_.push_back(slot);
  }
  const Basis basis = bearing(constraints_, space_.gravity).value_or(Basis{});
  if (basis.count == 0) return basis;

  Footing& footing = footings_[id];
  Vector correction;
  for (std::size_t k = 0; k < basis.count; ++k) {
    const Wall& wall = walls_[footing.walls[k] = touched_walls_[basis.members[k]]];
    correction -= basis.duals[k] * contact(wall, motion.position, radius(id)).gap;
    if (wall.barrier.moves) pushes_[id] = {basis.duals[k], &wall.travel};
  }
  if (extent(correction) < skin * radius(id)) motion.position += correction;
  footing.wall_count = static_cast<std::uint8_t>(basis.count);
  footing.force = basis.free_part(space_.gravity);
  motion.velocity = basis.free_part(motion.velocity);
  return basis;
}

/// Has the sphere move as its carrier does, if it lies still on that and is pressed straight in.
bool Engine::mount(Id id) {
  Footing& footing = footings_[id];
  const Id carrier = footing.carrier;
  if (!is_present(carrier) || push_on(id).travel != nullptr) return false;
  const Course borne = course_now(carrier);
  const State below = borne.state();
  const State own = state_now(id);
  const Vector offset = nearest_image(own.position - below.position, medium_);
  const Vector normal = offset / length(offset);
  const double gap = length(offset) - radius(id) - radius(carrier);
  const Vector load = own.acceleration - below.acceleration;
  const double pressing = -dot(load, normal);
  const Noise noise = noise_of(id, own);
  const double slowest = resting_speed(pressing, noise.along(normal)) + noise.speed;
  if (pressing <= 0 || extent(across(load, normal)) > parallel * extent(load) ||
      gap > allowed_overlap * radius(id) + noise.along(normal) ||
      extent(own.velocity - below.velocity) > slowest || !bears(carrier, -normal)) {
    return false;
  }
  motions_[id].position -= normal * gap;
  motions_[id].velocity = borne.velocity;
  footing.force = borne.force;
  if (borne.is_pushed()) pushes_[id] = borne.pushes[0];
  footings_[carrier].carries = true;
  return true;
}

/// Whether a push in this direction would leave the sphere's course as it is.
bool Engine::bears(Id id, const Vector& direction) const {
  if (bodies_[id].role == Role::fixed) return true;
  if (motions_[id].is_free()) return false;
  const Footing& footing = footings_[id];
  if (extent(across(push_on(id).direction, direction)) > parallel) return false;
  const Vector position = state_now(id).position;
  std::array<Constraint, 4> held;
  std::size_t count = 0;
  for (const std::uint32_t slot : footing.supports()) {
    held[count++] = {contact(walls_[slot], position, radius(id)).normal};
  }
  if (footing.carrier != nobody) {
    const Vector offset = nearest_image(position - state_now(footing.carrier).position, medium_);
    held[count++] = {offset / length(offset)};
  }
  const std::optional<Basis> basis = bearing({held.data(), count}, direction);
  return basis && extent(basis->free_part(direction)) <= parallel;
}

/// Until it slides off the end of a segment, or a wall would have to pull.
double Engine::time_to_lose_footing(Id id, const Basis& basis) const {
  const Course own = course_now(id);
  const Footing& footing = footings_[id];
  double first = infinity;
  for (const std::uint32_t slot : footing.supports()) {
    const Barrier& barrier = walls_[slot].barrier;
    if (!barrier.is_segment()) continue;
    const double along = dot(own.position - barrier.point, barrier.direction);
    const double beyond = 2 * walls_[slot].blur();
    first = std::min(
        {first, time_to_plane(own, barrier.direction, along + beyond, {}, first),
         time_to_plane(own, -barrier.direction, barrier.length + beyond - along, {}, first)});
  }
  if (!own.is_pushed() || footing.carrier != nobody) return first;

  // The load on a wall is the acceleration plus the drag less gravity, along the wall's dual.
  const Course dictated{.time = now_, .pushes = own.pushes};
  for (std::size_t k = 0; k < basis.count; ++k) {
    Row<double> terms;
    const std::size_t count = std::max<std::size_t>(dictated.expand(basis.duals[k], terms), 2) - 1;
    for (std::size_t j = 0; j < count; ++j) terms[j] = terms[j + 1] * static_cast<double>(j + 1);
    for (std::size_t j = 0; j < count; ++j) {
      const double next = j + 1 < count ? terms[j + 1] : 0;
      terms[j] = next * static_cast<double>(j + 1) + space_.drag * terms[j];
    }
    const double weight = dot(space_.gravity, basis.duals[k]);
    const double pull = least_pull * (std::abs(terms[0]) + std::abs(weight));
    terms[0] = std::max(terms[0] - weight, 0.0) + pull;
    const double limit = std::min(first, own.pushes[0].travel->end - now_);
    if (limit > 0) first = std::min(first, first_root(trimmed({terms.data(), count}), limit));
  }
  return first;
}

/// Friction has stopped it, or it has lost a support.
void Engine::rethink(Id id) {
  const State state = state_now(id);
  redirect(id, state.position, space_.friction > 0 ? Vector{} : state.velocity);
  launch(id);
}

void Engine::release_riders() {
  while (!carriers_.empty()) {
    const Id carrier = carriers_.back();
    carriers_.pop_back();
    const auto around = neighbours(carrier);
    nearby_.assign(around.begin(), around.end());
    for (const Id id : nearby_) {
      if (footings_[id].carrier != carrier) continue;
      const State state = state_now(id);
      redirect(id, state.position, state.velocity);
      launch(id);
    }
  }
}

}  // namespace saltus::physics
