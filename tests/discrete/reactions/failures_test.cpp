#include <numbers>
#include <saltus/discrete/reactions/runaway.hpp>

#include "runs.hpp"

namespace saltus::test {
namespace {

using testing::HasSubstr;

TEST(JumpFailure, NamesAJumpThatFindsNobody) {
  Model model;
  const Variable n = model.state("n", 200);
  jump(model, n, 0, 1).named("cull");
  const RunError error = failure_in(model, 1000);
  EXPECT_EQ(error.kind(), Failure::invalid);
  EXPECT_THAT(error.what(), HasSubstr("'cull' would take 'n' from 0 to -1"));
}

TEST(JumpFailure, IsNeitherCountedNorLogged) {
  Model model;
  const Variable n = model.state("n", 2);
  jump(model, n, 0, 1).named("cull");
  const Label culls = model.label("cull");
  Simulation run(model);
  int logged = 0;
  run.on_log([&](const auto& /*run*/, Label /*label*/) { ++logged; });
  EXPECT_THROW(run.run_until(1000), RunError);
  EXPECT_EQ(run[culls.count], 2);
  EXPECT_EQ(logged, 2);
}

TEST(JumpFailure, ComesWhereARateTurnsNegative) {
  Model model;
  const Variable n = model.state("n");
  jump(model, 0, n, 0.01 * sin(clock_time));
  const RunError error = failure_in(model, 10);
  EXPECT_NEAR(error.time(), std::numbers::pi, 1e-6);
  EXPECT_THAT(error.what(), HasSubstr("the rate of '0 -> n' is negative"));
}

TEST(JumpFailure, DoesNotComeWhereARateOnlyTouchesZero) {
  Model model;
  const Variable n = model.state("n");
  const Expr t = clock_time;
  jump(model, 0, n, 30 * (t * t - 2 * t + 1));
  const Tally ends = ends_of(model, n, 2, 300);
  EXPECT_NEAR(ends.mean(), 20, margin_of(ends));
}

TEST(JumpFailure, DoesNotComeWhereTwoNegativeFactorsTouchZero) {
  for (const double slice : {0.0, 0.01}) {
    Model model;
    const Variable n = model.state("n");
    jump(model, 0, n, model.parameter("k", -2) * (cos(clock_time) - 1));
    const Tally ends = ends_of(model, n, 4 * std::numbers::pi, 200, {.slice = slice});
    EXPECT_NEAR(ends.mean(), 8 * std::numbers::pi, margin_of(ends));
  }
}

TEST(JumpFailure, ComesAtOnceIfARateFallsFromZero) {
  Model model;
  const Variable n = model.state("n");
  jump(model, 0, n, model.parameter("k", -2) * clock_time);
  const RunError error = failure_in(model, 10);
  EXPECT_NEAR(error.time(), 0, 1e-6);
  EXPECT_THAT(error.what(), HasSubstr("is negative"));
}

TEST(JumpFailure, ComesWhereARateIsUndefined) {
  Model model;
  const Variable n = model.state("n");
  jump(model, 0, n, sqrt(3 - Expr(clock_time)));
  const RunError error = failure_in(model, 10);
  EXPECT_NEAR(error.time(), 3, 1e-9);
  EXPECT_THAT(error.what(), HasSubstr("is not a number"));
}

TEST(JumpFailure, NamesANegativeRateInAScanAndInATree) {
  for (const int strains : {1, 15}) {
    Outbreak outbreak(Treatment::exact, 1000, 100, strains);
    jump(outbreak.model, 0, outbreak.infected, 1e-3 * (50.5 - outbreak.recovered)).named("import");
    EXPECT_THAT(failure_in(outbreak.model, 100).what(), HasSubstr("'import' is negative"));
  }
}

TEST(JumpFailure, EndsAnExplosion) {
  Model model;
  const Variable n = model.state("n", 1);
  jump(model, n, 2 * n, pow(n, 4)).named("boom");
  const RunError error = failure_in(model, 100);
  EXPECT_EQ(error.kind(), Failure::diverged);
  EXPECT_THAT(error.what(), HasSubstr("'boom'"));
}

/// After how many jumps a run is given up, if `time_of(jumps)` is when it has taken so many.
double jumps_allowed(double (*time_of)(double)) {
  reactions::Runaway runaway(0);
  for (int lap = 1; lap < 300'000; ++lap) {
    const double jumps = static_cast<double>(lap) * reactions::Runaway::jumps_in_a_lap;
    if (runaway.after_lap({time_of(jumps)}) != reactions::Runaway::Verdict::none) return jumps;
  }
  return infinity;
}

TEST(Runaway, EndsExponentialGrowthButNoSlowerKind) {
  EXPECT_EQ(jumps_allowed([](double jumps) { return std::log(jumps); }), 0x1p30);
  EXPECT_EQ(jumps_allowed([](double jumps) { return 1 - 1 / std::sqrt(jumps); }), 0x1p25);
  EXPECT_EQ(jumps_allowed([](double jumps) { return jumps; }), infinity);
  EXPECT_EQ(jumps_allowed([](double jumps) { return std::cbrt(jumps); }), infinity);
  EXPECT_EQ(jumps_allowed([](double jumps) { return std::log(jumps / (8e9 - jumps)) + 20; }),
            infinity);
}

TEST(Reaction, RefusesWhatIsNoSideOrComesTooLate) {
  Model model;
  const Variable n = model.state("n");
  const Variable k = model.parameter("k", 1);
  EXPECT_THROW(jump(model, k, 0, 1), ModelError);
  EXPECT_THROW(jump(model, n - 1, 0, 1), ModelError);
  EXPECT_THROW(jump(model, 0, k * n, 1), ModelError);
  EXPECT_THROW(treat_reactions(model, {.leap_tolerance = 0.5}), ModelError);
  jump(model, 0, n, 1);
  EXPECT_THROW(treat_reactions(model, {Treatment::ode}), ModelError);
}

}  // namespace
}  // namespace saltus::test
