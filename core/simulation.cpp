#include <fmt/core.h>

#include <algorithm>
#include <saltus/core/simulation.hpp>

namespace saltus {

Simulation::Simulation(const Model& model, Options options)
    : Run(model.program(options.slice > 0), std::move(options)) {}

Simulation::Simulation(std::shared_ptr<const Program> program, Options options)
    : Run(std::move(program), std::move(options)) {}

Outcome Simulation::run_until(double time, const Predicate& done) {
  if (failure_) std::rethrow_exception(failure_);
  if (running_) throw ModelError("a simulation cannot be run from inside one of its own events");
  if (!(with_slack(time) >= now())) {
    throw ModelError(fmt::format("cannot run until {}: the time is {} already", time, now()));
  }
  try {
    try {
      running_ = true;
      const Outcome outcome = advance(time, done);
      running_ = false;
      return outcome;
    } catch (const ModelError& error) {
      kernel_.fail(Failure::invalid, fmt::format("at t = {}: {}", now(), error.what()));
    }
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

bool Simulation::step() {
  const Counters before = counters();
  const auto progressed = [&](const Run& run) {
    return run.counters().instants != before.instants || run.counters().firings != before.firings;
  };
  run(progressed);
  return progressed(*this);
}

Outcome Simulation::advance(double until, const Predicate& done) {
  last_time_ = with_slack(until);
  paused_ = false;
  kernel_.allow_leaps(!done);
  find_gate();
  // The start is an instant too, and so is a change from outside since the last call.
  kernel_.run_until_quiet(kernel_.is_sliced() ? with_slack(tick_time(ticks_)) : now());
  std::uint64_t asked_at = ~std::uint64_t{0};
  while (!kernel_.is_stopped()) {
    // An observer's own stops must not decide where the run pauses.
    if (done) {
      const std::uint64_t progress = counters().instants + counters().firings;
      paused_ |= std::exchange(asked_at, progress) != progress && done(*this);
    }
    if (poll_) paused_ |= poll_(*this);
    const double next = kernel_.is_sliced() ? tick_time(ticks_ + 1) : kernel_.next_time();
    if (paused_ && next > now()) {
      take_samples(
          [&](double time) { return time <= with_slack(now()) && with_slack(time) < next; });
      return Outcome::paused;
    }
    if (until == infinity && !kernel_.has_live_bookings()) break;
    if (next > gate_) [[unlikely]] {
      const bool ends = next > last_time_;
      const auto is_due = [&](double time) {
        return ends ? time <= last_time_ : with_slack(time) < next;
      };
      if (!take_samples(std::cref(is_due))) return Outcome::paused;
      if (ends) {
        kernel_.set_time({until});
        return Outcome::reached;
      }
    }
    if (done) kernel_.set_gate(next);
    if (kernel_.is_sliced()) {
      ++ticks_;
      kernel_.run_tick(next);
    } else {
      kernel_.run_next_instant();
    }
  }
  take_samples([&](double time) { return time <= with_slack(now()); });
  return kernel_.is_stopped() ? Outcome::stopped : Outcome::exhausted;
}

double Simulation::tick_time(std::uint64_t tick) const {
  return options().from + static_cast<double>(tick) * options().slice;
}

double Simulation::time_of(const Sampler& sampler) const {
  return options().from + sampler.grid.span * static_cast<double>(sampler.index) /
                              static_cast<double>(sampler.grid.intervals);
}

// A sample only reads segments, so the clock is lent to it and nothing goes on the calendar.
// False if the poll cut it short, which leaves the clock at the last sample.
bool Simulation::take_samples(const std::function<bool(double)>& is_due) {
  const Time resume = kernel_.time();
  while (!samplers_.empty()) {
    Sampler& next = *std::min_element(
        samplers_.begin(), samplers_.end(),
        [&](const Sampler& a, const Sampler& b) { return time_of(a) < time_of(b); });
    const double time = time_of(next);
    if (!is_due(time)) break;
    kernel_.set_time(time > resume.rounded ? Time{time} : resume);
    ++next.index;
    next.observer(*this);
    if (poll_ && time > resume.rounded && poll_(*this)) return false;
  }
  kernel_.set_time(resume);
  find_gate();
  return true;
}

void Simulation::find_gate() {
  gate_ = last_time_;
  for (const Sampler& sampler : samplers_) gate_ = std::min(gate_, with_slack(time_of(sampler)));
  kernel_.set_gate(gate_);
}

void Simulation::sample(Grid grid, Observer observer) {
  const double gap = grid.span / static_cast<double>(grid.intervals);
  if (!(gap < infinity && now() + gap > now())) {
    throw ModelError(fmt::format(
        "samples are {} apart; that must be finite, and long enough to move the clock", gap));
  }
  Sampler sampler{grid, std::move(observer)};
  sampler.index = static_cast<std::uint64_t>(std::max(0.0, (now() - options().from) / gap));
  while (with_slack(time_of(sampler)) < now()) ++sampler.index;
  samplers_.push_back(std::move(sampler));
  find_gate();
}

void Simulation::before(Label label, Observer observer) {
  state_of(label).before.push_back(std::move(observer));
}

void Simulation::after(Label label, Observer observer) {
  state_of(label).after.push_back(std::move(observer));
}

void Simulation::on_log(std::function<void(const Run&, Label)> observer) {
  log_observers_.push_back(std::move(observer));
}

void Simulation::trace(std::function<void(const TraceRecord&)> tracer) {
  kernel_.set_tracer(std::move(tracer));
}

std::vector<Description> Simulation::explain() {
  std::vector<Description> parts;
  for (Component* component : instance_.components()) {
    if (Description part = component->explain(kernel_); !part.kind.empty()) {
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

}  // namespace saltus
