// A fishery in six year classes. Fish die and are caught all year, and spawn in one pulse.
// The harvest rule closes the fishery while the spawning stock is low.

#include <saltus/continuous/continuous.hpp>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

#include "expect.hpp"

using namespace saltus;

namespace {

constexpr std::size_t ages = 6;
constexpr double mortality = 0.3, effort = 0.9;
constexpr std::array<double, ages> weight{0.2, 0.7, 1.4, 2.1, 2.7, 3.1};
constexpr std::array<double, ages> mature{0, 0.2, 0.8, 1, 1, 1};
constexpr std::array<double, ages> caught{0, 0.4, 1, 1, 1, 1};

Estimate yearly_catch(Treatment treatment) {
  Model model;
  treat_reactions(model, {treatment});
  const Variable open = model.state("open", 1);
  const Variable landed = model.state("landed");
  std::array<Variable, ages> fish;
  Expr stock;
  for (std::size_t a = 0; a < ages; ++a) {
    const double first = 30'000 * std::exp(-mortality * static_cast<double>(a + 1));
    fish[a] = model.state(fmt::format("fish[{}]", a + 1), std::round(first));
    flow(model, fish[a], 0, mortality * fish[a]);
    flow(model, fish[a], weight[a] * landed, open * effort * caught[a] * fish[a]);
    stock = stock + mature[a] * weight[a] * fish[a];
  }

  const Formula spawned(3 * stock / (1 + stock / 12'000));
  every(model, 1, [=, weather = model.stream("weather")](Run& run) {
    const double recruits = run[spawned] * run[weather].lognormal({.mean = 1, .sd = 0.4});
    run.add(fish[ages - 1], run[fish[ages - 2]]);
    for (std::size_t a = ages - 2; a > 0; --a) run.set(fish[a], run[fish[a - 1]]);
    run.set(fish[0], std::round(recruits));
  });
  when(model, stock < 20'000, [=](Run& run) { run.set(open, 0); });
  when(model, stock > 30'000, [=](Run& run) { run.set(open, 1); });

  return run_experiment(model,
                        {.until = 40, .replications = 4, .reports = {{"catch", landed / 40}}})
      .report("catch");
}

}  // namespace

int main() {
  // Both see the same weather, so they differ only by the luck of single fish.
  const double as_flows = yearly_catch(Treatment::ode).value;
  expect("the yearly catch, fish by fish", yearly_catch(Treatment::leap).value, as_flows,
         0.03 * as_flows);
}
