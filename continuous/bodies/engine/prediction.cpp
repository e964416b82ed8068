#include <saltus/continuous/bodies/engine/motion.hpp>

namespace saltus::physics {
namespace {

/// Past this many events in one instant, collisions take turns. Always serving the lowest pair
/// first takes exponentially long to calm a row of soft spheres.
constexpr std::uint64_t events_in_declared_order = 1000;

constexpr int distance_bits = 16;
constexpr std::uint64_t after_all_pairs = std::uint64_t{1} << 39;

/// Orders pairs by their first member, then by their second.
std::uint64_t rank_of(Id id, Id other) {
  const Id low = other < id ? other : id;
  const Id distance = std::min(id + other - 2 * low, (Id{1} << distance_bits) - 1);
  return std::uint64_t{low} << distance_bits | distance;
}

inline double time_to_leave_straight(Record& body, const Grid& grid, const State& state) {
  // Spans are not negative, so the least is found on their bits, with the way out in the last
  // three.
  constexpr std::uint64_t way_bits = 7;
  std::uint64_t first = std::bit_cast<std::uint64_t>(infinity);
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double speed = state.velocity[axis];
    const std::int32_t upward = std::signbit(speed) ? 0 : 1;
    const double ahead = grid.face(axis, body.cell[axis] + upward) - state.position[axis];
    const double span = std::max(ahead * std::copysign(1.0, speed), 1e-200) / std::abs(speed);
    first = std::min(first, (std::bit_cast<std::uint64_t>(span) & ~way_bits) | (2 * axis + upward));
  }
  body.exit_axis = static_cast<std::uint8_t>(first % 8 / 2);
  body.exit_upward = first % 2 == 1;
  return std::bit_cast<double>(first & ~way_bits);
}

}  // namespace

void Engine::predict(Id id) {
  Record& body = bodies_[id];
  body.hit_time = body.later_time = infinity;
  body.partner = nobody;
  look(id, grid_.gather(body.cell, radius(id), candidates_.data()));
}

// Whoever has changed course since it looked has looked at it in turn. So it need not look at all
// again until the runner-up is due, and most are struck before that.
void Engine::replace_void_hit(Id id) {
  Record& body = bodies_[id];
  const double soon = body.later_time * (1 - 4 * epsilon);  // Ahead of any that ties with it.
  if (!body.sees_all || soon <= body.hit_time || !walls_.empty()) return predict(id);
  body.hit_time = body.later_time = soon;
  body.partner = id;
  body.partner_version = versions_[id] - 1;
  book_first(id, now_ + time_to_leave(id, state_now(id)), Next::crossing);
}

void Engine::cross(Id id) {
  Record& body = bodies_[id];
  const std::size_t axis = body.exit_axis;
  const std::int32_t count = grid_.count(axis);
  Cell cell = body.cell;
  cell[axis] += body.exit_upward ? 1 : -1;
  if (cell[axis] < 0 || cell[axis] == count) [[unlikely]] {
    cell[axis] = body.exit_upward ? 0 : count - 1;
    relocate(id, cell);
    State state = state_now(id);
    state.position[axis] += body.exit_upward ? -space_.size[axis] : space_.size[axis];
    redirect(id, state.position, state.velocity);
    require_clear_of_walls(id);
    return launch(id);
  }
  relocate(id, cell);
  if (!body.sees_all) return predict(id);
  look(id, grid_.gather_ahead(cell, axis, body.exit_upward, candidates_.data()));
}

/// Books the first of its known collision, those with the candidates and walls, and its exit.
void Engine::look(Id id, Id* candidates_end) {
  Record& body = bodies_[id];
  const Motion& motion = motions_[id];
  const State state = state_now(id);
  double end = now_ + time_to_leave(id, state);
  Next next = Next::crossing;
  if (!motion.is_free() && footings_[id].until <= end) {
    end = footings_[id].until;
    next = Next::rethink;
  }

  const auto count = static_cast<std::size_t>(candidates_end - candidates_.data());
  candidates_seen_ += count;
  const bool scans = motion.is_free();
  bool skipped = true;
  if (scans) {
    std::fill_n(candidates_end, scan_width, id);
    const Noise noise = noise_of(id, state);
    const Seeker seeker{{state.position, now_, state.velocity, motion.signed_radius},
                        noise.length + extent(noise.place),
                        noise.speed,
                        grid_.wraps_near(body.cell),
                        grid_.is_close()};
    const Sighting sighting = scan(seeker, {candidates_.data(), count}, motions_.data(), medium_);
    note_hit(id, sighting.span, sighting.id);
    body.later_time = std::min(body.later_time, now_ + sighting.runner_up);
    skipped = sighting.skipped || radius(id) + grid_.largest_radius() > grid_.simple_reach();
  }
  if (skipped) look_at_spheres(id, {candidates_.data(), count}, scans, end - now_);
  body.sees_all = !skipped && grid_.looks_ahead(radius(id));
  if (!walls_.empty()) look_at_walls(id, walls_, std::min(end, body.hit_time) - now_);

  book_first(id, end, next);
}

