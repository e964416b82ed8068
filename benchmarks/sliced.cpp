#include <benchmark/benchmark.h>

#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>
#include <saltus/continuous/continuous.hpp>
#include <saltus/continuous/ode/odeint_system.hpp>
#include <saltus/frontend/language/load.hpp>

#include "require.hpp"

// The cost of a tick: predator and prey, with a cull whenever the prey reaches 5.

namespace saltus {
namespace {

constexpr double slice = 0.001, until = 300;
constexpr std::int64_t ticks = 300'000;

struct Ending {
  double harvests;
  double prey;
};

using Pair = std::array<double, 2>;

constexpr auto harvest_rates = [](const Pair& x, Pair& out, double /*time*/) {
  out = {1.5 * x[0] - x[0] * x[1], x[0] * x[1] - 3 * x[1]};
};

Ending by_hand() {
  boost::numeric::odeint::runge_kutta4_classic<Pair> stepper;
  Pair state{1, 1};
  benchmark::DoNotOptimize(state);
  double harvests = 0;
  for (std::int64_t tick = 0; tick < ticks; ++tick) {
    stepper.do_step(harvest_rates, state, static_cast<double>(tick) * slice, slice);
    if (state[0] < 5) continue;
    state = {1, state[1] + 1};
    ++harvests;
  }
  return {harvests, state[0]};
}

void time_ticks(benchmark::State& state, const std::function<Ending()>& run) {
  Ending ending{};
  for ([[maybe_unused]] auto iteration : state) ending = run();
  state.SetItemsProcessed(state.iterations() * ticks);
  require(ending.harvests == 182, "there are 182 harvests");
  require(std::abs(ending.prey - by_hand().prey) < 1e-6, "the prey ends as it does by hand");
}

void baseline(benchmark::State& state) { time_ticks(state, by_hand); }

void from_cpp(benchmark::State& state) {
  Model model;
  const Variable prey = model.state("prey", 1), predators = model.state("predators", 1);
  odeint_system(model, std::array{prey, predators}, harvest_rates);
  const Label harvest = model.label("harvest");
  when(model, prey >= 5, [=](Run& run) {
    run.set(prey, 1);
    run.add(predators, 1);
    run.log(harvest);
  });
  time_ticks(state, [&] {
    Simulation simulation(model, {.slice = slice});
    simulation.run_until(until);
    return Ending{simulation[harvest.count], simulation[prey]};
  });
}

void from_text(benchmark::State& state) {
  const LoadedModel loaded = load_model_text(R"(
    state prey = 1, predators = 1
    prey' = 1.5 * prey - prey * predators
    predators' = prey * predators - 3 * predators
    when harvest: prey >= 5 { prey := 1; predators += 1 }
    report harvests = count(harvest), prey)");
  time_ticks(state, [&] {
    Simulation simulation(loaded.model, {.slice = slice});
    simulation.run_until(until);
    return Ending{loaded.reports[0].value(simulation), loaded.reports[1].value(simulation)};
  });
}

BENCHMARK(baseline)->Name("sliced_harvest/baseline");
BENCHMARK(from_cpp)->Name("sliced_harvest/cpp");
BENCHMARK(from_text)->Name("sliced_harvest/model");

}  // namespace
}  // namespace saltus
