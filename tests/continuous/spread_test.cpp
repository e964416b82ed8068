#include <numbers>
#include <saltus/continuous/continuous.hpp>
#include <saltus/core/observers/notes.hpp>
#include <saltus/core/observers/observations.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

TEST(Spread, ACurvesQuantilesAreExactAtFirstAndCloseInALongRun) {
  Model model;
  const Statistic wave(model, sin(Expr(clock_time)), {.quantiles = true, .histogram = true});
  Simulation simulation(model);
  for (const auto& [periods, tolerance] : {std::pair{3, 1e-7}, {2000, 5e-3}}) {
    simulation.run_until(2 * std::numbers::pi * periods);
    for (const double p : {0.0, 0.1, 0.5, 0.8, 1.0}) {
      EXPECT_NEAR(wave.quantile(simulation, p), -std::cos(std::numbers::pi * p), tolerance);
    }
  }
  double above_half = 0;
  for (const Histogram::Bin& bin : wave.spread(simulation).histogram().bins()) {
    if (bin.low >= 0.5) above_half += bin.weight;
  }
  EXPECT_NEAR(above_half / simulation.now(), 1.0 / 3, 2e-3);
}

TEST(Spread, AStaircaseWeighsByTimeSinceTheWarmUp) {
  Model model;
  const Variable x = model.state("x", 100);
  for (const double time : {1, 2, 5}) at(model, time, [=](auto& run) { run.set(x, time); });
  const Statistic steps(model, x, {.quantiles = true});
  Simulation simulation(model, {.warmup = 1});
  simulation.run_until(0.5);
  EXPECT_TRUE(std::isnan(steps.quantile(simulation, 0.5)));
  simulation.run_until(11);
  EXPECT_EQ(steps.quantile(simulation, 0.05), 1);
  EXPECT_EQ(steps.quantile(simulation, 0.39), 2);
  EXPECT_EQ(steps.quantile(simulation, 1), 5);
  EXPECT_THAT([&] { steps.spread(simulation).batches(); }, is_refused_with(".batches = true"));
}

TEST(Observations, ForgetTheWarmUpButCountFromTheStartAndMergeAcrossRuns) {
  Model model;
  const Observations seen(model, "seen", {.quantiles = true});
  const Notes notes(model, "notes", {"twice"});
  every(model, 1, [=](auto& run) {
    run[seen].add(run.now());
    run[notes].add({2 * run.now()});
  });
  when(model, seen.count >= 5, [](auto& run) { run.stop(); });
  Simulation first(model, {.warmup = 2.5}), second(model, {.from = 10});
  std::vector<double> rows;
  first[notes].listen([&](double time, auto row) { rows.push_back(row[0] + time); });
  first.run();
  second.run();
  EXPECT_EQ(first[seen].tally().mean(), 4);
  EXPECT_THAT(rows, testing::ElementsAre(3, 6, 9, 12, 15));
  Spread pooled = first[seen].spread();
  pooled.merge(second[seen].spread());
  EXPECT_EQ(pooled.quantiles().quantile(0.5), 11.5);
  EXPECT_THAT([&] { first[seen].add(not_a_number); }, is_refused_with("'seen'"));
}

}  // namespace
}  // namespace saltus::test
