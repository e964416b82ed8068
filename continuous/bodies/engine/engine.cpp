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

/// The eight periodic images around a plane box, and their like in other dimensions; zero first.
std::vector<Vector> shifts_of(const Space& space) {
  std::vector<Vector> shifts(1);
  for (std::size_t axis = 0; space.periodic && axis < space.dimension; ++axis) {
    for (std::size_t known = shifts.size(); known-- > 0;) {
      for (const double side : {-1, 1}) {
        Vector shift = shifts[known];
        shift[axis] = side * space.size[axis];
        shifts.push_back(shift);
      }
    }
  }
  return shifts;
}

}  // namespace

Engine::Engine(const Scene& scene, const Time& time, bool sliced)
    : space_(scene.space),
      medium_{.gravity = space_.gravity, .has_gravity = space_.gravity != Vector{}},
      name_(scene.name),
      declared_(static_cast<Id>(scene.things.size())),
      sliced_(sliced),
      pressing_(medium_.has_gravity),
      images_(shifts_of(space_)),
      epoch_(time) {
  for (std::size_t axis = 0; space_.periodic && axis < space_.dimension; ++axis) {
    medium_.period[axis] = space_.size[axis];
    medium_.frequency[axis] = 1 / space_.size[axis];
  }
  motions_.reserve(declared_ + 7);  // with the edges and the reviewer
  bodies_.reserve(motions_.capacity());
  for (const auto& thing : scene.things) std::visit([this](const auto& it) { add(it); }, thing);
  add_edges_and_images();
  reviewer_ = static_cast<Id>(size());
  motions_.emplace_back();
  bodies_.push_back({.next = Next::review});

  const auto is_elastic = [](const Record& body) { return body.restitution == 1; };
  if (pressing_ || space_.drag > 0 || space_.friction > 0 ||
      !std::all_of(bodies_.begin(), bodies_.end(), is_elastic)) {
    footings_.resize(size());
  }
  queue_ = Tournament(size());
  collisions_.reserve(1);
  candidates_.resize(size() + Cells::slack + scan_width);
  start();
}

void Engine::add(const Sphere& sphere) {
  motions_.push_back({wrapped(sphere.position), 0, sphere.velocity, sphere.radius});
  bodies_.push_back({.mass = sphere.mass,
                     .restitution = sphere.restitution,
                     .role = sphere.fixed ? Role::fixed : Role::mobile,
                     .present = sphere.present});
  top_speed_ = std::max(top_speed_, extent(sphere.velocity));
}

void Engine::add(const Barrier& barrier) { add_wall(barrier, static_cast<Id>(size())); }

void Engine::add_wall(const Barrier& barrier, Id shown) {
  const auto id = static_cast<Id>(size());
  motions_.emplace_back();
  bodies_.push_back(
      {.partner = static_cast<Id>(walls_.size()), .restitution = barrier.restitution});
  walls_.push_back({barrier, id, shown, {.terms = {dot(barrier.point, barrier.direction)}}});
  pressing_ |= barrier.moves;
}

void Engine::add_edges_and_images() {
  for (std::size_t axis = 0; space_.is_boxed() && !space_.periodic && axis < space_.dimension;
       ++axis) {
    for (const double side : {1, -1}) {
      Barrier edge{.point = side > 0 ? Vector{} : space_.size, .restitution = space_.restitution};
      edge.direction[axis] = side;
      add(edge);
    }
  }
  for (std::size_t slot = 0, count = walls_.size(); slot < count; ++slot) {
    if (!walls_[slot].barrier.is_segment()) continue;
    for (const Vector& shift : std::span(images_).subspan(1)) {
      Barrier image = walls_[slot].barrier;
      image.point += shift;
      add_wall(image, walls_[slot].id);
    }
  }
}

void Engine::start() {
  for (Id id = 0; id < size() && !footings_.empty(); ++id) {
    if (!is_sphere(id)) continue;
    motions_[id].set_free(false);
    if (is_present(id)) choose_forces(id);
  }
  lay_out_grid();
  for (Id id = 0; id < size(); ++id) require_clear(id);
  for (Id id = 0; id < size() && !sliced_; ++id) {
    if (moves(id)) predict(id);
  }
}

void Engine::lay_out_grid() {
  std::vector<Vector> positions;
  std::vector<double> radii;
  positions.reserve(size());
  radii.reserve(size());
  for (Id id = 0; id < size(); ++id) {
    if (is_sphere(id)) radii.push_back(radius(id));
    if (is_present(id)) positions.push_back(state_now(id).position);
  }
  grid_ = Grid(space_, positions, std::move(radii), size());
  auto position = positions.begin();
  for (Id id = 0; id < size(); ++id) {
    bodies_[id].cell = is_present(id) ? grid_.cell_of(*position++) : Cell{};
    if (is_present(id)) grid_.insert(id, bodies_[id].cell, radius(id));
  }
  candidates_seen_ = 0;
}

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
    if (body.next != Next::hit) return;
    prefetch(body.partner);
    if (bodies_[body.partner].version == body.partner_version) return;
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
      fmt::format("'{}' collides{} without end at t = {}: it has no room to move", name(id),
                  other == nobody ? "" : fmt::format(" with '{}'", name(other)), time));
}

std::string Engine::name(Id id) const {
  if (!is_sphere(id) && id != reviewer_) id = walls_[bodies_[id].partner].shown;
  return id < declared_ ? name_(id) : "edge";
}

std::pair<Course, Time> Engine::flight(Id id) const {
  return {course(id), epoch_ + motions_[id].time};
}

Barrier Engine::barrier(Id id, const Time& time) const {
  const Wall& wall = walls_[bodies_[id].partner];
  Barrier moved = wall.barrier;
  const double offset = wall.travel.at(time - epoch_)[0];
  moved.point += moved.direction * (offset - dot(moved.point, moved.direction));
  return moved;
}

void Engine::clear_changed() {
  for (const Id id : changed_) bodies_[id].listed = false;
  changed_.clear();
  changes_when_listed_ = changes_;
}

State Engine::state(Id id, const Time& time) const {
  if (!is_present(id) || sliced_) return {motions_[id].position, motions_[id].velocity, {}};
  Course later = course(id);
  later.advance((time - epoch_) - later.time);
  return later.state();
}

double Engine::kinetic_integral(Id id, double until) const {
  if (!moves(id)) return 0;
  return mass(id) * course(id).energy_integral(until - motions_[id].time);
}

double Engine::pressure_integral(const Time& time) const {
  double total = pressure_integral_;
  for (Id id = 0; id < size(); ++id) total += 2 * kinetic_integral(id, time - epoch_);
  return total;
}

}  // namespace saltus::physics
