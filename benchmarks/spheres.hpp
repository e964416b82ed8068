#pragma once

#include <benchmark/benchmark.h>

#include <cmath>
#include <numbers>
#include <require.hpp>

namespace saltus {

/// Equal spheres of unit diameter, mass and temperature, in a cube.
struct GasOfSpheres {
  double packing;
  std::size_t count = 4000;

  double side() const {
    return std::cbrt(static_cast<double>(count) * std::numbers::pi / 6 / packing);
  }
  double kinetic() const { return 1.5 * static_cast<double>(count); }

  /// Collisions in a unit of time, by Enskog's theory with the Carnahan-Starling contact value.
  double hit_rate() const {
    const double contact = (1 - packing / 2) / std::pow(1 - packing, 3);
    return static_cast<double>(count) * 12 * packing * contact / std::sqrt(std::numbers::pi);
  }
};

/// Lets each sphere collide twenty times, then times the collisions and gives their rate.
/// `hits_until` advances the gas, and counts its collisions so far.
template <class Advance>
double time_collisions(benchmark::State& state, const GasOfSpheres& gas, Advance hits_until) {
  const double start = 10 * static_cast<double>(gas.count) / gas.hit_rate();
  const double earlier = hits_until(start);
  double time = start;
  double hits = earlier;
  for (auto _ : state) hits = hits_until(time += 100'000 / gas.hit_rate());
  state.SetItemsProcessed(static_cast<std::int64_t>(hits - earlier));
  return (hits - earlier) / (time - start);
}

/// At 49% the lattice may not have melted, and a crystal collides a quarter less often.
inline void require_gas(const GasOfSpheres& gas, double hit_rate, double kinetic) {
  require(std::abs(hit_rate / gas.hit_rate() - 1) < (gas.packing < 0.45 ? 0.02 : 0.35),
          "the collision rate is that of Enskog's theory");
  require(std::abs(kinetic / gas.kinetic() - 1) < 1e-10, "the energy is conserved");
}

}  // namespace saltus
