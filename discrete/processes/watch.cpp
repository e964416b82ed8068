#include <fmt/core.h>

#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/events/condition.hpp>
#include <saltus/core/expression/text.hpp>
#include <saltus/discrete/processes/patterns.hpp>
#include <saltus/discrete/processes/watch.hpp>

namespace saltus {

/// Follows a condition on steady variables.
class Watch::Listener final : public Component {
 public:
  explicit Listener(Watch& watch)
      : Component({.stage = Stage::conditions}),
        watch_(watch),
        count_(watch.tracks_.size() - 1),
        subscriptions_(Allocator(&watch.scheduler_.pool()).allocate(count_)) {
    for (std::size_t i = 0; i < count_; ++i) {
      std::construct_at(subscriptions_ + i, *watch.tracks_[i + 1], *this);
    }
  }

  ~Listener() override {
    std::destroy_n(subscriptions_, count_);
    Allocator(&watch_.scheduler_.pool()).deallocate(subscriptions_, count_);
  }

  void predict(Kernel& /*kernel*/, Change /*change*/) override {
    if (watch_.is_waiting_ && watch_.holds()) watch_.actor_->nudge(false);
  }

  Description describe() const override { return {"wait", watch_.text()}; }

 private:
  using Allocator = std::pmr::polymorphic_allocator<Subscription>;

  Watch& watch_;
  std::size_t count_;
  Subscription* subscriptions_;
};

/// Follows a condition on curves, from within the pattern's instance.
class Watch::Predictor final : public Component {
 public:
  struct Plan {
    Binding binding;
  };

  Predictor(Instance& instance, const Plan& plan)
      : Component({.stage = Stage::conditions}), condition_(instance, *this, plan.binding) {}

  static Predictor& of(const Instance& instance) {
    return static_cast<Predictor&>(instance.slot(0));
  }

  void predict(Kernel& kernel, Change /*change*/) override {
    const Condition::Reading reading = condition_.read(kernel);
    const bool is_first = std::exchange(is_new_, false);
    passed_at_ = reading.rose && !reading.holds ? kernel.now() : not_a_number;
    if (!watch->is_waiting_) return;
    if (reading.rose) rose_at_ = kernel.now();
    const bool is_due = (std::exchange(lingers_, false) && reading.holds) || reading.rose;
    if (is_due && reading.holds && !is_first && linger(kernel)) return;
    if (is_due || (is_first && condition_.holds_now(kernel))) watch->actor_->nudge(is_first);
    // Between ticks nothing is predicted, so a booking that never comes due keeps the run alive.
    const Time idle = kernel.is_sliced() ? Time{std::numeric_limits<double>::max()} : never;
    kernel.book(*this, reading.undefined ? just_after(kernel.now()) : idle);
  }

  void fire(Kernel& kernel) override {
    if (!watch->is_waiting_) return;
    lingers_ ? kernel.touch(*this, Change::smooth) : watch->fail();
  }

  bool holds(Kernel& kernel) const {
    return condition_.holds() || passed_at_ == kernel.now() || condition_.holds_now(kernel);
  }

  Description describe() const override { return {"wait", watch->text()}; }

  Watch* watch = nullptr;

 private:
  // Guards that began to look at different times may place one crossing a few ulps apart. This
  // holds out for the others, so that events come first and waits end in the order that they began.
  bool linger(Kernel& kernel) {
    const double limit = rose_at_ + 1024 * resolution_at({rose_at_});
    if (kernel.is_sliced() || kernel.next_time() > limit) return false;
    for (const Track* track : watch->tracks_) {
      for (const Subscription* link = track->readers; link != nullptr; link = link->next()) {
        const Component& other = link->reader();
        const bool is_guard = other.traits().turn == Turn::internal && !other.traits().passive;
        const double due = other.due().rounded;
        if (!is_guard || !other.is_booked() || due <= kernel.now() || due > limit) continue;
        kernel.book(*this, other.due());
        return lingers_ = true;
      }
    }
    return false;
  }

