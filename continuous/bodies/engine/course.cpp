#include <algorithm>
#include <saltus/continuous/bodies/engine/course.hpp>

namespace saltus::physics {
namespace {

/// The series of exp(-x) is exact to round-off up to x = 1 with this many terms.
constexpr std::size_t drag_terms = 20;

}  // namespace

std::array<double, 3> Travel::at(double time) const {
  const double age = time - start;
  double value = 0, slope = 0, bend = 0;
  for (std::size_t k = count; k-- > 0;) {
    bend = bend * age + slope;
    slope = slope * age + value;
    value = value * age + terms[k];
  }
  return {value, slope, 2 * bend};
}

Glide::Glide(double drag, double span) {
  const double exponent = drag * span;
  if (exponent > 0.125) {
    decay = std::exp(-exponent);
    by_velocity = -std::expm1(-exponent) / drag;
    by_force = (span - by_velocity) / drag;
    return;
  }
  // The closed form would cancel.
  double series = 1;
  for (int k = 12; k > 2; --k) series = 1 - series * exponent * (1.0 / k);
  by_force = series * span * span / 2;
  by_velocity = span - drag * by_force;
  decay = 1 - drag * by_velocity;
}

void Course::advance_curved(double span) {
  const Glide glide(drag, span);
  position += velocity * glide.by_velocity + force * glide.by_force;
  velocity = velocity * glide.decay + force * glide.by_velocity;
  for (const auto& [direction, travel] : pushes) {
    if (travel != nullptr)
      position += direction * (travel->at(time + span)[0] - travel->at(time)[0]);
  }
  time += span;
}

State Course::state() const {
  State now{position, velocity, force - velocity * drag};
  for (const auto& [direction, travel] : pushes) {
    if (travel == nullptr) break;
    const auto [offset, speed, acceleration] = travel->at(time);
    now.velocity += direction * speed;
    now.acceleration += direction * acceleration;
  }
  return now;
}

double Course::range(double span) const {
  double speed = extent(velocity) + extent(force) * span / 2;
  for (const auto& [direction, travel] : pushes) {
    if (travel != nullptr) speed += extent(direction) * travel->top_speed;
  }
  return speed * span;
}

void Course::subtract(const Course& other) {
  position -= other.position;
  velocity -= other.velocity;
  force -= other.force;
  if (!other.is_pushed()) return;
  const Push& theirs = other.pushes[0];
  Push& ours = pushes[is_pushed() && pushes[0].travel != theirs.travel ? 1 : 0];
  ours = {ours.direction - theirs.direction, theirs.travel};
  if (pushes[0].direction == Vector{}) pushes = {pushes[1], Push{}};
}

std::size_t Course::expand(const Vector& direction, Row<double>& terms) const {
  terms.fill(0);
  terms[1] = dot(velocity, direction);
  terms[2] = (dot(force, direction) - drag * terms[1]) / 2;
  std::size_t count = drag > 0 ? drag_terms : 3;
  for (std::size_t k = 3; k < count; ++k) terms[k] = -drag * terms[k - 1] / static_cast<double>(k);
  for (const Push& push : pushes) {
    if (push.travel == nullptr) break;
    Row<double> later = push.travel->terms;
    const std::size_t size = push.travel->count;
    shift(std::span(later.data(), size), time - push.travel->start, size);
    const double share = dot(push.direction, direction);
    for (std::size_t k = 1; k < size; ++k) terms[k] += share * later[k];
    count = std::max(count, size);
  }
  terms[0] = dot(position, direction);
  return trimmed({terms.data(), count}).size();
}

std::size_t Course::expand_energy(Row<double>& terms) const {
  terms.fill(0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Vector direction;
    direction[axis] = 1;
    Row<double> speed;
    const std::size_t count = expand(direction, speed) - 1;
    for (std::size_t k = 0; k < count; ++k) speed[k] = speed[k + 1] * static_cast<double>(k + 1);
    for (std::size_t k = 0; k < count; ++k) {
      for (std::size_t j = 0; j < std::min(count, terms.size() - k); ++j) {
        terms[j + k] += speed[j] * speed[k] / 2;
      }
    }
  }
  return trimmed(terms).size();
}

double Course::energy_integral(double span) const {
  if (drag == 0 && !is_pushed()) {
    const Vector gain = force * span;
    return (dot(velocity, velocity) + dot(velocity, gain) + dot(gain, gain) / 3) * span / 2;
  }
  // After forty time constants the velocity has settled to within round-off.
  Course rest = *this;
  double total = 0;
  Row<double> terms;
  for (int window = 0; window < 40 && span > 0; ++window) {
    const double step = std::min(span, 1 / drag);
    const std::size_t count = rest.expand_energy(terms);
    for (std::size_t k = 0; k < count; ++k) terms[k] /= static_cast<double>(k + 1);
    total += step * value_at({terms.data(), count}, step);
    rest.advance(step);
    span -= step;
  }
  return total + span * dot(rest.velocity, rest.velocity) / 2;
}

}  // namespace saltus::physics
