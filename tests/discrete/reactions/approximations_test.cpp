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
  at(herd.model, 1, [n = herd.n](auto& run) { run.add(n, 0); });  // It lands the leap.
  const Tally ends = ends_of(herd.model, herd.n, 1, 400);
  const double chance = std::exp(-1);
  EXPECT_NEAR(ends.mean() / 1e9, chance, 1e-4 * chance);
  EXPECT_NEAR(ends.stdev() / std::sqrt(1e9 * chance * (1 - chance)), 1, 0.15);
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

TEST(Adaptive, RoundsAFractionOfAFoxWithoutBias) {
  Herd herd(Treatment::adaptive, 1e6);
  flow(herd.model, herd.n, 2 * herd.n, 1e-9 * herd.n);
  at(herd.model, 1, [n = herd.n](auto& run) { run.set(n, 0.3); });
  const Tally ends = ends_of(herd.model, herd.n, 2, 1000);
  EXPECT_NEAR(ends.mean(), 0.3, margin_of(ends));
  EXPECT_NEAR(ends.variance(), 0.21, 0.03);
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
