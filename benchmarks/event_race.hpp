#pragma once

#include <benchmark/benchmark.h>

#include <cmath>
#include <functional>
#include <saltus/core/simulation.hpp>
#include <vector>

#include "require.hpp"

namespace saltus {

/// Runs to the end at a relative tolerance, and appends each event's time. While it is being timed
/// it is given the timer, to pause for any set-up.
using Contender =
    std::function<void(double tolerance, std::vector<double>& times, benchmark::State* timer)>;

/// Leaves the last run's events in `times`.
inline void time_events(benchmark::State& state, const Contender& contender, double tolerance,
                        std::vector<double>& times) {
  for ([[maybe_unused]] auto iteration : state) {
    times.clear();
    contender(tolerance, times, &state);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(times.size()));
}

/// Times a contender at the loosest tolerance, in steps of a factor 10^(1/4), at which every event
/// time is within 1e-8 of the reference, and stays so at the next tolerance.
inline void race(benchmark::State& state, const Contender& contender,
                 const std::vector<double>& reference) {
  std::vector<double> times;
  const auto is_right = [&] {
    return std::equal(times.begin(), times.end(), reference.begin(), reference.end(),
                      [](double a, double b) { return std::abs(a - b) <= 1e-8; });
  };
  const auto run = [&](double tolerance) {
    times.clear();
    contender(tolerance, times, nullptr);
    return is_right();
  };
  const double notch = std::pow(10, 0.25);
  double tolerance = 1e-4;
  while (!run(tolerance) || !run(tolerance / notch)) {
    tolerance /= notch;
    require(tolerance > 2e-15, "some tolerance keeps every event time within 1e-8");
  }
  time_events(state, contender, tolerance, times);
  require(is_right(), "every event time is within 1e-8");
  state.counters["digits"] = -std::log10(tolerance);
}

/// A model whose labelled firings are the events.
inline Contender simulate(const Model& model, double until) {
  return [&model, until](double tolerance, std::vector<double>& times, benchmark::State* timer) {
    std::unique_ptr<Simulation> simulation;
    const auto untimed = [&](const auto& work) {
      if (timer != nullptr) timer->PauseTiming();
      work();
      if (timer != nullptr) timer->ResumeTiming();
    };
    const Options options{.tolerance = {tolerance, tolerance}};
    untimed([&] { simulation = std::make_unique<Simulation>(model, options); });
    simulation->on_log([&](const Run& run, Label) { times.push_back(run.now()); });
    simulation->run_until(until);
    untimed([&] { simulation.reset(); });
  };
}

}  // namespace saltus
