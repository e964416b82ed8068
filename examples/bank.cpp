// A bank with three tellers. One customer in ten has an appointment and goes first; the others
// leave if they have not been served after a quarter of an hour. Times are in minutes.

#include <fmt/core.h>

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/discrete/discrete.hpp>

using namespace saltus;

namespace {

struct Bank {
  Model model;
  Resource tellers{model, "tellers", 3, Order::highest};
  Observations waiting{model, "waiting", {.quantiles = true}};
  Observations lost{model, "lost"};
  Stream arrivals = model.stream("arrivals");
  Stream customers = model.stream("customers");
};

Process customer(Run& run, const Bank* bank) {
  const double arrived = run.now();
  const bool has_appointment = run[bank->customers].bernoulli(0.1);
  const double business = run[bank->customers].triangular(1, 3, 11);
  const Request request = has_appointment ? Request{.key = 1} : Request{.timeout = 15};

  const Hold teller = co_await run[bank->tellers].seize(request);
  run[bank->lost].add(teller ? 0 : 1);
  if (!teller) co_return;
  run[bank->waiting].add(run.now() - arrived);
  co_await after(business);
}

}  // namespace

int main() {
  Bank bank;
  const auto gap = [&](Run& run) { return run[bank.arrivals].exponential(ByMean{1.8}); };
  every(bank.model, gap, starting(customer, &bank));

  Experiment days{.until = 480, .replications = 200};
  days.reports = {
      {"mean wait", [&](const Run& run) { return run[bank.waiting].tally().mean(); }},
      {"9 in 10 wait under", [&](const Run& run) { return run[bank.waiting].quantile(0.9); }},
      {"share lost", [&](const Run& run) { return run[bank.lost].tally().mean(); }},
      {"utilization", [&](const Run& run) { return run[bank.tellers].report().utilization; }}};
  const Results results = run_experiment(bank.model, days);
  for (const Estimate& report : results.reports) {
    fmt::print("{:<20}{:.3f} ± {:.3f}\n", report.name, report.value, report.half_width);
  }
  return results.status == Status::finished ? 0 : 1;
}
