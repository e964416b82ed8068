// How much of a perishable good to order for a day of uncertain demand. Every order meets the same
// days, so small differences between neighbouring orders stand out of the noise.

#include <saltus/core/sweeps/sweep.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  Model model;
  const Stream customers = model.stream("customers");
  const Variable order = model.parameter("order", 100.0);
  const Variable demand =
      model.state("demand", [=](Run& run) { return 50 + 100 * run[customers].uniform(); });
  const Expr profit = 5 * min(order, demand) - 2 * order;

  const Experiment days{.reports = {{"profit", profit}}};
  const SweepResults results = run_sweep(
      model, days,
      {.axes = {{"order", steps(50, 150, 10)}}, .baseline = {100}, .precisions = {{"profit", 2}}});

  for (const SweepCell& cell : results.cells) {
    fmt::print("order {:3}: profit {:.1f} over {} days\n", cell.point[0],
               cell.report("profit").value, cell.completed);
  }
  // The mean profit is 3 q - (q - 50)^2 / 40, which peaks at 110.
  const Estimate gain = results.at({110}).difference("profit");
  expect("the gain from ordering 110", gain.value, 2.5, 2 * gain.half_width);
}
