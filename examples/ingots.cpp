// Ingots cool while they queue for a soaking pit, as in docs/processes.md.

#include <saltus/discrete/discrete.hpp>
using namespace saltus;

Process ingot(Run& run, Resource pit, Observations stay) {
  const double arrived = run.now();
  Attributes own(run);
  const Variable temp = own.state("temp", 600);
  own.derivative(temp, 0.1 * (20 - temp));       // it cools in the queue
  const Hold place = co_await run[pit].seize();  // released at the closing brace
  own.derivative(temp, 0.4 * (1400 - temp));
  co_await until(temp >= 1200);  // predicted, never polled
  run[stay].add(run.now() - arrived);
}

int main() {
  Model model;
  const Resource pit(model, "pit", 4);
  const Observations stay(model, "stay");
  every(model, 1.0, starting(ingot, pit, stay));
  Simulation simulation(model);
  simulation.run_until(100);
  return simulation[stay].tally().mean() > 0 ? 0 : 1;
}
