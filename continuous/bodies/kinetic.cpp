#include <algorithm>
#include <saltus/continuous/bodies/kinetic.hpp>

namespace saltus::physics {
namespace {

/// The sum is made anew once its corrections come to this many times its size.
constexpr double most_turnover = 16;

Course course_at(const Engine& engine, Id id, const Time& time) {
  auto [course, origin] = engine.flight(id);
  course.advance(time - origin);
  return course;
}

}  // namespace

const Segment& KineticEnergy::segment(const Kernel& kernel, const Engine& engine) {
  if (changes_ != engine.changes()) add_up(kernel, engine);
  return segment_;
}

KineticEnergy::Share KineticEnergy::share_of(const Engine& engine, Id id) const {
  if (!engine.moves(id)) return {};
  const Course course = course_at(engine, id, origin_);
  const double mass = engine.mass(id);
  return {mass * dot(course.velocity, course.velocity) / 2,
          mass * dot(course.velocity, course.force), mass * dot(course.force, course.force) / 2};
}

void KineticEnergy::add_up(const Kernel& kernel, const Engine& engine) {
  changes_ = engine.changes();
  origin_ = engine.last_change();
  const double drag = engine.space().drag;
  bool pushed = false;
  for (Id id = 0; id < engine.size() && !pushed; ++id) {
    pushed = engine.moves(id) && engine.flight(id).first.is_pushed();
  }
  is_quadratic_ = !pushed && drag == 0;
  turnover_ = 0;
  terms_.fill(0);
  Exponential decay{.rate = -drag, .second_rate = -2 * drag};
  for (Id id = 0; id < engine.size(); ++id) {
    if (is_quadratic_) {
      const Share share = share_of(engine, id);
      for (std::size_t k = 0; k < share.size(); ++k) terms_[k] += share[k];
      if (!shares_.empty()) shares_[id] = share;
      continue;
    }
    if (!engine.moves(id)) continue;
    const Course course = course_at(engine, id, origin_);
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
  if (kernel.is_sliced()) {
    segment_ = {terms_.data()};
  } else if (drag > 0 && !pushed) {
    segment_ = Segment::of(decay, terms_[0], terms_.data());
  } else {
    segment_ = {terms_.data(), static_cast<std::uint32_t>(trimmed(terms_).size())};
  }
  segment_.origin = origin_;
}

void KineticEnergy::follow(const Kernel& kernel, Engine& engine) {
  if (changes_ == engine.changes()) return;
  if (shares_.empty()) {
    shares_.resize(engine.size());
    for (Id id = 0; id < engine.size(); ++id) engine.watch(id);
    is_quadratic_ = false;
  }
  // The list is complete only if nothing has changed unseen since the last call.
  if (!is_quadratic_ || kernel.is_sliced() || changes_ != engine.changes_when_listed()) {
    return add_up(kernel, engine);
  }
  const double age = engine.last_change() - origin_;
  for (const Id id : engine.changed()) {
    if (engine.moves(id) && engine.flight(id).first.is_pushed()) return add_up(kernel, engine);
    const Share share = share_of(engine, id);
    turnover_ += magnitude_at(share, age) + magnitude_at(shares_[id], age);
    for (std::size_t k = 0; k < share.size(); ++k) terms_[k] += share[k] - shares_[id][k];
    shares_[id] = share;
  }
  segment_.count = static_cast<std::uint32_t>(trimmed({terms_.data(), 3}).size());
  changes_ = engine.changes();
  if (turnover_ >= most_turnover * value_at(segment_.polynomial(), age)) add_up(kernel, engine);
}

}  // namespace saltus::physics
