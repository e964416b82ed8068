#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <saltus/continuous/bodies/collider.hpp>
#include <saltus/continuous/bodies/handler.hpp>

namespace saltus::physics {
namespace {

/// The inner loop returns this often, so that a run can be interrupted.
constexpr int instants_in_a_firing = 1 << 14;

Hit hit_of(const Collision& collision, std::uint32_t slot) {
  return {{slot, collision.first},
          {slot, collision.second},
          collision.impulse,
          std::to_array(collision.normal.parts)};
}

}  // namespace

Collider::Plan::Plan(const Blueprint& blueprint) : Blueprint(blueprint) {
  if (handlers.empty()) return;
  std::vector<std::pair<Id, std::uint32_t>> entries;
  for (const auto& spec : handlers) {
    const Bodies& fewer = spec->first.size() <= spec->second.size() ? spec->first : spec->second;
    for (std::size_t k = 0; k < fewer.size(); ++k) entries.emplace_back(fewer[k].id, spec->slot);
  }
  std::sort(entries.begin(), entries.end());
  first_handler.resize(size + 1);
  for (const auto& [id, handler] : entries) {
    ++first_handler[id + 1];
    handler_lists.push_back(handler);
  }
  std::partial_sum(first_handler.begin(), first_handler.end(), first_handler.begin());
}

Collider::Collider(Instance& instance, const Plan& plan)
    : Component({.ticks = true}),
      plan_(plan),
      run_(instance.kernel().run()),
      views_(instance, *this, plan),
      last_batch_(plan.handlers.empty() ? 0 : plan.size) {}

Engine& Collider::set_up() {
  if (std::exchange(setting_up_, true)) {
    throw ModelError("where a body starts cannot depend on a body; give both from a parameter");
  }
  engine_.emplace(scene_of(plan_, run_), run_.kernel().time(), run_.kernel().is_sliced());
  views_.attach(*engine_);
  for (const Declaration& declaration : plan_.declarations) {
    if (declaration.offset) wall_offsets_.push_back(run_[*declaration.offset]);
  }
  return *engine_;
}

Engine& Collider::engine_with_ball(Id id) {
  if (id >= engine().size()) throw ModelError("the ball belongs to another world");
  if (!engine().is_sphere(id)) {
    throw ModelError(fmt::format("'{}' is a wall, and has no coordinates", engine().name(id)));
  }
  return engine();
}

void Collider::assigned(Kernel& kernel, Track& track) {
  const auto [id, which] = views_.meaning_of(track);
  assign(kernel, id, which, track.constant);
}

void Collider::assign(Kernel& kernel, Id id, Coordinate which, double value) {
  Engine& bodies = engine_with_ball(id);
  const auto refuse = [&](std::string_view why) {
    throw ModelError(
        fmt::format("a coordinate of '{}' is set to {}, but {}", bodies.name(id), value, why));
  };
  State state = bodies.state(id, kernel.time());
  bool present = bodies.is_present(id);
  const std::size_t axis = static_cast<std::size_t>(which) % 3;
  if (std::isnan(value)) refuse("that is not a number");
  if (std::abs(value) > largest_number)
    refuse(fmt::format("its size must be at most {}", largest_number));
  if (which == Coordinate::present) {
    present = value != 0;
  } else if (axis >= bodies.space().dimension && value != 0) {
    refuse(fmt::format("the world's dimension is {}", bodies.space().dimension));
  } else if (which < Coordinate::vx) {
    state.position[axis] = value;
  } else if (bodies.is_fixed(id) && value != 0) {
    refuse("it is fixed");
  } else {
    state.velocity[axis] = value;
  }
  bodies.place(kernel.time(), id, state.position, state.velocity, present);
  if (which < Coordinate::vx || which == Coordinate::present) placed_.push_back(id);
  views_.publish(kernel, bodies);
  kernel.touch(*this, Change::jump);
}

void Collider::move_wall(Kernel& kernel, Id id, Polynomial offset, double duration) {
  engine().move_wall(kernel.time(), id, offset, duration);
  views_.publish(kernel, engine());
  kernel.touch(*this, Change::jump);
}

void Collider::predict(Kernel& kernel, Change /*change*/) {
  for (const Id id : placed_) engine().require_clear(id);
  placed_.clear();
  // A collision that a block causes comes before the events that are still due.
  const bool is_due = !kernel.is_sliced() && engine().next_time().rounded <= kernel.now();
  is_due ? kernel.join_instant(*this) : book_next(kernel);
}

void Collider::book_next(Kernel& kernel) {
  if (!kernel.is_sliced()) return kernel.book(*this, std::max(engine().next_time(), kernel.time()));
  // Each tick replaces this booking, which only keeps the run alive.
  kernel.book(*this, engine().has_future() ? kernel.time() + 1.5 * kernel.options().slice : never);
}

void Collider::fire(Kernel& kernel) {
  if (kernel.is_sliced()) return run_tick(kernel);
  const std::uint64_t earlier_hits = engine_->hits();
  Time next;
  bool handled = run_instant(kernel, next);
  for (int left = instants_in_a_firing; !handled && --left > 0;) {
    if (!(next.rounded < kernel.horizon())) break;
    kernel.set_time(next);
    handled = run_instant(kernel, next);
    if (!handled) ++kernel.counters().instants;  // Or the kernel counts it, as the handler fires.
  }
  kernel.counters().firings += engine_->hits() - earlier_hits;
  book_next(kernel);
}

// All of an instant's collisions come before its events, and conditions see only the outcome,
// whoever is watching. But a ball's handlers run before it collides again.
inline bool Collider::run_instant(Kernel& kernel, Time& next) {
  bool handled = false;
  const bool reacts = !plan_.handlers.empty() || !observers_.empty();
  do {
    for (const Collision& collision : engine_->step()) {
      if (reacts) handled |= react(collision);
    }
    next = engine_->next_time();
    if (handled && next.rounded <= kernel.now() && next_hit_must_wait()) {
      run_handlers_now(kernel);
      if (kernel.is_stopped()) break;
      next = engine_->next_time();
    }
  } while (next.rounded <= kernel.now());
  views_.publish(kernel, *engine_);
  if (handled) give_handlers_their_turns(kernel);
  return handled;
}

bool Collider::next_hit_must_wait() const {
  return std::ranges::any_of(engine_->next_pair(), [this](Id id) {
    return id < plan_.size && engine_->is_sphere(id) && last_batch_[id] == batch_;
  });
}

void Collider::run_handlers_now(Kernel& kernel) {
  std::ranges::sort(waiting_);  // Slots are in file order.
  for (const std::uint32_t slot : waiting_) handler_at(slot).catch_up(kernel);
  waiting_.clear();
  ++batch_;
}

void Collider::give_handlers_their_turns(Kernel& kernel) {
  for (const std::uint32_t slot : waiting_) kernel.join_instant(handler_at(slot));
  waiting_.clear();
  ++batch_;
}

Handler& Collider::handler_at(std::uint32_t slot) const {
  return static_cast<Handler&>(run_.slot(slot));
}

void Collider::run_tick(Kernel& kernel) {
  auto last = wall_offsets_.begin();
  for (const Declaration& declaration : plan_.declarations) {
    if (!declaration.offset) continue;
    const double offset = run_[*declaration.offset];
    const double speed = (offset - std::exchange(*last++, offset)) / kernel.options().slice;
    engine_->move_wall(kernel.time(), declaration.first, std::array{offset, speed}, infinity);
  }
  for (const Collision& collision : engine_->tick(kernel.time())) {
    ++kernel.counters().firings;
    react(collision);
  }
  views_.publish(kernel, *engine_);
  give_handlers_their_turns(kernel);
  book_next(kernel);
}

/// True if a handler will fire.
bool Collider::react(const Collision& collision) {
  const Hit hit = hit_of(collision, plan_.slot);
  for (const Observer& observer : observers_) observer(run_, hit);
  if (plan_.handlers.empty() || collision.second >= plan_.size) return false;

  matches_.clear();
  for (const Id id : {collision.first, collision.second}) {
    const auto lists = plan_.handler_lists.begin();
    matches_.insert(matches_.end(), lists + plan_.first_handler[id],
                    lists + plan_.first_handler[id + 1]);
  }
  std::sort(matches_.begin(), matches_.end());
  matches_.erase(std::unique(matches_.begin(), matches_.end()), matches_.end());
  const std::size_t earlier = waiting_.size();
  for (const std::uint32_t slot : matches_) {
    if (handler_at(slot).hear(hit)) waiting_.push_back(slot);
  }
  if (waiting_.size() == earlier) return false;
  last_batch_[collision.first] = last_batch_[collision.second] = batch_;
  return true;
}

Description Collider::explain(Kernel& kernel) {
  std::size_t balls = 0;
  for (Id id = 0; id < engine().size(); ++id) balls += engine().is_sphere(id) ? 1 : 0;
  return {
      "bodies", "world",
      fmt::format("balls: {}; walls: {}; dimension: {}; {}", balls, plan_.size - balls,
                  engine().space().dimension,
                  kernel.is_sliced() ? "overlaps are resolved at each tick"
                                     : "each collision is predicted from the curves of flight")};
}

Collider& collider_at(const Run& run, std::uint32_t slot) {
  return static_cast<Collider&>(run.instance().slot(slot));
}

Collider* collider_of(const Run& run) {
  for (Component* component : run.instance().components()) {
    if (auto* collider = dynamic_cast<Collider*>(component)) return collider;
  }
  return nullptr;
}

}  // namespace saltus::physics
