#include <numbers>
#include <saltus/continuous/guards/when.hpp>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/core/observers/statistic.hpp>

#include "runs.hpp"
#include "support/heap_use.hpp"

namespace saltus::test {
namespace {

TEST(Flow, JoinsADerivativeAndIsCounted) {
  Model model;
  const Variable a = model.state("a", 1);
  const Variable b = model.state("b");
  derivative(model, b, 1);
  flow(model, 2 * a, b, a).named("pair");
  Simulation run(model, {.warmup = 0.5});
  run.run_until(1);
  EXPECT_NEAR(run[a], std::exp(-2), 1e-9);
  EXPECT_NEAR(run[b], 1 + (1 - std::exp(-2)) / 2, 1e-9);
  EXPECT_NEAR(run.count_since_warmup(model.label("pair")), (std::exp(-1) - std::exp(-2)) / 2, 1e-9);
}

TEST(Flow, MixesWithJumpsOnOneState) {
  Model model;
  const Variable dose = model.state("dose");
  jump(model, 0, 2 * dose, 3);
  flow(model, dose, 0, dose);
  const Tally ends = ends_of(model, dose, 1, 2000);
  EXPECT_NEAR(ends.mean(), 6 * (1 - std::exp(-1)), margin_of(ends));
  EXPECT_NEAR(ends.variance(), 6 * (1 - std::exp(-2)), 0.7);
}

TEST(Jump, FiresAThresholdOnTheVeryJumpThatCrossesIt) {
  Outbreak outbreak(Treatment::exact, 1000, 20);
  when(outbreak.model, outbreak.recovered >= 300, [](auto& run) { run.stop(); });
  Simulation run(outbreak.model);
  EXPECT_EQ(run.run(), Outcome::stopped);
  EXPECT_EQ(run[outbreak.recovered], 300);
}

TEST(Jump, ShowsEachJumpToAPredicateAndToStep) {
  const Outbreak outbreak(Treatment::exact, 1000, 20);
  Simulation run(outbreak.model);
  run.run([&](const auto& seen) { return seen[outbreak.recovered] >= 300; });
  EXPECT_EQ(run[outbreak.recovered], 300);
  const double jumps = run[outbreak.recovered + outbreak.infections.count];
  run.step();
  EXPECT_EQ(run[outbreak.recovered + outbreak.infections.count], jumps + 1);
}

TEST(Jump, RunsItsActionAfterEachChangeUnderEveryTreatment) {
  for (const Treatment treatment : {Treatment::ode, Treatment::leap, Treatment::adaptive}) {
    Model model;
    treat_reactions(model, {treatment});
    const Variable n = model.state("n", 5000);
    const Variable seen = model.state("seen", 5000);
    jump(model, n, 0, n, [=](auto& run) {
      run.add(seen, -1);
      ASSERT_EQ(run[n], run[seen]);
    });
    Simulation run(model);
    EXPECT_EQ(run.run(), Outcome::exhausted);
    EXPECT_EQ(run[seen], 0);
  }
}

TEST(Jump, AppliesOnlyInItsArm) {
  Model model;
  const Mode door(model, "door", {"shut", "open"});
  const Variable width = model.state("width");
  const Variable n = model.state("n");
  jump(door["open"], 0, n, 10 / width * (1 + clock_time) * (n + 1) / (n + 1));
  at(model, 1, [=, open = door["open"]](auto& run) {
    run.enter(open);
    run.set(width, 2);
  });
  const Tally ends = ends_of(model, n, 2, 500);
  EXPECT_NEAR(ends.mean(), 12.5, margin_of(ends));
}

TEST(Jump, FindsANarrowPulseAfterALongQuiet) {
  Model model;
  const Variable n = model.state("n");
  jump(model, 0, n, 1e4 * exp(-square((clock_time - 700) * 1000)));
  const Tally ends = ends_of(model, n, 1000, 200);
  EXPECT_NEAR(ends.mean(), 10 * std::sqrt(std::numbers::pi), margin_of(ends));
}

TEST(Jump, EndsTheRunWhenASeasonalRateHasNobodyLeft) {
  Model model;
  const Variable n = model.state("n", 5);
  jump(model, n, 0, (1 - cos(clock_time)) * n);
  Simulation run(model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_EQ(run[n], 0);
}

// Were the total walked once for each rate, setting this up would take a minute.
TEST(Jump, LetsThousandsOfRatesShareATotal) {
  Model model;
  std::vector<Expr> patches(10'000);
  for (Expr& patch : patches) patch = model.state("n", 1);
  const Expr total = sum(patches);
  for (const Expr& n : patches) jump(model, n, 0, clock_time * n * (total - 9990) / total);
  Simulation run(model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_EQ(run[total], 9990);
}

TEST(Jump, KeepsGapsThatTheClockCannotTell) {
  Model model;
  const Variable n = model.state("n");
  jump(model, 0, n, 1e8);
  const Tally ends = ends_of(model, n, 1e9 + 0x1p-10, 4, {.from = 1e9});
  EXPECT_NEAR(ends.mean(), 1e8 / 1024, 700);
}

class SameBits : public testing::TestWithParam<std::tuple<Treatment, int>> {};

TEST_P(SameBits, WhetherObservedPausedOrLeftAlone) {
  const auto [treatment, strains] = GetParam();
  const double people = treatment == Treatment::leap ? 300'000 : 3000;
  Outbreak outbreak(treatment, people, 30, strains);
  at(outbreak.model, 20, [beta = outbreak.beta](auto& run) { run.set(beta, 0.25); });
  Simulation alone(outbreak.model);
  alone.run_until(60);

  Simulation sampled(outbreak.model);
  sampled.sample({60, 77}, [](const auto& /*run*/) {});
  for (int piece = 1; piece <= 60; ++piece) sampled.run_until(piece);

  const Statistic cases(outbreak.model, outbreak.infected);
  Simulation observed(outbreak.model);
  observed.after(outbreak.infections, [](const auto& /*run*/) {});
  observed.run_until(60);
  EXPECT_GT(observed[cases].highest, 100);

  const std::vector<double> expected = outbreak.trace_of(alone);
  EXPECT_EQ(outbreak.trace_of(observed), expected);
  EXPECT_EQ(outbreak.trace_of(sampled), expected);
}

INSTANTIATE_TEST_SUITE_P(Reactions, SameBits,
                         testing::Combine(testing::Values(Treatment::exact, Treatment::leap,
                                                          Treatment::adaptive),
                                          testing::Values(1, 15)));

// A guard on every count takes each jump through the calendar, past all the inner loops.
TEST(InnerLoop, GivesTheBitsOfTheCalendarAtEverySize) {
  for (const std::size_t size : {1U, 2U, 3U, 4U, 5U, 9U, 13U, 65U, 600U}) {
    Model model;
    std::vector<Variable> chain;
    for (std::size_t k = 0; k <= size; ++k) chain.push_back(model.state("n", 300));
    for (std::size_t k = 0; k < size; ++k) jump(model, chain[k], chain[k + 1], chain[k]);
    const auto ends = [&] {
      Simulation run(model);
      run.run_until(0.3);
      std::vector<double> counts;
      counts.reserve(chain.size());
      for (const Variable count : chain) counts.push_back(run[count]);
      return counts;
    };
    const std::vector<double> unseen = ends();
    EXPECT_NEAR(unseen[0], 300 * std::exp(-0.3), 30);
    EXPECT_NEAR(unseen[size], 390, 40);
    const Statistic last(model, chain[size]);
    EXPECT_EQ(ends(), unseen);
    for (const Variable count : chain) when(model, count < 0, [](auto& run) { run.stop(); });
    EXPECT_EQ(ends(), unseen);
  }
}

TEST(Lanes, GiveTheBitsOfRunsTakenOneByOne) {
  Outbreak outbreak(Treatment::exact, 2000, 3);
  const Expr infected = outbreak.infected;
  jump(outbreak.model, outbreak.recovered, 0,
       1e-3 * outbreak.recovered * sqrt(infected) / (5 + infected));
  every(outbreak.model, 25, [beta = outbreak.beta](auto& run) { run.add(beta, -0.01); });
  Experiment experiment{.until = 100, .replications = 43, .threads = 1, .intervals = 7};
  experiment.reports = {{"S", outbreak.susceptible}, {"R", outbreak.recovered}};
  experiment.columns = {{"I", infected}};
  const Results together = run_experiment(outbreak.model, experiment);

  const std::vector<double> recovered = together.replications.column("R");
  std::uint64_t firings = 0;
  Tally midway;
  for (std::uint64_t k = 0; k < experiment.replications; ++k) {
    Simulation run(outbreak.model, {.replication = k});
    run.run_until(300.0 / 7);
    midway.add(run[infected]);
    run.run_until(100);
    EXPECT_EQ(run[outbreak.recovered], recovered.at(k));
    firings += run.counters().firings;
  }
  EXPECT_EQ(together.work.firings, firings);
  EXPECT_NEAR(together.series.column("I.mean").at(3), midway.mean(), 1e-9);
}

TEST(Lanes, LeaveEachRunItsOwnTimeAndFailure) {
  Model model;
  const Variable n = model.state("n", 500);
  jump(model, n, 0, 100);
  if (!model.program(false)->run_together) GTEST_SKIP() << "this CPU has no AVX2";
  std::vector<std::unique_ptr<Simulation>> owned;
  std::vector<Simulation*> runs;
  for (std::uint64_t k = 0; k < 6; ++k) {
    runs.push_back(
        owned.emplace_back(std::make_unique<Simulation>(model, Options{.replication = k})).get());
  }
  model.program(false)->run_together(runs, 100);
  EXPECT_EQ((*runs[0])[n], 0);
  for (std::uint64_t k = 0; k < runs.size(); ++k) {
    EXPECT_THROW(runs[k]->run_until(100), RunError);
    EXPECT_EQ(runs[k]->now(), failure_in(model, 100, {.replication = k}).time());
  }
}

TEST(Jump, AllocatesNothingInSteadyState) {
  for (const int strains : {1, 15}) {
    Outbreak outbreak(Treatment::exact, 1000, 100, strains);
    jump(outbreak.model, outbreak.recovered, outbreak.susceptible,
         (2 + sin(clock_time)) * outbreak.recovered);
    Simulation run(outbreak.model);
    run.run_until(50);
    const std::size_t before = heap_use().allocations;
    run.run_until(150);
    EXPECT_LE(heap_use().allocations - before, 4U);
    EXPECT_GT(run.counters().firings, 20'000U);
  }
}

TEST(SlicedJump, HoldsItsRateFromTickToTick) {
  Model model;
  const Variable n = model.state("n", 10);
  const Variable late = model.state("late");
  jump(model, n, 2 * n, n);
  jump(model, 0, late, 20 * clock_time);
  const Tally births = ends_of(model, n, 2, 1000, {.slice = 1});
  EXPECT_NEAR(births.mean(), 40, margin_of(births));
  const Tally arrivals = ends_of(model, late, 2, 1000, {.slice = 1});
  EXPECT_NEAR(arrivals.mean(), 20, margin_of(arrivals));
  const Tally finer = ends_of(model, n, 2, 300, {.slice = 0.01});
  EXPECT_NEAR(finer.mean(), 10 * std::pow(1.01, 200), margin_of(finer));
}

TEST(SlicedJump, NeverTakesMoreThanThereIs) {
  for (const Treatment treatment : {Treatment::exact, Treatment::leap, Treatment::adaptive}) {
    Model model;
    treat_reactions(model, {treatment});
    const Variable n = model.state("n", 10);
    jump(model, n, 0, 50 * n);
    const Tally ends = ends_of(model, n, 2, 20, {.slice = 1});
    EXPECT_EQ(ends.mean(), 0);
  }
}

}  // namespace
}  // namespace saltus::test
