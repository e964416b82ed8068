// Replications on one thread and on two, in wall-clock time: the shortest that there are, and
// longer ones with a series.

#include <benchmark/benchmark.h>

#include <numbers>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/experiments/experiment.hpp>

#include "require.hpp"

namespace saltus {
namespace {

void replicate(benchmark::State& state, const Model& model, Experiment experiment, double truth) {
  experiment.threads = static_cast<unsigned>(state.range(0));
  experiment.keeps_tables = false;
  while (state.KeepRunning()) {
    const Estimate found = run_experiment(model, experiment).reports.front();
    require(std::abs(found.value - truth) <= 2 * found.half_width, "the mean is near the truth");
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(experiment.replications));
}

void darts(benchmark::State& state) {
  Model model;
  const auto draw = [aim = model.stream("aim")](Run& run) { return run[aim].uniform(); };
  const Variable x = model.state("x", draw);
  const Variable y = model.state("y", draw);
  replicate(state, model, {.replications = 200'000, .reports = {{"pi", 4 * (x * x + y * y < 1)}}},
            std::numbers::pi);
}

void arrivals(benchmark::State& state) {
  Model model;
  const Variable n = model.state("n");
  const auto gap = [gaps = model.stream("gaps")](Run& run) { return run[gaps].exponential(); };
  every(model, gap, [=](Run& run) { run.add(n, 1); });
  replicate(state, model,
            {.until = 1000, .replications = 2000, .reports = {{"n", n}}, .columns = {{"n", n}}},
            1000);
}

void on_threads(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(darts)->Name("replicated_darts/cpp")->Apply(on_threads);
BENCHMARK(arrivals)->Name("replicated_arrivals/cpp")->Apply(on_threads);

}  // namespace
}  // namespace saltus