  Condition condition_;
  double passed_at_ = not_a_number;
  double rose_at_ = not_a_number;
  bool is_new_ = true;
  bool lingers_ = false;
};

void Watch::declare(Model& model, const Expr& condition) {
  model.declare([condition, slot = model.add_slot()](Compiler& compiler) {
    compiler.add<Predictor>({Condition::compile(compiler, condition, 1.0)}, slot);
  });
}

Watch::Watch(Scheduler& scheduler, const Pattern& pattern, std::span<Track* const> tracks)
    : scheduler_(scheduler),
      pattern_(pattern),
      tracks_(tracks.begin(), tracks.end(), &scheduler.pool()) {}

Watch::~Watch() {
  if (instance_ != nullptr) scheduler_.pool().destroy(instance_);
  if (listener_ == nullptr) return;
  Component* const listener = listener_;
  scheduler_.kernel().retire({&listener, 1});
  scheduler_.pool().destroy(listener_);
}

// Round-off may have left a curve on the wrong side of a boundary that it is on. So this asks of
// the curves' whole error bands, and leaves close calls to the crossing's own rules.
bool Watch::is_met(const Kernel& kernel, const Pattern& pattern, std::span<Track* const> tracks) {
  if (!pattern.moves() || kernel.is_sliced()) {
    const auto read = [&](Variable input) { return kernel.value(*tracks[input.id]); };
    return std::abs(pattern.formula().evaluate(read)) > 0;
  }
  const auto band = pattern.formula().evaluate<Interval>([&](Variable input) {
    const Segment& segment = kernel.segment(*tracks[input.id]);
    if (segment.is_constant()) return Interval(*segment.terms);
    const double age = kernel.time() - segment.origin;
    const double blur = with_slack(kernel.now()) - kernel.now();
    Row<Interval> terms;
    segment.expand(Interval::around(age, blur), 1, 0, terms);
    return terms[0];
  });
  return !band.gap && !band.empty() && !band.contains(0);
}

void Watch::begin() {
  Kernel& kernel = scheduler_.kernel();
  // A prediction is slow, and one that was over at once is likely to be made again.
  const bool is_circling = actor_->traits().turn == Turn::continued;
  scheduler_.count_step("waits for conditions", is_circling ? 16 : 1);
  if (is_met(kernel, pattern_, tracks_)) return actor_->finish(*this);
  is_waiting_ = true;
  Pool& pool = scheduler_.pool();
  if (pattern_.moves()) {
    instance_ = pool.make<Instance>(kernel, pattern_.program(kernel.is_sliced()), tracks_, &pool);
    Predictor::of(*instance_).watch = this;
  } else {
    listener_ = pool.make<Listener>(*this);
    for (const Track* track : tracks_) {
      if (track->writer != nullptr) track->writer->revive(kernel);
    }
    if (std::isnan(value())) kernel.touch(*listener_, Change::jump);
  }
}

bool Watch::holds() {
  if (instance_ != nullptr) return Predictor::of(*instance_).holds(scheduler_.kernel());
  const double now = value();
  if (std::isnan(now)) fail();
  return now != 0;
}

double Watch::value() const {
  return pattern_.formula().evaluate(
      [&](Variable input) { return scheduler_.kernel().value(*tracks_[input.id]); });
}

// An input with no name is a constant.
std::string Watch::text() const {
  return to_text(pattern_.formula().expr(), [&](Variable input) {
    const std::string& name = pattern_.symbols().variables[input.id].name;
    return name.empty() ? fmt::format("{}", tracks_[input.id]->constant) : name;
  });
}

std::string Watch::describe() const { return "'" + text() + "'"; }

void Watch::fail() const {
  const Kernel& kernel = scheduler_.kernel();
  const std::string cause = why_undefined(
      pattern_.formula().expr(), [&](Variable input) { return kernel.value(*tracks_[input.id]); });
  kernel.fail(Failure::invalid,
              fmt::format("'{}' waits until '{}', which is not a number after t = {:.9g}{}{}",
                          actor_->name(), text(), kernel.now(), cause.empty() ? "" : ": ", cause));
}

struct Until::State {
  State(Scheduler& scheduler, const Expr& condition)
      : bound(scheduler.patterns().bind({}, {&condition, 1})),
        watch(scheduler, *bound->pattern, bound->tracks) {}

  std::unique_ptr<BoundPattern> bound;
  Watch watch;
};

Until::Until(Expr condition) : condition_(std::move(condition)) {}
Until::~Until() = default;

double Until::enter(Actor& actor) {
  state_ = std::make_unique<State>(actor.scheduler(), condition_);
  actor.enter(state_->watch);
  return infinity;
}

bool Until::has_won(const Actor& actor, double /*timeout*/) const {
  return actor.winner() == &state_->watch;
}

}  // namespace saltus
