// Drops a ball, and fails unless it bounces when it should.

#include <cstdlib>
#include <iostream>
#include <saltus/continuous/continuous.hpp>

int main() {
  saltus::Model model;
  const saltus::Variable y = model.state("y", 20), v = model.state("v");
  derivative(model, y, v);
  derivative(model, v, -10);
  when(model, y <= 0, [=](saltus::Run& run) { run.set(v, -run[v] / 2); });

  saltus::Simulation simulation(model);
  simulation.run_until(3);
  std::cout << "one second after its bounce the ball is at " << simulation[y] << " m\n";
  return std::abs(simulation[y] - 5) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
