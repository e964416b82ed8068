#pragma once

#include <saltus/core/amount.hpp>
#include <saltus/core/events/scheduled.hpp>
#include <saltus/core/kernel/instance.hpp>
#include <saltus/core/mode.hpp>
#include <saltus/core/model.hpp>

namespace saltus {

/// Sees a run, and cannot change it.
using Observer = std::function<void(const Run&)>;

/// One run of a model as its actions see it: the clock, the state, and the calendar.
class Run {
 public:
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  double now() const { return kernel_.now(); }
  const Options& options() const { return kernel_.options(); }
  const Counters& counters() const { return kernel_.counters(); }
  const Symbols& symbols() const { return instance_.program().symbols; }

  /// The present value, interpolated on the curve. Reading changes nothing.
  double operator[](Variable variable) const { return kernel_.value(track(variable)); }
  double operator[](const Formula& formula) const {
    return formula.evaluate([this](Variable variable) { return (*this)[variable]; });
  }
  /// Compiles the expression each time; in a frequent action, read a `Formula`.
  double operator[](const Expr& expr) const { return (*this)[observable(expr)]; }

  Random& operator[](Stream stream) {
    if (stream.index >= streams_.size()) [[unlikely]]
      refuse_foreign("stream");
    return streams_[stream.index];
  }

  /// Whatever a handle with a `read` stands for, such as a `Statistic` or an `Owned` object.
  template <class Handle>
  auto operator[](const Handle& handle) const -> decltype(handle.read(*this)) {
    return handle.read(*this);
  }

  /// As `Formula(expr)`, except that a comparison being slid along gives its blend.
  Formula observable(const Expr& expr) const;

  /// Gives a state a new value, and so invalidates the predictions that read it.
  void set(Variable variable, double value) {
    Track& target = track(variable);
    if (target.is_read_only || std::isnan(value)) [[unlikely]] {
      refuse_assignment(variable);
    }
    set(target, value);
  }
  void set(Track& target, double value) {
    kernel_.hold(target, value);
    if (target.writer == nullptr) return;
    ++curves_assigned_;
    target.writer->assigned(kernel_, target);
  }
  void add(Variable variable, double change) { set(variable, (*this)[variable] + change); }
  void enter(const Arm& arm) { set(arm.mode, arm.index); }

  /// Books a plain event. At one instant these follow the model's own events, first booked first.
  /// A time that is past or not a number is refused.
  EventId schedule_at(double time, Action action);
  EventId schedule_in(double delay, Action action);

  /// False if it has fired or been cancelled already.
  bool cancel(EventId event);
  bool reschedule(EventId event, double time);

  /// Counts a firing of the label and tells its observers, around the action if there is one.
  void log(Label label, const Action& action = {});

  /// Firings since the start, and since the warm-up ended. A flow's count has a fraction too,
  /// which `count` drops and `run[label.count]` keeps.
  std::uint64_t count(Label label) const;
  double count_since_warmup(Label label) const;

  /// Ends the run, and drops the rest of this instant.
  void stop() { kernel_.stop(); }

  /// Has the present `run_until` return after this instant. The run can go on.
  void pause() {
    paused_ = true;
    kernel_.allow_leaps(false);
  }

  bool is_warming_up() const { return warmup_.is_booked(); }

  // What follows is for components and handles.

  /// What a higher layer keeps in a run. It ends before all else, and may have variables of its
  /// own.
  class Extension {
   public:
    virtual ~Extension() = default;
    virtual Track* find(Variable variable) const = 0;
    virtual const std::string& name(Variable variable) const = 0;
  };

  Extension* extension() const { return extension_; }
  void extend(std::unique_ptr<Extension> extension) { extension_ = extension.release(); }

  Kernel& kernel() { return kernel_; }
  const Kernel& kernel() const { return kernel_; }
  const Instance& instance() const { return instance_; }
  Track& track(Variable variable) const {
    if (variable.id >= instance_.variable_count()) [[unlikely]] {
      return loose_track(variable);
    }
    return instance_.track(variable);
  }
  const std::string& name(Variable variable) const;

  /// The component that a handle keeps at a slot.
  Component& slot(std::uint32_t index) const {
    if (index >= instance_.slot_count()) [[unlikely]]
      refuse_foreign("handle");
    return instance_.slot(index);
  }

  /// Whether any observer must be told of each firing of the label.
  bool is_observed(Label label) const {
    const LabelState& state = labels_[label.index];
    return !(log_observers_.empty() && state.before.empty() && state.after.empty());
  }

  /// How often an action has assigned a variable that something else moves.
  std::uint64_t curves_assigned() const { return curves_assigned_; }

  /// The time, checked as `schedule_at` does it.
  Time future(const Time& time) const;

 protected:
  Run(std::shared_ptr<const Program> program, Options&& options);
  ~Run();

  struct LabelState {
    std::vector<Observer> before, after;
    double count_in_warmup = 0;
  };

  LabelState& state_of(Label label);

  struct Clock : Track {
    Clock();
  };

  /// Has the statistics and counts forget what came before it.
  struct Warmup final : Component {
    Warmup() : Component({.passive = true}) {}
    void fire(Kernel& kernel) override;
    Description describe() const override { return {"timer", "end of warm-up"}; }
  };

  Kernel kernel_;
  Clock clock_;
  Track* clock_import_ = &clock_;
  Instance instance_;
  ScheduledEvents scheduled_;
  Warmup warmup_;
  std::vector<Random> streams_;
  std::vector<LabelState> labels_;
  std::vector<std::function<void(const Run&, Label)>> log_observers_;
  std::uint64_t curves_assigned_ = 0;
  bool paused_ = false;
  Extension* extension_ = nullptr;  ///< Owned; it must stay reachable while it is destroyed.

 private:
  [[noreturn]] static void refuse_foreign(const char* kind);
  Track& loose_track(Variable variable) const;
  void set_initial_values();
  [[noreturn]] void refuse_assignment(Variable variable) const;
};

}  // namespace saltus
