// Wolves and rabbits on an island: one model, run as an ODE and as individuals. The ODE spirals in
// to a balance. Real wolves pass through troughs so low that they may die out.

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

#include "expect.hpp"

using namespace saltus;

namespace {

constexpr double room = 2000, attack = 0.02, yield = 0.1, wolf_death = 0.6;

Results run_island(Treatment treatment, double until, std::uint64_t replications) {
  Model model;
  treat_reactions(model, {treatment});
  const Variable rabbits = model.state("rabbits", 1200);
  const Variable wolves = model.state("wolves", 10);
  const Expr kills = attack * rabbits * wolves;
  jump(model, rabbits, 2 * rabbits, rabbits);
  jump(model, rabbits, 0, rabbits * rabbits / room + kills);
  jump(model, wolves, 2 * wolves, yield * kills);
  jump(model, wolves, 0, wolf_death * wolves);
  return run_experiment(model, {.until = until,
                                .replications = replications,
                                .reports = {{"wolves", wolves}, {"extinct", wolves == 0}}});
}

}  // namespace

int main() {
  const double balance = (1 - wolf_death / (yield * attack) / room) / attack;
  expect("wolves in the ODE's balance", run_island(Treatment::ode, 300, 1).report("wolves").value,
         balance, 1e-5);

  const Estimate extinct = run_island(Treatment::exact, 30, 200).report("extinct");
  fmt::print("the chance that they are extinct by t = 30: {:.2f} to {:.2f}\n", extinct.low,
             extinct.high);
}
