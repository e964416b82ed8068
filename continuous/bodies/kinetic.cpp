#include <algorithm>
#include <saltus/continuous/bodies/kinetic.hpp>

namespace saltus::physics {
namespace {

constexpr std::size_t spheres_in_a_block = 4;

bool is_pushed(const Engine& engine, Id id) {
  return engine.moves(id) && engine.flight(id).first.is_pushed();
}

}  // namespace

KineticEnergy::Share KineticEnergy::Share::operator+(const Share& other) const {
  const auto& [early, late] =
      origin < other.origin ? std::tie(*this, other) : std::tie(other, *this);
  if (early.origin.rounded == -infinity) return late;
  const double age = late.origin - early.origin;
  const auto [value, slope, bend] = early.terms;
  return {late.origin,
          {late.terms[0] + (value + (slope + bend * age) * age),
           late.terms[1] + (slope + 2 * bend * age), late.terms[2] + bend}};
}

const Segment& KineticEnergy::segment(const Kernel& kernel, const Engine& engine) {
  if (changes_ != engine.changes()) add_up(kernel, engine);
  return segment_;
}

void KineticEnergy::add_up(const Kernel& kernel, const Engine& engine) {
  changes_ = engine.changes();
  bool pushed = false;
  for (Id id = 0; id < engine.size() && !pushed; ++id) pushed = is_pushed(engine, id);
  is_quadratic_ = !pushed && engine.space().drag == 0;
  if (is_quadratic_) {
    const std::size_t blocks = (engine.size() + spheres_in_a_block - 1) / spheres_in_a_block;
    tree_.resize(2 * blocks);
    for (std::size_t block = 0; block < blocks; ++block) add_up_block(engine, block);
    for (std::size_t node = blocks - 1; node > 0; --node) {
      tree_[node] = tree_[2 * node] + tree_[2 * node + 1];
    }
    show_total();
  } else {
    add_up_curved(engine, pushed);
  }
  if (kernel.is_sliced()) segment_ = {terms_.data()};
}

void KineticEnergy::add_up_block(const Engine& engine, std::size_t block) {
  Share total;
  const std::size_t end = std::min((block + 1) * spheres_in_a_block, engine.size());
  for (auto id = static_cast<Id>(block * spheres_in_a_block); id < end; ++id) {
    if (!engine.moves(id)) continue;
    const auto [course, origin] = engine.flight(id);
    const double mass = engine.mass(id);
    total = total + Share{origin,
                          {mass * dot(course.velocity, course.velocity) / 2,
                           mass * dot(course.velocity, course.force),
                           mass * dot(course.force, course.force) / 2}};
  }
  tree_[tree_.size() / 2 + block] = total;
}

void KineticEnergy::show_total() {
  const auto& [origin, terms] = tree_[1];
  std::copy(terms.begin(), terms.end(), terms_.begin());
  segment_ = {terms_.data(), static_cast<std::uint32_t>(trimmed(terms).size())};
  if (origin.rounded > -infinity) segment_.origin = origin;
}

void KineticEnergy::add_up_curved(const Engine& engine, bool pushed) {
  const double drag = engine.space().drag;
  terms_.fill(0);
  Exponential decay{.rate = -drag, .second_rate = -2 * drag};
  for (Id id = 0; id < engine.size(); ++id) {
    if (!engine.moves(id)) continue;
    auto [course, origin] = engine.flight(id);
    course.advance(engine.last_change() - origin);
    const double mass = engine.mass(id);
    if (pushed) {
      Row<double> own;
      const std::size_t count = course.expand_energy(own);
      for (std::size_t k = 0; k < count; ++k) terms_[k] += mass * own[k];
      continue;
    }
    const Vector terminal = course.force / drag;
    const Vector passing = course.velocity - terminal;
    terms_[0] += mass * dot(course.velocity, course.velocity) / 2;
    decay.offset += mass * dot(terminal, terminal) / 2;
    decay.size += mass * dot(terminal, passing);
    decay.second_size += mass * dot(passing, passing) / 2;
  }
  segment_ = pushed ? Segment{terms_.data(), static_cast<std::uint32_t>(trimmed(terms_).size())}
                    : Segment::of(decay, terms_[0], terms_.data());
  segment_.origin = engine.last_change();
}

void KineticEnergy::follow(const Kernel& kernel, Engine& engine) {
  if (changes_ == engine.changes()) return;
  if (!std::exchange(watches_, true)) {
    for (Id id = 0; id < engine.size(); ++id) engine.watch(id);
    is_quadratic_ = false;
  }
  // The list is complete only if nothing has changed unseen since the last call.
  if (!is_quadratic_ || kernel.is_sliced() || changes_ != engine.changes_when_listed()) {
    return add_up(kernel, engine);
  }
  for (const Id id : engine.changed()) {
    if (is_pushed(engine, id)) return add_up(kernel, engine);
    const std::size_t block = id / spheres_in_a_block;
    add_up_block(engine, block);
    for (std::size_t node = (tree_.size() / 2 + block) / 2; node > 0; node /= 2) {
      tree_[node] = tree_[2 * node] + tree_[2 * node + 1];
    }
  }
  changes_ = engine.changes();
  show_total();
}

}  // namespace saltus::physics
