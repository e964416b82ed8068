// Pi by darts: the share of a square that lies inside a quarter circle is pi / 4. Nothing moves, so
// each replication is one throw. Antithetic pairs narrow the interval at the same cost.

#include <numbers>
#include <saltus/core/experiments/experiment.hpp>

#include "expect.hpp"

using namespace saltus;

int main() {
  Model model;
  const Stream aim = model.stream("aim");
  const auto anywhere = [=](Run& run) { return run[aim].uniform(); };
  const Variable x = model.state("x", anywhere);
  const Variable y = model.state("y", anywhere);

  Experiment darts{.replications = 200'000, .reports = {{"pi", 4 * (x * x + y * y < 1)}}};
  for (const Sampling sampling : {Sampling::independent, Sampling::antithetic}) {
    darts.options.sampling = sampling;
    const Estimate pi = run_experiment(model, darts).report("pi");
    fmt::print("95% within {:.4f} of ", pi.half_width);
    expect("the estimate", pi.value, std::numbers::pi, 2 * pi.half_width);
  }
}
