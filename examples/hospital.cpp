// An SEIR epidemic in a town with 40 beds. Each severe case is a patient who needs one.
// A lockdown begins when the ward is three quarters full, and ends when it has nearly emptied.

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/discrete.hpp>

#include "expect.hpp"

using namespace saltus;

namespace {

Process patient(Run& run, Resource beds, Stream stays, Variable turned_away) {
  const Hold bed = co_await run[beds].seize({.timeout = 1});
  if (bed) {
    co_await after(run[stays].gamma({.mean = 10, .sd = 4}));
  } else {
    run.add(turned_away, 1);
  }
}

}  // namespace

int main() {
  constexpr double people = 20'000, severe = 0.03;
  Model model;
  const Variable s = model.state("S", people - 20);
  const Variable e = model.state("E");
  const Variable i = model.state("I", 20);
  const Variable r = model.state("R");
  const Variable turned_away = model.state("turned_away");
  const Resource beds(model, "bed", 40);

  const Mode policy(model, "policy", {"open", "locked"});
  const Arm open = policy["open"], locked = policy["locked"];
  jump(open, s + i, e + i, 0.5 * s * i / people);
  jump(locked, s + i, e + i, 0.12 * s * i / people);
  when(open, beds.busy >= 30, [=](Run& run) { run.enter(locked); }).named("lockdown");
  when(locked, beds.busy <= 8, [=](Run& run) { run.enter(open); });
  jump(model, e, i, e / 3);
  jump(model, i, r, (1 - severe) * i / 5);
  jump(model, i, r, severe * i / 5, starting(patient, beds, model.stream("stays"), turned_away))
      .named("admit");

  const Label admissions = model.label("admit");
  const Results results = run_experiment(
      model, {.until = 365,
              .replications = 40,
              .reports = {{"severe", admissions.count / r}, {"turned away", turned_away}}});
  fmt::print("{:.1f} lockdowns a year; {:.0f} of {:.0f} patients found no bed\n",
             results.count("lockdown"), results.report("turned away").value,
             results.count("admit"));
  const Estimate& share = results.report("severe");
  expect("the share of cases that are severe", share.value, severe, 2 * share.half_width);
}
