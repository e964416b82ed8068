// Tankers unload into a tank that feeds a refinery. Each carries its own cargo as a curve, and
// stops pumping when that is empty or the tank is full. Times are in hours, oil in kilobarrels.

#include <fmt/core.h>

#include <saltus/discrete/discrete.hpp>

using namespace saltus;

namespace {

constexpr double pump_rate = 12, refinery_rate = 6;

struct Port {
  Port() { derivative(model, tank, pump_rate * pumping - refinery_rate * refining); }

  Model model;
  Variable tank = model.state("tank", 300);
  Variable pumping = model.state("pumping"), refining = model.state("refining");
  Resource berth{model, "berth"};
  Observations stay{model, "stay", {.batches = true}};
  Stream voyages = model.stream("voyages");
};

Process unload(Run& run, const Port* port) {
  Attributes own(run);
  const Variable cargo = own.state("cargo", 150);
  for (bool is_empty = false; !is_empty;) {
    co_await until(port->tank <= 400);
    run.set(port->pumping, 1);
    own.derivative(cargo, -pump_rate);
    const auto first = co_await first_of(until(cargo <= 0), until(port->tank >= 500));
    run.set(port->pumping, 0);
    own.derivative(cargo, 0);
    is_empty = first.index() == 0;
  }
}

Process tanker(Run& run, const Port* port) {
  for (;;) {
    co_await after(run[port->voyages].triangular(70, 100, 190));
    const double arrived = run.now();
    const Hold berth = co_await run[port->berth].seize();
    co_await unload(run, port);
    run[port->stay].add(run.now() - arrived);
  }
}

Process refinery(Run& run, const Port* port) {
  for (;;) {
    co_await until(port->tank >= 50);
    run.set(port->refining, 1);
    co_await until(port->tank <= 5);
    run.set(port->refining, 0);
  }
}

}  // namespace

int main() {
  Port port;
  for (int k = 0; k < 6; ++k) start(port.model, tanker, &port);
  start(port.model, refinery, &port);
  const Statistic level(port.model, port.tank), running(port.model, port.refining);

  Simulation simulation(port.model, {.warmup = 500});
  simulation.run_until(100'000);

  const auto stay = simulation[port.stay].spread().batches().estimate().interval;
  fmt::print("a tanker stays {:.1f} ± {:.1f} hours\n", stay.value, stay.half_width);
  fmt::print("the berth is taken {:.1f}% of the time, and the refinery runs {:.1f}%\n",
             100 * simulation[port.berth].report().utilization, 100 * simulation[running].mean);
  fmt::print("the tank holds from {:.1f} to {:.1f}\n", simulation[level].lowest,
             simulation[level].highest);
}
