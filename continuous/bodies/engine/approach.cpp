#include <algorithm>
#include <saltus/continuous/bodies/engine/approach.hpp>

namespace saltus::physics {
namespace {

/// Settles what round-off leaves open at a contact. True if the collision is due now.
/// A contact that is still gets a gap of one round-off, so that its collision takes time to come.
bool is_closing(double& gap, double& speed, double acceleration, double blur, double slowest) {
  if (gap > blur) return false;
  if (speed < -slowest) return true;
  if (speed > slowest && speed * speed > -2 * acceleration * blur) {
    gap = std::max(gap, 0.0);
  } else {
    gap = blur;
    speed = std::max(speed, 0.0);
  }
  return false;
}

// The acceleration only decays, so a parabola with the worst of it stays below the gap.
double time_with_drag(double gap, double speed, double force, double drag, double limit) {
  if (force == 0) {
    const double share = drag * time_to_fall(gap, speed, 0);
    return share < 1 ? -std::log1p(-share) / drag : infinity;
  }
  for (double span = 0; span <= limit;) {
    if (speed >= 0 && force > 0) break;
    const double step = time_to_fall(gap, speed, std::min(force - drag * speed, 0.0));
    if (step == infinity) break;
    const Glide glide(drag, step);
    gap += speed * glide.by_velocity + force * glide.by_force;
    speed = speed * glide.decay + force * glide.by_velocity;
    span += step;
    if (gap <= 0 || step <= epsilon * span) return span;
  }
  return infinity;
}

double time_with_pushes(const Course& course, const Vector& normal, double gap, const Noise& noise,
                        double limit) {
  for (const Push& push : course.pushes) {
    if (push.travel != nullptr) limit = std::min(limit, push.travel->end - course.time);
  }
  if (limit < 0 || gap > course.range(limit) + noise.along(normal)) return infinity;
  Row<double> terms;
  const std::size_t count = course.expand(normal, terms);
  if (is_closing(gap, terms[1], 2 * terms[2], noise.along(normal), noise.speed)) return 0;
  if (count <= 3) return time_to_fall(gap, terms[1], 2 * terms[2]);
  terms[0] = gap;
  return first_root({terms.data(), count}, limit);
}

/// If a course that touches a point would curve away before sinking in by more than round-off, the
/// span until it is parting; else zero.
double time_to_graze(const Course& course, const Vector& normal, double gap, double reach,
                     const Noise& noise) {
  const State state = course.state();
  const double closing = -dot(state.velocity, normal);
  const Vector sliding = across(state.velocity, normal);
  const double turning = dot(sliding, sliding) / reach;
  const double lift = turning + dot(state.acceleration, normal);
  const bool clears = closing * closing < 2 * lift * (gap + 2 * noise.along(normal));
  return clears && closing > 0 && lift > turning / 2 ? 2 * closing / lift : 0;
}

}  // namespace

double time_to_plane(const Course& course, const Vector& normal, double gap, const Noise& noise,
                     double limit) {
  if (course.is_pushed()) return time_with_pushes(course, normal, gap, noise, limit);
  double speed = dot(course.velocity, normal);
  const double force = dot(course.force, normal);
  if (is_closing(gap, speed, force, noise.along(normal), noise.speed)) return 0;
  if (course.drag > 0) return time_with_drag(gap, speed, force, course.drag, limit);
  return time_to_fall(gap, speed, force);
}

// The rod is convex, so it lies behind its tangent plane. Stepping to that plane can never pass a
// collision, and closes in on one as fast as Newton's method. Unlike the coefficients of a
// quartic, it loses nothing when the distance is many times the reach.
double time_to_rod(Course course, const Rod& rod, double reach, const Noise& noise, double limit) {
  for (double span = 0;;) {
    const Vector offset = rod.offset(course.position);
    const double distance = length(offset);
    if (!(distance > 0 && distance < infinity)) return infinity;
    const Vector normal = offset / distance;
    double step = time_to_plane(course, normal, distance - reach, noise, limit - span);
    if (step == 0 && !rod.is_beside(course.position)) {
      step = time_to_graze(course, normal, distance - reach, reach, noise);
    }
    if (step == 0) return span;
    span += step;
    if (span > limit || span == infinity) return infinity;
    const Vector before = course.position;
    course.advance(step);
    if (course.position == before && step <= epsilon * span) return span;
  }
}

}  // namespace saltus::physics
