#include <saltus/continuous/bodies/engine/motion.hpp>

namespace saltus::physics {
namespace {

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

Engine::Engine(Scene scene, const Time& time, bool sliced)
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
  scene = {};  // Its memory serves for what follows.
  add_edges_and_images();
  reviewer_ = static_cast<Id>(size());
  motions_.emplace_back();
  bodies_.push_back({.next = Next::review});

  const auto is_elastic = [](const Record& body) { return body.restitution == 1; };
  if (pressing_ || space_.drag > 0 || space_.friction > 0 ||
      !std::all_of(bodies_.begin(), bodies_.end(), is_elastic)) {
    footings_.resize(size());
  }
  if (std::ranges::any_of(walls_, [](const Wall& wall) { return wall.barrier.moves; })) {
    pushes_.resize(size());
  }
  versions_.resize(size());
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
  grid_ = {};  // Or two would be held at once.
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
