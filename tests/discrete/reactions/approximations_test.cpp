// Leaping and switching at large counts, against closed forms and exact runs.

#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/observers/statistic.hpp>

#include "runs.hpp"

namespace saltus::test {
namespace {

struct Herd {
  Herd(Treatment treatment, double size) : n(model.state("n", size)) {
    treat_reactions(model, {treatment});
  }

  Model model;
  Variable n;
};

TEST(Leap, KeepsTheMeanAndTheNoiseOfADecay) {
  Herd herd(Treatment::leap, 1e9);
  jump(herd.model, herd.n, 0, herd.n);
  const Tally ends = ends_of(herd.model, herd.n, 1, 400);
  const double chance = std::exp(-1);
  EXPECT_NEAR(ends.mean() / 1e9, chance, 1e-4 * chance);
  EXPECT_NEAR(ends.stdev() / std::sqrt(1e9 * chance * (1 - chance)), 1, 0.15);
}

TEST(Leap, IsUpToDateAtRoundTimes) {
  Herd herd(Treatment::leap, 0);
  const Variable seen = herd.model.state("seen");
  at(herd.model, 0.7, [seen, n = herd.n](auto& run) { run.set(seen, run[n]); });
  jump(herd.model, 0, herd.n, 1e6);
  for (const auto& [count, mean] : {std::pair{seen, 7e5}, std::pair{herd.n, 2e6}}) {
    const Tally ends = ends_of(herd.model, count, 2, 200);
    EXPECT_NEAR(ends.mean(), mean, 4 * std::sqrt(mean / 200));
    EXPECT_NEAR(ends.stdev() / std::sqrt(mean), 1, 0.2);
  }
}

TEST(Leap, LeavesACountThatAnEventHasEmptied) {
  Herd herd(Treatment::leap, 1e6);
  jump(herd.model, 0, herd.n, 1e6);
  at(herd.model, 1.003, [n = herd.n](auto& run) { run.set(n, 0); });
  EXPECT_EQ(ends_of(herd.model, herd.n, 1.003, 3).mean(), 0);
}

TEST(Leap, KeepsTheVarianceOfACountInBalance) {
  Herd herd(Treatment::leap, 1e6);
  jump(herd.model, 0, herd.n, 1e6);
  jump(herd.model, herd.n, 0, herd.n);
  const Statistic size(herd.model, herd.n);
  Simulation run(herd.model);
  run.run_until(1000);
  EXPECT_NEAR(run[size].mean, 1e6, 200);
  EXPECT_NEAR(run[size].stdev, 1000, 100);
  EXPECT_LT(run.counters().firings, 110'000U);
}

TEST(Leap, HandsOverToExactJumpsBeforeTheEnd) {
  Herd herd(Treatment::leap, 1e5);
  jump(herd.model, herd.n, 0, herd.n);
  const Tally extinct = ends_of(herd.model, herd.n == 0, std::log(1e5), 600);
  EXPECT_NEAR(extinct.mean(), std::exp(-1), margin_of(extinct));
}

TEST(Leap, FollowsASeason) {
  Herd herd(Treatment::leap, 1e8);
  jump(herd.model, herd.n, 0, 0.2 * (1 + sin(3 * clock_time)) * herd.n);
  Simulation run(herd.model);
  run.run_until(10);
  EXPECT_NEAR(run[herd.n] / (1e8 * std::exp(-0.2 * (10 + (1 - std::cos(30)) / 3))), 1, 0.011);
  EXPECT_LT(run.counters().firings, 20'000U);
}

TEST(Leap, ShortensAtAStepInARate) {
  Herd herd(Treatment::leap, 1e6);
  jump(herd.model, herd.n, 0, select(herd.n > 654'321, herd.n, 0));
  Simulation run(herd.model);
  run.run();
  EXPECT_NEAR(run[herd.n], 654'321, 15);
}

TEST(Leap, LetsARareReactionJumpAtItsOwnRate) {
  Herd herd(Treatment::leap, 1e7);
  const Variable mutants = herd.model.state("mutants");
  jump(herd.model, herd.n, 0, herd.n);
  jump(herd.model, 0, mutants, 1e-6 * herd.n);
  const Tally ends = ends_of(herd.model, mutants, 1, 500);
  EXPECT_NEAR(ends.mean(), 10 * (1 - std::exp(-1)), margin_of(ends));
}

TEST(Leap, DoesNotReviveAPopulationThatAnEventHasRemoved) {
  Herd herd(Treatment::leap, 1e6);
  jump(herd.model, herd.n, 2 * herd.n, herd.n);
  at(herd.model, 1.005, [n = herd.n](auto& run) { run.set(n, 0); });
  Simulation run(herd.model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_EQ(run[herd.n], 0);
}

TEST(Leap, NamesACountThatOutgrowsADouble) {
  Herd herd(Treatment::leap, 1e6);
  jump(herd.model, herd.n, 2 * herd.n, herd.n);
  const RunError error = failure_in(herd.model, 100);
  EXPECT_EQ(error.kind(), Failure::diverged);
  EXPECT_THAT(error.what(), testing::HasSubstr("'n'"));
}

class LargeOutbreak : public testing::TestWithParam<Treatment> {};

TEST_P(LargeOutbreak, KeepsItsTotalAndEndsInWholePeople) {
  const Outbreak outbreak(GetParam(), 1e8, 20);
  for (std::uint64_t k = 0; k < 5; ++k) {
    Simulation run(outbreak.model, {.replication = k});
    EXPECT_EQ(run.run(), Outcome::exhausted);
    const double left = run[outbreak.susceptible];
    EXPECT_EQ(left, std::round(left));
    EXPECT_EQ(left + run[outbreak.recovered], 1e8);
    EXPECT_NEAR(run[outbreak.infections.count], 1e8 - 20 - left, 0.1);
    EXPECT_NEAR(left / 1e8, 0.05952, 3e-4);  // The root of s = exp(3 (s - 1)).
  }
}

TEST_P(LargeOutbreak, HasTheTimingOfExactRuns) {
  const Outbreak approximate(GetParam(), 20'000, 2);
  const Outbreak exact(Treatment::exact, 20'000, 2);
  const Tally found = ends_of(approximate.model, approximate.recovered, 50, 100);
  const Tally wanted = ends_of(exact.model, exact.recovered, 50, 100, {.seed = 2});
  EXPECT_NEAR(found.mean(), wanted.mean(), std::hypot(margin_of(found), margin_of(wanted)));
  EXPECT_NEAR(found.stdev() / wanted.stdev(), 1, 0.25);
}

INSTANTIATE_TEST_SUITE_P(Reactions, LargeOutbreak,
                         testing::Values(Treatment::leap, Treatment::adaptive));

TEST(Adaptive, LetsADeclineEndInExtinction) {
  Herd herd(Treatment::adaptive, 1e6);
  flow(herd.model, herd.n, 0, herd.n);
  const Tally extinct = ends_of(herd.model, herd.n == 0, std::log(1e6), 500);
  EXPECT_NEAR(extinct.mean(), std::exp(-1), margin_of(extinct));
}

TEST(Adaptive, NamesAJumpWhoseRateTurnsNegativeWhileItFlows) {
  for (const double slice : {0.0, 0.125}) {
    Herd herd(Treatment::adaptive, 1e6);
    jump(herd.model, herd.n, 0, 0.01 * herd.n * (2 - Expr(clock_time))).named("cull");
    const RunError error = failure_in(herd.model, 10, {.slice = slice});
    EXPECT_EQ(error.kind(), Failure::invalid);
    EXPECT_NEAR(error.time(), 2, 1e-6 + slice);
    EXPECT_THAT(error.what(), testing::HasSubstr("the rate of 'cull' is negative"));
  }
  Herd herd(Treatment::adaptive, 1e6);
  jump(herd.model, herd.n, 0, herd.model.parameter("k", -1e-13) * herd.n);
  EXPECT_NEAR(failure_in(herd.model, 10).time(), 0, 1e-9);
}

TEST(Adaptive, LetsARateSettleOnZeroOrTouchIt) {
  for (const Options& options : {Options{}, {.slice = 0.1}, {.method = Method::odeint}}) {
    Herd herd(Treatment::adaptive, 0.999e6);
    const Expr t = clock_time;
    jump(herd.model, 0, herd.n, herd.n * (1 - herd.n / 1e6));
    jump(herd.model, 0, herd.model.state("other", 1000), t * t - 0.2 * t + 0.01);
    EXPECT_NEAR(ends_of(herd.model, herd.n, 500, 1, options).mean(), 1e6, 0.01);
  }
}

TEST(Adaptive, LetsADeclaredFlowRunBackwards) {
  Herd herd(Treatment::adaptive, 1000);
  flow(herd.model, herd.n, 0, -5);
  EXPECT_NEAR(ends_of(herd.model, herd.n, 10, 1).mean(), 1050, 1e-9);
}

TEST(Adaptive, RoundsAFractionOfAFoxWithoutBias) {
  Herd herd(Treatment::adaptive, 1e6);
  flow(herd.model, herd.n, 2 * herd.n, 1e-9 * herd.n);
  at(herd.model, 1, [n = herd.n](auto& run) { run.set(n, 0.3); });
  const Tally ends = ends_of(herd.model, herd.n, 2, 1000);
  EXPECT_NEAR(ends.mean(), 0.3, margin_of(ends));
  EXPECT_NEAR(ends.variance(), 0.21, 0.03);
}

TEST(Adaptive, LeavesJustAsManyAsAnEventSays) {
  for (const double left : {0, 7}) {
    Herd herd(Treatment::adaptive, 1e4);
    const Variable gone = herd.model.state("gone", 1e4);
    jump(herd.model, herd.n, gone, herd.n);
    jump(herd.model, gone, herd.n, 1e-3 * herd.n * gone / (100 + herd.n));
    at(herd.model, 1, [=, n = herd.n](auto& run) {
      run.add(gone, run[n] - left);
      run.set(n, left);
    });
    EXPECT_EQ(ends_of(herd.model, abs(herd.n - left), 1, 30).mean(), 0);
    EXPECT_LT(ends_of(herd.model, abs(herd.n + gone - 2e4), 1, 30).mean(), 1e-9);
  }
}

TEST(Adaptive, KeepsATotalThroughAVaccination) {
  Outbreak outbreak(Treatment::adaptive, 1e6, 1000);
  at(outbreak.model, 20, [s = outbreak.susceptible, r = outbreak.recovered](auto& run) {
    run.add(r, run[s]);
    run.set(s, 0);
  });
  EXPECT_LT(ends_of(outbreak.model, abs(outbreak.recovered - 1e6), 1000, 20).mean(), 1e-6);
}

TEST(Adaptive, KeepsATotalThroughThousandsOfSwitches) {
  Outbreak outbreak(Treatment::adaptive, 900, 100);
  const Expr total = outbreak.susceptible + outbreak.infected + outbreak.recovered;
  jump(outbreak.model, outbreak.recovered, outbreak.susceptible, 0.1 * outbreak.recovered);
  const Variable share = outbreak.model.state("share", 200);
  every(outbreak.model, 0.01, [share, i = outbreak.infected, s = outbreak.susceptible](auto& run) {
    const double moved = std::round(run[i] - run[share]);
    run.add(i, -moved);
    run.add(s, moved);
    run.set(share, run[share] > 100 ? 90 : 210);
  });
  const Statistic people(outbreak.model, total);
  Simulation run(outbreak.model);
  run.run_until(30);
  EXPECT_NEAR(run[people].lowest, 900, 1e-7);
  EXPECT_NEAR(run[people].highest, 900, 1e-7);
}

TEST(Adaptive, LeavesAStateWithItsOwnDerivativeUnrounded) {
  Herd herd(Treatment::adaptive, 0.25);
  derivative(herd.model, herd.n, 0.5);
  jump(herd.model, 0, herd.n, 3).named("arrive");
  Simulation run(herd.model);
  run.run_until(1);
  EXPECT_NEAR(run[herd.n] - run[herd.model.label("arrive").count], 0.75, 1e-12);
}

}  // namespace
}  // namespace saltus::test
