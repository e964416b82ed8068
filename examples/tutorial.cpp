// The bouncing ball of docs/tutorial.md.

#include <fmt/core.h>

#include <saltus/continuous/continuous.hpp>

using namespace saltus;

int main() {
  Model model;
  const Variable y = model.state("y", 1.0);
  const Variable v = model.state("v", 12.0);
  derivative(model, y, v);
  derivative(model, v, -9.81);
  when(model, y <= 0, [=](Run& run) { run.set(v, -0.8 * run[v]); });
  const Statistic height(model, y);

  Simulation simulation(model);
  simulation.run_until(5);
  fmt::print("top: {}\n", simulation[height].highest);
}
