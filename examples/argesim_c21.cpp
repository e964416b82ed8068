// ARGESIM benchmark C21: the bouncing ball. Infinitely many bounces fit into a finite time. The
// run goes to that limit, and `settle` says what follows.

#include <saltus/continuous/continuous.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  constexpr double g = 9.81;
  constexpr double height = 10;

  Model model;
  const Variable e = model.parameter("e", 0.9);
  const Variable y = model.state("y", height);
  const Variable v = model.state("v", 0.0);
  const Mode ball(model, "ball", {"flying", "resting"});
  const Arm flying = ball["flying"];
  const Arm resting = ball["resting"];

  derivative(flying, y, v);
  derivative(flying, v, -g);
  when(flying, y <= 0, [=](Run& run) { run.set(v, -run[e] * run[v]); }).settle([=](Run& run) {
    run.enter(resting);
  });

  // One compiled model serves any number of runs. Each ends when nothing is left to happen.
  for (const double kept : {0.0, 0.5, 0.9}) {
    Simulation simulation(model, {.values = {{e, kept}}});
    simulation.run();
    fmt::print("e = {}, ", kept);
    expect("at rest from", simulation.now(), std::sqrt(2 * height / g) * (1 + kept) / (1 - kept),
           1e-9);
  }
}
