#include <algorithm>
#include <saltus/continuous/bodies/views.hpp>

namespace saltus::physics {
namespace {

Segment position_segment(const Course& course, std::size_t axis, Row<double>& terms) {
  const double start = course.position[axis];
  if (course.drag == 0 || course.is_pushed()) {
    Vector direction;
    direction[axis] = 1;
    return {terms.data(), static_cast<std::uint32_t>(course.expand(direction, terms))};
  }
  const double terminal = course.force[axis] / course.drag;
  const double size = (terminal - course.velocity[axis]) / course.drag;
  if (size == 0 && terminal == 0) return {&(terms[0] = start)};
  return Segment::of(Exponential{start - size, size, -course.drag, 0, 0, terminal}, start,
                     terms.data());
}

Segment segment_of(const Kernel& kernel, const Engine& engine, Id id, Coordinate which,
                   Row<double>& terms) {
  if (which == Coordinate::present) return {&(terms[0] = engine.is_present(id) ? 1 : 0)};
  const std::size_t axis = static_cast<std::size_t>(which) % 3;
  const bool is_velocity = which >= Coordinate::vx;
  if (!engine.is_present(id) || kernel.is_sliced()) {
    const State state = engine.state(id, kernel.time());
    return {&(terms[0] = is_velocity ? state.velocity[axis] : state.position[axis])};
  }
  const auto [course, origin] = engine.flight(id);
  Row<double> position_terms;
  Segment segment = position_segment(course, axis, is_velocity ? position_terms : terms);
  if (is_velocity) {
    segment = segment.derivative(terms.data());
    terms[0] = course.state().velocity[axis];
  }
  segment.origin = origin;
  // A velocity that only decays keeps its digits however small it gets.
  const bool decays = course.drag > 0 && course.force[axis] == 0 && !course.is_pushed();
  // The engine's clock rounds too, and a position is off by as far as it moves in that time.
  const double scale = engine.radius(id) + extent(course.velocity) * std::abs(course.time);
  segment.noise = is_velocity ? (decays ? 0 : round_off * std::abs(terms[0]))
                              : round_off * (std::abs(terms[0]) + scale);
  return segment;
}

}  // namespace

Views::Views(Instance& instance, Component& writer, const Blueprint& blueprint)
    : counted_from_(instance.kernel().time()) {
  const auto claim = [&](Variable variable) {
    Track& track = instance.claim(variable);
    track.writer = &writer;
    track.is_view = true;
    return &track;
  };
  views_.reserve(blueprint.coordinates.size());
  for (const auto& [meaning, variable] : blueprint.coordinates) {
    View& view = views_.emplace_back(View{meaning.first, meaning.second, claim(variable)});
    by_track_[view.track] = &view;
  }
  if (blueprint.kinetic) kinetic_ = claim(*blueprint.kinetic);
  if (blueprint.hits) hits_ = claim(*blueprint.hits);
  if (blueprint.pressure) pressure_ = claim(*blueprint.pressure);
}

void Views::attach(Engine& engine) const {
  for (const View& view : views_) engine.watch(view.id);
  if (pressure_ != nullptr) engine.track_pressure();
}

std::pair<Id, Coordinate> Views::meaning_of(const Track& track) const {
  const View& view = *by_track_.at(&track);
  return {view.id, view.which};
}

void Views::serve(const Kernel& kernel, const Engine& engine, Track& track) {
  if (&track == kinetic_) {
    track.segment = energy_.segment(kernel, engine);
  } else if (&track == hits_) {
    track.constant = static_cast<double>(engine.hits() - earlier_hits_);
  } else if (&track == pressure_) {
    track.constant = pressure(kernel, engine);
  } else if (!engine.changed().empty() && track.is_watched()) {
    serve_watched(kernel, engine, *by_track_.at(&track));  // Read amid an instant's collisions.
  } else {
    serve(kernel, engine, *by_track_.at(&track));
  }
}

void Views::serve(const Kernel& kernel, const Engine& engine, View& view) {
  if (std::exchange(view.served, engine.changes()) == engine.changes()) return;
  Row<double> terms;
  Segment segment = segment_of(kernel, engine, view.id, view.which, terms);
  view.terms.assign(segment.terms, segment.terms + segment.count);
  segment.terms = view.terms.data();
  view.track->segment = segment;
}

double Views::pressure(const Kernel& kernel, const Engine& engine) {
  const Space& space = engine.space();
  auto divisor = static_cast<double>(space.dimension);
  for (std::size_t axis = 0; axis < space.dimension; ++axis) divisor *= space.size[axis];
  const double duration = kernel.time() - counted_from_;
  if (duration <= 0) return 2 * energy_.segment(kernel, engine).value_at(kernel.time()) / divisor;
  return (engine.pressure_integral(kernel.time()) - earlier_integral_) / duration / divisor;
}

void Views::serve_watched(const Kernel& kernel, const Engine& engine, View& view) {
  const Segment& segment = view.track->segment;
  const double before = segment.value_at(kernel.time());
  const double error = segment.noise + segment.error(kernel.time() - segment.origin);
  serve(kernel, engine, view);
  const double step = std::abs(segment.value_at(kernel.time()) - before);
  view.has_jumped |= view.which >= Coordinate::vx || !(step <= 4 * (error + segment.noise));
}

void Views::publish_changes(Kernel& kernel, Engine& engine) {
  for (const Id id : engine.changed()) {
    auto view = std::partition_point(views_.begin(), views_.end(),
                                     [&](const View& other) { return other.id < id; });
    for (; view != views_.end() && view->id == id; ++view) {
      if (!view->track->is_watched()) continue;
      serve_watched(kernel, engine, *view);
      const bool jumps = std::exchange(view->has_jumped, false);
      kernel.publish(*view->track, jumps ? Change::jump : Change::kink);
    }
  }
  if (is_watched(kinetic_)) energy_.follow(kernel, engine);
  engine.clear_changed();
  if (std::exchange(published_changes_, engine.changes()) == engine.changes()) return;
  for (Track* total : {kinetic_, hits_, pressure_}) {
    if (!is_watched(total)) continue;
    serve(kernel, engine, *total);
    kernel.publish(*total, Change::jump);
  }
}

void Views::reset(Kernel& kernel, Engine& engine) {
  counted_from_ = kernel.time();
  earlier_hits_ = engine.hits();
  if (pressure_ != nullptr) earlier_integral_ = engine.pressure_integral(kernel.time());
  published_changes_ = ~std::uint64_t{0};
  publish(kernel, engine);
}

}  // namespace saltus::physics
