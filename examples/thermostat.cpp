// A heater keeps a room between 18 and 22 degrees. Each arm of the mode has its own derivative and
// its own event, and the statistics come from the curves themselves, not from samples.

#include <saltus/continuous/continuous.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  Model model;
  const Variable temp = model.state("temp", 18.0);
  const Mode heater(model, "heater", {"on", "off"});
  const Arm on = heater["on"];
  const Arm off = heater["off"];

  derivative(on, temp, 0.1 * (34 - temp));
  when(on, temp >= 22, [=](Run& run) { run.enter(off); });
  derivative(off, temp, 0.1 * (10 - temp));
  when(off, temp <= 18, [=](Run& run) { run.enter(on); }).named("cycle");

  const Statistic comfort(model, temp);
  const Statistic duty(model, on.active());
  const Label cycles = model.label("cycle");

  Simulation simulation(model);
  run_until(simulation, cycles.count >= 10);

  const double heating = 10 * std::log((34.0 - 18) / (34 - 22));
  const double cooling = 10 * std::log((22.0 - 10) / (18 - 10));
  expect("ten cycles", simulation.now(), 10 * (heating + cooling), 1e-9);
  expect("share of the time on", simulation[duty].mean, heating / (heating + cooling), 1e-9);
  expect("warmest", simulation[comfort].highest, 22, 1e-9);
}
