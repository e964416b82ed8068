#include <mm1.hpp>
#include <saltus/core/simulation.hpp>
#include <saltus/frontend/language/load.hpp>

namespace saltus {
namespace {

void from_text(benchmark::State& state) {
  const LoadedModel loaded = load_model_text(R"(
    resource desk
    process customer() {
      state arrived = t
      use desk { wait exponential(mean = 1) }
      tally stay = t - arrived
    }
    every exponential(rate = 0.9) { start customer() }
    report served = count(stay), total = integral(stay))");
  Simulation simulation(loaded.model, loaded.options);
  mm1::measure(state, 1, [&](double end) {
    simulation.run_until(end);
    return mm1::Stays{static_cast<std::int64_t>(loaded.reports[0].value(simulation)),
                      loaded.reports[1].value(simulation)};
  });
}

BENCHMARK(from_text)->Name("mm1_entities/model");

}  // namespace
}  // namespace saltus
