#include <saltus/continuous/bodies/bodies.hpp>
#include <saltus/continuous/bodies/output.hpp>
#include <saltus/core/simulation.hpp>
#include <spheres.hpp>
#include <spheres_baseline.hpp>

namespace saltus {
namespace {

struct Scene {
  explicit Scene(const GasOfSpheres& gas, Edges edges = Edges::periodic, double gravity = 0)
      : world(model, {.size = {gas.side(), gas.side(), gas.side()},
                      .edges = edges,
                      .gravity = {0, 0, -gravity}}) {}

  Bodies fill(const GasOfSpheres& gas) {
    return world.balls("gas", {.count = gas.count, .radius = 0.5, .temperature = 1});
  }

  double time(benchmark::State& state, const GasOfSpheres& gas, Simulation& simulation) const {
    return time_collisions(state, gas, [&](double time) {
      simulation.run_until(time);
      return simulation[hits];
    });
  }

  Model model;
  World world;
  Variable hits = world.hits();
  Variable kinetic = world.kinetic();
};

void baseline(benchmark::State& state, GasOfSpheres gas) {
  Scene scene(gas);
  scene.fill(gas);
  std::vector<PlainGas::Point> positions, velocities;
  for (const auto& [body, ball] : snapshot(Simulation(scene.model)).balls) {
    positions.push_back(ball.position);
    velocities.push_back(ball.velocity);
  }
  PlainGas plain(gas.side(), positions, velocities);
  const double rate = time_collisions(state, gas, [&](double time) {
    plain.run_until(time);
    return plain.hits();
  });
  require_gas(gas, rate, plain.kinetic());
}

void plain(benchmark::State& state, GasOfSpheres gas) {
  Scene scene(gas);
  scene.fill(gas);
  Simulation simulation(scene.model);
  const double rate = scene.time(state, gas, simulation);
  require_gas(gas, rate, simulation[scene.kinetic]);
}

void with_handler(benchmark::State& state, GasOfSpheres gas) {
  Scene scene(gas);
  const Bodies all = scene.fill(gas);
  const Variable handled = scene.model.state("handled");
  scene.world.on_hit(all, all, [=](Run& run, const Hit& /*hit*/) { run.add(handled, 1); });
  Simulation simulation(scene.model);
  const double rate = scene.time(state, gas, simulation);
  require_gas(gas, rate, simulation[scene.kinetic]);
  require(simulation[handled] == simulation[scene.hits],
          "the handler runs once for each collision");
}

void time_conservative(benchmark::State& state, const GasOfSpheres& gas, const Scene& scene,
                       double gravity) {
  Simulation simulation(scene.model);
  const auto energy = [&] {
    double total = simulation[scene.kinetic];
    for (const auto& [body, ball] : snapshot(simulation).balls)
      total += ball.mass * gravity * ball.position[2];
    return total;
  };
  const double initial = energy();
  scene.time(state, gas, simulation);
  require(std::abs(energy() / initial - 1) < 1e-10, "the energy is conserved");
}

void in_a_box(benchmark::State& state, GasOfSpheres gas, double gravity) {
  Scene scene(gas, Edges::reflecting, gravity);
  scene.fill(gas);
  time_conservative(state, gas, scene, gravity);
}

/// Spheres ten times as wide stand in layers beside the gas, and take the same share of their room.
void with_large_spheres(benchmark::State& state, GasOfSpheres gas, std::size_t large) {
  const GasOfSpheres whole{gas.packing, gas.count + 1000 * large};
  const double side = whole.side();
  const double split = std::max(
      10.0, side * (1 - static_cast<double>(gas.count) / static_cast<double>(whole.count)) - 1);
  Scene scene(whole);
  scene.world.balls(
      "large",
      {.count = large, .radius = 5, .temperature = 1, .mass = 1000, .to = {side, side, split}});
  scene.world.balls("gas", {.count = gas.count,
                            .radius = 0.5,
                            .temperature = 1,
                            .from = {0, 0, split},
                            .to = {side, side, side}});
  time_conservative(state, gas, scene, 0);
}

[[maybe_unused]] const bool registered = [] {
  using benchmark::RegisterBenchmark;
  for (const int percent : {10, 30, 49}) {
    const std::string name = "spheres_" + std::to_string(percent);
    const GasOfSpheres gas{percent / 100.0};
    RegisterBenchmark((name + "/baseline").c_str(), baseline, gas);
    RegisterBenchmark((name + "/cpp").c_str(), plain, gas);
  }
  const GasOfSpheres gas{0.3};
  RegisterBenchmark("spheres_30_of_256000/cpp", plain, GasOfSpheres{0.3, 256'000})->Iterations(5);
  RegisterBenchmark("spheres_30_handler/cpp", with_handler, gas);
  RegisterBenchmark("spheres_30_walls/cpp", in_a_box, gas, 0.0);
  RegisterBenchmark("spheres_30_gravity/cpp", in_a_box, gas, 0.5);
  RegisterBenchmark("spheres_30_with_4_large/cpp", with_large_spheres, gas, 4);
  RegisterBenchmark("spheres_30_with_32_large/cpp", with_large_spheres, gas, 32);
  return true;
}();

}  // namespace
}  // namespace saltus
