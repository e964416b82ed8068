#pragma once

#include <exception>
#include <functional>
#include <list>
#include <saltus/core/run.hpp>
#include <vector>

namespace saltus {

/// Why a call to run returned.
enum class Outcome {
  reached,    ///< The clock is at the time asked for.
  exhausted,  ///< Nothing is left to happen.
  paused,     ///< By `Run::pause`, or by the condition given.
  stopped     ///< By `Run::stop`; the run is over.
};

/// Evenly spaced times from the start of the run: `span / intervals` apart.
struct Grid {
  double span;
  std::uint64_t intervals = 1;
};

/// One run of a model, and the means to advance and observe it. A run that fails throws `RunError`,
/// now and on any further call, and stays readable. Running in pieces gives the same bits as whole.
class Simulation final : public Run {
 public:
  /// Asked after each instant whether to pause there.
  using Predicate = std::function<bool(const Run&)>;

  explicit Simulation(const Model& model, Options options = {});

  /// From `model.program(options.slice > 0)`, which takes a lock that many runs need not repeat.
  Simulation(std::shared_ptr<const Program> program, Options options);

  /// Fires all that is due up to `time`, that time included, and leaves the clock there.
  Outcome run_until(double time, const Predicate& done = {});

  /// Runs until nothing is left to happen.
  Outcome run(const Predicate& done = {}) { return run_until(infinity, done); }

  /// Runs the next instant or tick. False if there was none.
  bool step();

  /// Calls the observer at each time of the grid that is still to come, after all events there.
  void sample(Grid grid, Observer observer);
  void sample_every(double gap, Observer observer) { sample({gap}, std::move(observer)); }

  /// Calls the observer at each firing of the label, before or after its action.
  void before(Label label, Observer observer);
  void after(Label label, Observer observer);

  /// Calls the observer at each firing of any label, before its action.
  void on_log(std::function<void(const Run&, Label)> observer);

  /// For progress and interruption: asked whenever the clock stops, if only for an observer or a
  /// sample. If it says true, the run pauses as soon as it can.
  void poll(Predicate should_pause) { poll_ = std::move(should_pause); }

  /// Reports each booking, cancellation and firing.
  void trace(std::function<void(const TraceRecord&)> tracer);

  /// The blocks, with the method of each, and the guards, with what each watches.
  std::vector<Description> explain();

 private:
  struct Sampler {
    Grid grid;
    Observer observer;
    std::uint64_t index = 0;
  };

  Outcome advance(double until, const Predicate& done);
  double tick_time(std::uint64_t tick) const;
  double time_of(const Sampler& sampler) const;
  bool take_samples(const std::function<bool(double)>& is_due);
  void find_gate();

  std::list<Sampler> samplers_;
  double last_time_ = infinity;  ///< The last that the present call runs.
  double gate_ = infinity;       ///< The last that needs no sample taken first.
  std::uint64_t ticks_ = 0;
  Predicate poll_;
  bool running_ = false;
  std::exception_ptr failure_;
};

}  // namespace saltus
