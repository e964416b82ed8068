// Hares and foxes (Lotka and Volterra). Whenever the hares reach a limit, a share of them is taken.
// Between harvests the system conserves a quantity, which checks the integration.

#include <saltus/continuous/continuous.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  Model model;
  const Variable hares = model.state("hares", 40.0);
  const Variable foxes = model.state("foxes", 20.0);
  derivative(model, hares, hares - 0.02 * hares * foxes);
  derivative(model, foxes, 0.005 * hares * foxes - 0.5 * foxes);
  when(model, hares >= 180, [=](Run& run) { run.set(hares, 0.7 * run[hares]); }).named("harvest");

  const Formula conserved(0.005 * hares - 0.5 * log(hares) + 0.02 * foxes - log(foxes));
  const Label harvest = model.label("harvest");

  Simulation simulation(model);
  const double at_first = simulation[conserved];
  simulation.after(harvest, [=](const Run& run) {
    fmt::print("harvest in year {:.3f}, with {:.1f} foxes about\n", run.now(), run[foxes]);
  });
  simulation.run_until(40);

  const double each_harvest = 0.005 * (126 - 180) - 0.5 * std::log(0.7);
  const auto harvests = static_cast<double>(simulation.count(harvest));
  expect("change in the conserved quantity", simulation[conserved] - at_first,
         harvests * each_harvest, 1e-7);
}
