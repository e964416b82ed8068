// A thrown ball, and a dog that looks up once a second. Each bounce is predicted and booked on the
// calendar; the dog reads the parabola in between, and nothing is integrated.

#include <fmt/core.h>

#include <saltus/continuous/continuous.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  constexpr double g = 9.81;
  constexpr double e = 0.8;

  Model model;
  const Variable y = model.state("y", 1.0);
  const Variable v = model.state("v", 12.0);
  derivative(model, y, v);
  derivative(model, v, -g);

  when(model, y <= 0, [=](Run& run) { run.set(v, -e * run[v]); }).named("bounce");
  every(model, 1, [=](Run& run) {
    fmt::print("{:6.3f} s  the dog sees the ball at {:.2f} m\n", run.now(), run[y]);
  });

  Simulation simulation(model);
  double last_bounce = 0;
  simulation.after(model.label("bounce"), [&](const Run& run) {
    fmt::print("{:6.3f} s  it bounces, and leaves at {:.2f} m/s\n", run.now(), run[v]);
    last_bounce = run.now();
  });
  simulation.run_until(5);

  const double impact = std::sqrt(12 * 12 + 2 * g * 1);
  expect("second bounce", last_bounce, (12 + impact + 2 * e * impact) / g, 1e-12);
  expect("integrator steps", static_cast<double>(simulation.counters().integrator_steps), 0, 0);
}