inline double Engine::time_to_leave(Id id, const State& state) {
  const bool straight = motions_[id].is_free() && !medium_.has_gravity;
  return straight ? time_to_leave_straight(bodies_[id], grid_, state)
                  : time_to_leave_curved(id, state);
}

double Engine::time_to_leave_curved(Id id, const State& state) {
  Record& body = bodies_[id];
  const bool free = motions_[id].is_free();
  double first = infinity;
  std::size_t way = 0;
  const auto consider = [&](double span, std::size_t axis, bool upward) {
    way = span < first ? 2 * axis + static_cast<std::size_t>(upward) : way;
    first = std::min(first, span);
  };
  for (std::size_t axis = 0; axis < grid_.axes(); ++axis) {
    const double place = state.position[axis];
    const double speed = state.velocity[axis];
    for (const bool upward : {false, true}) {
      const double inward = upward ? -1 : 1;
      const double face = grid_.face(axis, body.cell[axis] + (upward ? 1 : 0));
      const double gap = std::max((place - face) * inward, 0.0);
      if (gap == infinity) continue;
      Vector normal;
      normal[axis] = inward;
      consider(free ? time_to_fall(gap, speed * inward, state.acceleration[axis] * inward)
                    : time_to_plane(course_now(id), normal, gap, {}, first),
               axis, upward);
    }
  }
  body.exit_axis = static_cast<std::uint8_t>(way / 2);
  body.exit_upward = way % 2 == 1;
  return first;
}

void Engine::look_at_spheres(Id id, std::span<const Id> others, bool skip_free, double limit) {
  const Course own = course_now(id);
  Noise noise = noise_of(id, own.state());
  const double own_blur = noise.length;
  for (const Id other : others) {
    const double reach = radius(id) + radius(other);
    const bool simple = reach <= grid_.simple_reach();
    if (other == id || (skip_free && simple && motions_[other].is_free())) continue;
    Course relative = own;
    relative.subtract(course_now(other));
    const Vector nearest = nearest_image(relative.position, medium_);
    limit = std::min(limit, bodies_[id].hit_time - now_);
    const double farthest = (reach + 2 * own_blur + relative.range(limit)) * (1 + skin);
    noise.length = own_blur + 8 * epsilon * radius(other);
    for (const Vector& shift : std::span(images_).first(simple ? 1 : images_.size())) {
      relative.position = nearest + shift;
      if (dot(relative.position, relative.position) > farthest * farthest) continue;
      note_hit(id, time_to_rod(relative, {}, reach, noise, limit), other);
    }
  }
}

void Engine::look_at_walls(Id id, std::span<const Wall> walls, double limit) {
  const Course own = course_now(id);
  const double reach = radius(id);
  const double farthest = (reach + own.range(limit)) * (1 + skin);
  for (const Wall& wall : walls) {
    const Barrier& barrier = wall.barrier;
    const Rod rod{barrier.direction, barrier.length};
    Course relative = own;
    if (barrier.is_segment()) {
      relative.position -= barrier.point;
      const Vector offset = rod.offset(relative.position);
      if (dot(offset, offset) > farthest * farthest) continue;
    } else if (!barrier.moves) {
      if (dot(own.position, barrier.direction) - wall.travel.terms[0] > farthest) continue;
    }
    if (!motions_[id].is_free()) {
      const auto supports = footings_[id].supports();
      if (std::count(supports.begin(), supports.end(), bodies_[wall.id].partner) > 0) continue;
    }
    Noise noise = noise_of(id, own.state());
    double span = 0;
    if (barrier.is_segment()) {
      noise.length += wall.blur();
      span = time_to_rod(relative, rod, reach, noise, limit);
    } else {
      if (barrier.moves) relative.subtract({.pushes = {Push{barrier.direction, &wall.travel}}});
      const double gap = contact(wall, own.position, reach).gap;
      span = time_to_plane(relative, barrier.direction, gap, noise, limit);
    }
    if (span <= limit) note_hit(id, span, wall.id);
  }
}

inline void Engine::note_hit(Id id, double span, Id other) {
  Record& body = bodies_[id];
  const double time = now_ + span;
  // The outcome is a coin's toss, so it is picked by a mask and not by a branch.
  const bool tie = (time == body.hit_time) & (time < infinity) & (other < body.partner);
  const std::uint32_t takes = 0U - static_cast<std::uint32_t>((time < body.hit_time) | tie);
  body.later_time = std::min(body.later_time, std::max(body.hit_time, time));
  body.hit_time = std::min(body.hit_time, time);
  body.partner ^= takes & (body.partner ^ other);
  body.partner_version ^= takes & (body.partner_version ^ versions_[other]);
}

/// Books its known collision, or the other event if that comes no later.
void Engine::book_first(Id id, double time, Next other) {
  Record& body = bodies_[id];
  const std::uint64_t hits = 0 - static_cast<std::uint64_t>(body.hit_time < time);
  static_assert(Next::hit == Next{});
  body.next = static_cast<Next>(static_cast<std::uint64_t>(other) & ~hits);
  const std::uint64_t rank = instant_.count > events_in_declared_order
                                 ? after_all_pairs + instant_.count
                                 : rank_of(id, body.partner);
  queue_.set(id, std::min(body.hit_time, time), rank & hits);
}

}  // namespace saltus::physics
