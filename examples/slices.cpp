// Predator and prey with a cull, as an Odeint system: what do fixed steps cost, and how true are
// they?

#include <cstdio>
#include <saltus/continuous/continuous.hpp>
#include <saltus/continuous/ode/odeint_system.hpp>
#include <saltus/core/comparison/comparison.hpp>

int main() {
  using namespace saltus;
  Model model;
  const Variable prey = model.state("prey", 1), predators = model.state("predators", 1);
  odeint_system(model, std::array{prey, predators}, [](const auto& x, auto& rates, double /*t*/) {
    rates = {1.5 * x[0] - x[0] * x[1], x[0] * x[1] - 3 * x[1]};
  });
  when(model, prey >= 5, [=](Run& run) {
    run.set(prey, 1);
    run.add(predators, 1);
  }).named("harvest");

  const Experiment experiment{.until = 30, .reports = {{"prey", prey}}};
  const Comparison comparison = compare_slices(model, experiment, {.slices = {0.1, 0.01, 1e-4}});
  for (const Comparison::Row& row : comparison.sliced()) {
    std::printf("slice %g: %g missed, %g off in time\n", row.slice, row.missed,
                row.worst_time_error);
  }
  std::puts(comparison.verdict().c_str());
  return comparison.first_accurate() != nullptr ? 0 : 1;
}
