// A granular gas cools as its collisions lose energy. While it stays uniform, its temperature
// follows Haff's law, 1 / (1 + t / tau)^2, with tau from Enskog's collision rate.

#include <numbers>
#include <saltus/continuous/bodies/bodies.hpp>
#include <saltus/core/simulation.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  constexpr std::size_t count = 2048;
  constexpr double packing = 0.05, restitution = 0.95;
  const double side = std::cbrt(count * std::numbers::pi / 6 / packing);

  Model model;
  World world(model,
              {.size = {side, side, side}, .edges = Edges::periodic, .restitution = restitution});
  world.balls("grains", {.count = count, .radius = 0.5, .temperature = 1});
  const Formula temperature(world.kinetic() / (1.5 * count));

  const double contact = (1 - packing / 2) / std::pow(1 - packing, 3);
  const double collision_rate = 24 * packing * contact / std::sqrt(std::numbers::pi);
  const double tau = 6 / ((1 - restitution * restitution) * collision_rate);

  Simulation simulation(model);
  for (const double age : {1, 2, 4, 9}) {
    simulation.run_until(age * tau);
    const double haff = 1 / ((1 + age) * (1 + age));
    expect("temperature", simulation[temperature], haff, 0.05 * haff);
  }
}
