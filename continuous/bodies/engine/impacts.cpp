#include <saltus/continuous/bodies/engine/motion.hpp>

namespace saltus::physics {
namespace {

/// With no force to hop against, a rebound is slow below this share of the sliding speed.
constexpr double grazing = 1e-3;

/// A contact that is pressed shut hops at least at this share of the hop speed.
constexpr double least_hop = 1.0 / 8;

/// Until this many rattles, hops take their energy from sliding alone. Then it is wedged.
constexpr std::uint32_t rattles_of_a_wedge = 4096;

/// This many slow collisions in a quarter of the time that a hop takes to cross the skin are a jam.
constexpr std::uint64_t rattles_of_a_jam = 128;

/// The round-off of all the spheres in a stack adds up, to at most this many resting speeds.
constexpr double jitter_of_a_stack = 16;

/// A moving wall that is hit this often within a millionth of the run so far is crushing something.
constexpr std::uint64_t most_hits_in_a_squeeze = 100'000;

}  // namespace

double Engine::reduced_mass(Id id, Id other) const {
  if (!moves(other)) return mass(id);
  return moves(id) ? mass(id) * (mass(other) / (mass(id) + mass(other))) : mass(other);
}

/// Changes the first's velocity relative to the second's, and keeps their momentum.
void Engine::push_apart(Id id, Id other, const State& a, const State& b, const Vector& change) {
  const bool both = moves(id) && moves(other);
  const double total = mass(id) + mass(other);
  if (moves(id)) redirect(id, a.position, a.velocity + change * (both ? mass(other) / total : 1));
  if (moves(other))
    redirect(other, b.position, b.velocity - change * (both ? mass(id) / total : 1));
  if (moves(id)) launch(id);
  if (moves(other)) launch(other);
}

void Engine::report(Id id, Id other, double impulse, const Vector& normal) {
  ++hits_;
  if (is_sphere(other)) pressure_integral_ += impulse * (radius(id) + radius(other));
  collisions_.push_back({id, other, impulse, normal});
}

void Engine::hit_sphere(Id id, Id other) {
  if (is_asleep(id) || is_asleep(other)) [[unlikely]] {
    wake(id);
    wake(other);
  }
  const State a = state_now(id);
  const State b = state_now(other);
  const Vector offset = nearest_image(a.position - b.position, medium_);
  const Vector normal = offset / length(offset);
  const Vector velocity = a.velocity - b.velocity;
  const double approach = -dot(velocity, normal);
  Vector change = normal * (2 * std::max(approach, 0.0));
  double slowest = 0;
  if (!footings_.empty()) {
    const Vector acceleration = a.acceleration - b.acceleration;
    const double pressing = std::max(-dot(acceleration, normal), 0.0);
    const double restitution = std::min(bodies_[id].restitution, bodies_[other].restitution);
    const double speeds = extent(a.velocity) + extent(b.velocity);
    Impact impact{
        id, other, normal, velocity, pressing, restitution, std::min(radius(id), radius(other))};
    impact.flat = extent(across(velocity, normal)) <= parallel * speeds &&
                  extent(across(acceleration, normal)) <= parallel * extent(acceleration) &&
                  !is_rattling(id) && !is_rattling(other);
    if (pressing > 0) {
      slowest =
          resting_speed(pressing, noise_of(id, a).along(normal) + 8 * epsilon * radius(other));
      if (impact.flat && restitution * approach <= jitter_of_a_stack * slowest) {
        const bool lies = comes_to_lie(id, other, -normal);
        if (lies || comes_to_lie(other, id, normal)) {
          if (approach > slowest) report(id, other, mass(lies ? id : other) * approach, normal);
          return;
        }
        impact.flat = false;
      }
    }
    if (impact.flat && is_collapsing(impact) && pool_row(moves(id) ? id : other, normal)) return;
    change = rebound(impact);
  }
  push_apart(id, other, a, b, change);
  if (approach > slowest) report(id, other, reduced_mass(id, other) * dot(change, normal), normal);
}

/// Lays one sphere on another, if that cannot give way in this direction.
bool Engine::comes_to_lie(Id id, Id carrier, const Vector& direction) {
  if (!moves(id) || footings_[id].carrier != nobody || !bears(carrier, direction)) return false;
  const Vector position = state_now(id).position;
  redirect(id, position, state_now(carrier).velocity);
  motions_[id].set_free(false);
  footings_[id].carrier = carrier;
  launch(id);
  return true;
}

void Engine::hit_wall(Id id, Wall& wall) {
  if (wall.barrier.moves &&
      wall.squeeze.add(now_, 1e-6 * (elapsed_ + now_)) > most_hits_in_a_squeeze) {
    fail_stuck(id, wall.id);
  }
  wake(id);
  const State state = state_now(id);
  const Contact touch = contact(wall, state.position, radius(id));
  const Vector& normal = touch.normal;
  const Vector velocity = state.velocity - normal * touch.speed;
  const double approach = -dot(velocity, normal);
  const double pressing = touch.acceleration - dot(state.acceleration, normal);
  Vector change = normal * (2 * std::max(approach, 0.0));
  if (!footings_.empty()) {
    // A sphere follows one moving wall at most, and none against friction.
    const Travel* ridden = motions_[id].is_free() ? nullptr : push_on(id).travel;
    const bool can_stand = !wall.barrier.moves || (space_.friction == 0 && ridden == nullptr);
    change = rebound({id, nobody, normal, velocity, std::max(pressing, 0.0),
                      std::min(bodies_[id].restitution, wall.barrier.restitution), radius(id),
                      touch.flat && can_stand});
  }
  // Setting it on the wall keeps round-off from building up. A deep gap is no round-off.
  const double gap = std::abs(touch.gap) < skin * radius(id) ? touch.gap : 0;
  redirect(id, state.position - normal * gap, state.velocity + change);
  if (pressing_) motions_[id].set_free(false);
  launch(id);
  top_speed_ = std::max(top_speed_, approach);
  if (approach <= resting_speed(pressing, noise_of(id, state).along(normal))) return;
  report(id, wall.shown, mass(id) * dot(change, normal), normal);
}

bool Engine::is_rattling(Id id) const {
  return id != nobody && footings_[id].rattles >= rattles_of_a_contact &&
         now_ <= footings_[id].rattles_end;
}

std::uint32_t Engine::count_rattle(Id id, double lasting) {
  if (id == nobody || !moves(id)) return 0;
  Footing& footing = footings_[id];
  footing.rattles =
      now_ > footing.rattles_end ? 1 : std::min(footing.rattles + 1, rattles_of_a_wedge);
  footing.rattles_end = now_ + lasting;
  return footing.rattles;
}

// A row that just fits between two walls has no room to hop, and would collide ever faster. Its
// spheres give way by a hair. The caller launches the sphere anew.
void Engine::ease_jam(Id id, double smaller_radius, double hop) {
  Footing& footing = footings_[id];
  const double depth = skin * smaller_radius;
  if (footing.jam.add(now_, depth / hop / 4) < rattles_of_a_jam) return;
  footing.jam = {};
  footing.full_radius = declared_radius(id);
  const double shrunk = radius(id) - depth / 16;
  if (footing.full_radius - shrunk > depth / 2) return;
  if (grid_.is_large(shrunk) != grid_.is_large(radius(id))) return;
  motions_[id].signed_radius = std::copysign(shrunk, motions_[id].signed_radius);
}

// Between curved surfaces a lasting contact would need a solver. Instead, spheres that keep
// colliding slowly stop losing energy, and hop within a skin of each other.
Vector Engine::rebound(const Impact& impact) {
  const double approach = std::max(-dot(impact.velocity, impact.normal), 0.0);
  double parting = impact.restitution * approach;
  const Vector slide = across(impact.velocity, impact.normal);
  const double sliding = length(slide);
  const double force = std::max(length(space_.gravity), impact.pressing);
  const double hop = hop_speed(force, impact.radius);
  const double slow = std::max(hop, grazing * sliding);
  if (parting >= slow) return impact.normal * (approach + parting);

  const double elastic = std::min(approach, slow);
  if (impact.flat)
    return impact.normal * (approach + (is_rattling(impact.first) ? elastic : parting));
  const double lasting = force > 0 ? 4 * hop / force : skin * impact.radius / sliding;
  const std::uint32_t rattles =
      std::max(count_rattle(impact.first, lasting), count_rattle(impact.second, lasting));
  if (rattles < rattles_of_a_contact) return impact.normal * (approach + parting);
  if (medium_.has_gravity) book_review(impact.radius);
  if (hop > 0) ease_jam(moves(impact.first) ? impact.first : impact.second, impact.radius, hop);

  const double affordable = rattles < rattles_of_a_wedge ? sliding / 4 : infinity;
  parting = std::min(least_hop * hop, affordable);
  if (impact.pressing == 0 || elastic >= parting / 2) return impact.normal * (approach + elastic);
  const double cost = parting * parting - elastic * elastic;
  const double kept = cost < sliding * sliding ? std::sqrt(1 - cost / (sliding * sliding)) : 0;
  return impact.normal * (approach + parting) + slide * (kept - 1);
}

}  // namespace saltus::physics
