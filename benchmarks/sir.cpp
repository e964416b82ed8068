// Exact jumps: an epidemic, one run at a time and as an ensemble, and rings of growing size.

#include <benchmark/benchmark.h>

#include <functional>
#include <random>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/reactions/reactions.hpp>
#include <saltus/frontend/language/load.hpp>

#include "require.hpp"

namespace saltus {
namespace {

constexpr double people = 10'000;
constexpr double first_cases = 100;
constexpr double end_time = 200;
constexpr std::uint64_t ensemble_size = 1600;

/// The final size of the ODE is 9412, and runs scatter around it by about 35.
void require_final_size(double recovered, double runs) {
  require(std::abs(recovered / runs - 9412) < 5 + 200 / std::sqrt(runs), "9412 people recover");
}

void baseline(benchmark::State& state, std::uint64_t runs_at_once) {
  using Counts = std::vector<double>;
  const std::vector<std::function<double(const Counts&)>> laws{
      [](const Counts& n) { return 0.3 / people * n[0] * n[1]; },
      [](const Counts& n) { return 0.1 * n[1]; }};
  const std::vector<Counts> changes{{-1, 1, 0}, {0, -1, 1}};
  std::mt19937_64 random(1);
  std::exponential_distribution<double> exponential;
  std::uniform_real_distribution<double> uniform;
  std::vector<double> rates(laws.size());
  std::int64_t jumps = 0;

  const auto run = [&] {
    Counts counts{people - first_cases, first_cases, 0};
    for (double time = 0;; ++jumps) {
      double total = 0;
      for (std::size_t i = 0; i < laws.size(); ++i) total += rates[i] = laws[i](counts);
      if (total == 0) return counts[2];
      time += exponential(random) / total;
      if (time > end_time) return counts[2];
      double target = uniform(random) * total;
      std::size_t chosen = 0;
      while (chosen + 1 < rates.size() && (target -= rates[chosen]) >= 0) ++chosen;
      for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += changes[chosen][i];
    }
  };
  double recovered = 0;
  double runs = 0;
  while (state.KeepRunning()) {
    for (std::uint64_t k = 0; k < runs_at_once; ++k, ++runs) recovered += run();
  }
  require_final_size(recovered, runs);
  state.SetItemsProcessed(jumps);
}

enum class Form { cpp, model, saturating, timed };

struct Epidemic {
  Model model;
  Expr recovered;
};

Epidemic epidemic(Form form) {
  if (form == Form::model) {
    LoadedModel loaded = load_model_text(R"(
      param N = 10000
      state S = 0.99 * N, I = 0.01 * N, R = 0
      jump S + I -> 2 I @ 0.3 * S * I / N
      jump I -> R @ 0.1 * I
      record R)");
    return {std::move(loaded.model), loaded.columns.front().value};
  }
  Model model;
  const Variable s = model.state("S", people - first_cases);
  const Variable i = model.state("I", first_cases);
  const Variable r = model.state("R");
  const Variable beta = model.state("beta", 0.3);
  // The variants change the work and, to keep one check for all, next to nothing else.
  const Expr crowd = form == Form::saturating ? people + 1e-6 * i : people;
  if (form == Form::timed) {
    every(model, 1, [=](Run& run) { run.set(beta, 0.600001 - run[beta]); });
  }
  jump(model, s + i, 2 * i, beta * s * i / crowd);
  jump(model, i, r, 0.1 * i);
  return {std::move(model), r};
}

void one_by_one(benchmark::State& state, Form form) {
  const auto [model, recovered] = epidemic(form);
  Options options;
  double total = 0;
  std::uint64_t jumps = 0;
  for (; state.KeepRunning(); ++options.replication) {
    Simulation run(model, options);
    run.run_until(end_time);
    total += run[recovered.variable()];
    jumps += run.counters().firings;
  }
  require_final_size(total, static_cast<double>(options.replication));
  state.SetItemsProcessed(static_cast<std::int64_t>(jumps));
}

void ensemble(benchmark::State& state, Form form) {
  const auto [model, recovered] = epidemic(form);
  const Experiment experiment{.until = end_time,
                              .replications = ensemble_size,
                              .threads = 1,
                              .reports = {{"R", recovered}}};
  std::uint64_t jumps = 0;
  while (state.KeepRunning()) {
    const Results results = run_experiment(model, experiment);
    require_final_size(results.report("R").value * ensemble_size, ensemble_size);
    jumps += results.work.firings;
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(jumps));
}

/// Patches in a ring, each with four reactions: infection, recovery, loss of immunity, and travel.
void ring(benchmark::State& state, std::size_t reactions) {
  Model model;
  std::vector<Variable> s, i, r;
  for (std::size_t k = 0; k < reactions / 4; ++k) {
    s.push_back(model.state("S", 330));
    i.push_back(model.state("I", 335));
    r.push_back(model.state("R", 335));
  }
  for (std::size_t k = 0; k < s.size(); ++k) {
    jump(model, s[k] + i[k], 2 * i[k], 0.3 * s[k] * i[k] / 1000);
    jump(model, i[k], r[k], 0.1 * i[k]);
    jump(model, r[k], s[k], 0.1 * r[k]);
    jump(model, i[k], i[(k + 1) % s.size()], 0.05 * i[k]);
  }
  const auto patches = static_cast<double>(s.size());
  Simulation run(model);
  while (state.KeepRunning()) run.run_until(run.now() + 1000 / patches);
  double total = 0;
  for (std::size_t k = 0; k < s.size(); ++k) total += run[s[k]] + run[i[k]] + run[r[k]];
  require(total == 1000 * patches, "nobody is lost");
  const double pace = static_cast<double>(run.counters().firings) / (run.now() * patches);
  require(std::abs(pace - 116.7) < 3, "jumps come at the rate of the equilibrium");
  state.SetItemsProcessed(static_cast<std::int64_t>(run.counters().firings));
}

BENCHMARK_CAPTURE(baseline, , 1)->Name("sir_jumps/baseline");
BENCHMARK_CAPTURE(one_by_one, , Form::cpp)->Name("sir_jumps/cpp");
BENCHMARK_CAPTURE(one_by_one, , Form::model)->Name("sir_jumps/model");
BENCHMARK_CAPTURE(one_by_one, , Form::saturating)->Name("sir_jumps_saturating/cpp");
BENCHMARK_CAPTURE(one_by_one, , Form::timed)->Name("sir_jumps_timed/cpp");
BENCHMARK_CAPTURE(baseline, , ensemble_size)->Name("sir_ensemble/baseline");
BENCHMARK_CAPTURE(ensemble, , Form::cpp)->Name("sir_ensemble/cpp");
BENCHMARK_CAPTURE(ensemble, , Form::model)->Name("sir_ensemble/model");
BENCHMARK_CAPTURE(ensemble, , Form::saturating)->Name("sir_ensemble_saturating/cpp");
BENCHMARK_CAPTURE(ensemble, , Form::timed)->Name("sir_ensemble_timed/cpp");
BENCHMARK_CAPTURE(ring, , 16)->Name("sir_ring_16/cpp");
BENCHMARK_CAPTURE(ring, , 16'000)->Name("sir_ring_16000/cpp");

}  // namespace
}  // namespace saltus
