#include <fmt/core.h>

#include <saltus/core/simulation.hpp>
#include <saltus/frontend/language/load.hpp>
#include <spheres.hpp>

namespace saltus {
namespace {

void from_text(benchmark::State& state, GasOfSpheres gas) {
  const LoadedModel loaded = load_model_text(fmt::format(R"(
    world(size = [{0}, {0}, {0}], edges = periodic)
    balls gas(count = {1}, radius = 0.5, temperature = 1)
    report hits = world.hits, kinetic = world.kinetic)",
                                                         gas.side(), gas.count));
  Simulation simulation(loaded.model, loaded.options);
  const double rate = time_collisions(state, gas, [&](double time) {
    simulation.run_until(time);
    return loaded.reports[0].value(simulation);
  });
  require_gas(gas, rate, loaded.reports[1].value(simulation));
}

[[maybe_unused]] const bool registered = [] {
  for (const int percent : {10, 30, 49}) {
    benchmark::RegisterBenchmark(fmt::format("spheres_{}/model", percent).c_str(), from_text,
                                 GasOfSpheres{percent / 100.0});
  }
  return true;
}();

}  // namespace
}  // namespace saltus
