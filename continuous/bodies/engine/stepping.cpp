#include <fmt/core.h>

#include <saltus/continuous/bodies/engine/motion.hpp>

namespace saltus::physics {
namespace {

/// More events than this at one instant, beside a hundred for each body, will never end.
constexpr std::uint64_t most_events_in_an_instant = 5'000'000;

/// The grid is fitted anew after this many candidates for each body, so sooner if it is crowded.
constexpr std::uint64_t candidates_between_grids = 8000;

/// Beyond these many, what an event reads comes from the shared cache, and from main memory.
constexpr std::size_t bodies_in_near_cache = 1000;
constexpr std::size_t bodies_in_cache = 40'000;

}  // namespace

void Engine::refit_grid() {
  if (candidates_seen_ < candidates_between_grids * size()) return;
  lay_out_grid();
  for (Id id = 0; id < size() && !sliced_; ++id) {
    if (is_present(id)) predict(id);
  }
}

// It is due after a count of events, never at a time, so pauses cannot move it.
void Engine::keep_house() {
  next_housekeeping_ = events_ + 8 * size() + 256;
  const double origin = std::exchange(now_, 0.0);
  epoch_ = epoch_ + origin;
  elapsed_ += origin;
  instant_.end -= origin;
  queue_.rebase(origin);
  for (Motion& motion : motions_) motion.time -= origin;
  for (Id id = 0; id < size(); ++id) {
    bodies_[id].hit_time -= origin;
    bodies_[id].later_time -= origin;
    list_as_changed(id);  // Its origin has been rounded anew.
  }
  for (Footing& footing : footings_) {
    footing.until -= origin;
    footing.rattles_end -= origin;
    footing.last_head_on -= origin;
    footing.jam.end -= origin;
  }
  for (Wall& wall : walls_) {
    wall.travel.start -= origin;
    wall.travel.end -= origin;
    wall.squeeze.end -= origin;
  }
  refit_grid();
}

std::span<const Collision> Engine::step() {
  const Id id = queue_.first();
  now_ = queue_.first_time();
  const Record& body = bodies_[id];
  if (instant_.add(now_, epsilon * (elapsed_ + now_)) > most_events_in_an_instant + 100 * size()) {
    fail_stuck(id, body.partner);
  }
  collisions_.clear();
  if (body.next == Next::crossing) {
    cross(id);
  } else if (body.next != Next::hit) [[unlikely]] {
    body.next == Next::rethink ? rethink(id) : review();
  } else if (const Record& other = bodies_[body.partner]; other.role == Role::other) {
    hit_wall(id, walls_[other.partner]);
  } else {
    hit_sphere(id, body.partner);
  }
  if (!carriers_.empty()) release_riders();
  if (++events_ >= next_housekeeping_) keep_house();
  if (size() > bodies_in_near_cache) fetch_ahead(id);
  drop_void_hits();
  return collisions_;
}

// The first event is then never a collision that will not happen, which would hold a run open.
void Engine::drop_void_hits() {
  while (queue_.first_time() < infinity && !sliced_) {
    const Id id = queue_.first();
    const Record& body = bodies_[id];
    prefetch(id);
    if (body.next != Next::hit) return;
    prefetch(body.partner);
    if (versions_[body.partner] == body.partner_version) return;
    replace_void_hit(id);
  }
}

// An event reads memory in a chain: the sphere, its partner, their cells, their neighbours. Each
// call asks for the next link of a few events that are soon to come.
void Engine::fetch_ahead(Id id) {
  const auto partner_of = [&](Id coming) {
    return bodies_[coming].next == Next::hit ? bodies_[coming].partner : coming;
  };
  const auto [first, second, third] = coming_;
  const bool is_large = size() > bodies_in_cache;
  const Id newest = is_large ? queue_.first_near(id, 32) : queue_.first_near(id, 8);
  coming_ = {newest, first, second};
  prefetch(newest);
  prefetch(std::min(bodies_[first].partner, reviewer_));
  if (!is_large) return;
  queue_.prefetch(newest);
  queue_.prefetch(partner_of(first));
  grid_.prefetch(bodies_[first].cell);
  grid_.prefetch(bodies_[partner_of(second)].cell);
  for (const Id body : {second, partner_of(third)}) {
    const Id* end = grid_.gather_small(bodies_[body].cell, candidates_.data());
    for (const Id* other = candidates_.data(); other != end; ++other) {
      __builtin_prefetch(&motions_[*other]);
    }
  }
}

void Engine::fail_stuck(Id id, Id other) const {
  const double time = (epoch_ + now_).rounded;
  throw RunError(
      Failure::zeno, time,
      fmt::format("'{}' collides{} without end at t = {}: it has no room to move, or a block keeps "
                  "sending it back",
                  name(id), other == nobody ? "" : fmt::format(" with '{}'", name(other)), time));
}

}  // namespace saltus::physics
