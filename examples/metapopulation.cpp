// Butterflies in five meadows. A meadow is mown now and then, which wipes it out, and only migrants
// can bring it back.

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  constexpr std::size_t meadows = 5;
  constexpr double room = 40, mowing = 0.05, years = 40;
  Model model;
  const Variable travel = model.parameter("travel", 1);
  std::array<Variable, meadows> n;
  for (std::size_t k = 0; k < meadows; ++k) n[k] = model.state(fmt::format("n[{}]", k + 1), room);

  Expr occupied;
  for (std::size_t k = 0; k < meadows; ++k) {
    jump(model, n[k], 2 * n[k], n[k]);
    jump(model, n[k], 0, n[k] * (0.5 + 0.5 * n[k] / room));
    jump(model, 0, 0, mowing, [here = n[k]](Run& run) { run.set(here, 0); });
    for (std::size_t j = 0; j < meadows; ++j) {
      const std::size_t distance = std::max(j, k) - std::min(j, k);
      if (distance == 1) jump(model, n[k], n[j], travel * 0.04 * n[k]);
      if (distance == 2) jump(model, n[k], n[j], travel * 0.01 * n[k]);
    }
    occupied = occupied + (n[k] > 0);
  }

  Experiment experiment{.until = years, .replications = 100, .reports = {{"occupied", occupied}}};
  fmt::print("meadows occupied with travel: {:.2f}\n",
             run_experiment(model, experiment).report("occupied").value);

  // Alone, a meadow lasts until it is first mown.
  experiment.options.values = {{travel, 0}};
  const Estimate alone = run_experiment(model, experiment).report("occupied");
  expect("and without", alone.value, meadows * std::exp(-mowing * years), 2 * alone.half_width);
}
