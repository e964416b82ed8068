#include <saltus/continuous/bodies/engine/motion.hpp>

// An island of touching spheres that only hops on the spot is put to sleep as a whole. Any
// collision with it wakes all of it.

namespace saltus::physics {
namespace {

/// The time between reviews, in units of sqrt(radius / gravity).
constexpr double review_gap = 2;

/// In an island at rest, no sphere is faster than this many hop speeds.
constexpr double calm_hops = 2;

/// One sphere in this many may be out of touch with its supports at the instant of a review.
constexpr std::size_t spheres_for_each_loose_one = 32;

}  // namespace

void Engine::book_review(double radius) {
  if (queue_.time_of(reviewer_) < infinity) return;
  queue_.set(reviewer_, now_ + review_gap * std::sqrt(radius / length(space_.gravity)), 0);
}

void Engine::review() {
  ++reviews_;
  queue_.set(reviewer_, infinity, 0);
  for (Id id = 0; id < size(); ++id) {
    if (!moves(id) || is_asleep(id) || !is_rattling(id) || footings_[id].reviewed == reviews_)
      continue;
    find_island(id);
    if (!is_at_rest(island_)) continue;
    for (const Id member : island_) {
      redirect(member, state_now(member).position, {});
      bodies_[member].asleep = true;
      motions_[member].set_free(false);
      choose_forces(member);
    }
    for (const Id member : island_) launch(member);
  }
}

/// Those within a skin of it. Lasts until the next gathering or prediction.
std::span<const Id> Engine::touching(Id id) {
  const Vector position = state_now(id).position;
  const auto is_apart = [&](Id other) {
    const Vector offset = nearest_image(position - state_now(other).position, medium_);
    return other == id || length(offset) > (radius(id) + radius(other)) * (1 + skin);
  };
  Id* first = candidates_.data();
  return {first, std::remove_if(first, first + neighbours(id).size(), is_apart)};
}

/// All the mobile spheres that are linked to it by touch, and asleep or awake as it is.
void Engine::find_island(Id id) {
  island_.assign(1, id);
  footings_[id].visited = true;
  for (std::size_t done = 0; done < island_.size(); ++done) {
    for (const Id other : touching(island_[done])) {
      if (!moves(other) || is_asleep(other) != is_asleep(id)) continue;
      if (!std::exchange(footings_[other].visited, true)) island_.push_back(other);
    }
  }
  for (const Id member : island_) footings_[member].visited = false;
}

/// Whether all are slow and propped up, and their centre has stayed put since the last review.
bool Engine::is_at_rest(std::span<const Id> island) {
  Vector drift;
  double fastest = 0, largest = 0;
  std::size_t newcomers = 0;
  bool shaken = false;
  for (const Id id : island) {
    Footing& footing = footings_[id];
    const State state = state_now(id);
    if (std::exchange(footing.reviewed, reviews_) + 1 == reviews_) {
      drift += nearest_image(state.position - footing.anchor, medium_);
    } else {
      ++newcomers;
    }
    footing.anchor = state.position;
    fastest = std::max(fastest, length(state.velocity));
    largest = std::max(largest, radius(id));
    for (const Wall& wall : walls_) {
      shaken |= wall.travel.count > 1 && is_near(wall, state.position, radius(id));
    }
  }
  const std::size_t excused = island.size() / spheres_for_each_loose_one;
  if (shaken || newcomers > excused ||
      fastest > calm_hops * hop_speed(length(space_.gravity), largest) ||
      length(drift) > skin * largest * static_cast<double>(island.size())) {
    return false;
  }
  const auto loose =
      std::count_if(island.begin(), island.end(), [&](Id id) { return !is_propped(id); });
  return static_cast<std::size_t>(loose) <= excused;
}

bool Engine::is_near(const Wall& wall, const Vector& position, double radius) const {
  return contact(wall, position, radius).gap <= 2 * skin * radius;
}

/// Whether what it touches could hold it up. A sphere that creeps off the top of a peg is not.
bool Engine::is_propped(Id id) {
  const Vector position = state_now(id).position;
  constraints_.clear();
  for (const Wall& wall : walls_) {
    if (is_near(wall, position, radius(id))) {
      constraints_.push_back({contact(wall, position, radius(id)).normal});
    }
  }
  for (const Id other : touching(id)) {
    const Vector offset = nearest_image(position - state_now(other).position, medium_);
    constraints_.push_back({offset / length(offset)});
  }
  const std::optional<Basis> basis = bearing(constraints_, space_.gravity);
  return basis && basis->free_part(space_.gravity) == Vector{};
}

void Engine::wake(Id id) {
  if (!is_asleep(id)) return;
  find_island(id);
  for (const Id member : island_) {
    redirect(member, state_now(member).position, {});
    bodies_[member].asleep = false;
    footings_[member].rattles_end = now_ + std::sqrt(radius(member) / length(space_.gravity));
    choose_forces(member);
  }
  for (const Id member : island_) {
    announce(member);
    predict(member);
  }
}

/// Wakes those who may lean on it.
void Engine::wake_around(Id id) {
  if (reviews_ == 1 || !is_present(id)) return;
  wake(id);
  const auto around = touching(id);
  nearby_.assign(around.begin(), around.end());
  for (const Id other : nearby_) wake(other);
}

}  // namespace saltus::physics
