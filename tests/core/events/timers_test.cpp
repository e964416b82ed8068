#include <saltus/core/events/timers.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

using testing::ElementsAre;

TEST(Timers, AConstantGapDoesNotDrift) {
  Model model;
  every(model, 0.1).named("tick");
  every(model, 24).from(7).named("shift");
  const std::vector<double> ticks = times_of(model, "tick", 10000);
  ASSERT_EQ(ticks.size(), 100000U);
  EXPECT_EQ(ticks.back(), 10000);
  EXPECT_THAT(times_of(model, "shift", 100), ElementsAre(7, 31, 55, 79));
  EXPECT_THAT(times_of(model, "shift", 100, {.from = 40}), ElementsAre(55, 79));
}

TEST(Timers, AreSetOnEnteringAnArmAndCancelledOnLeavingIt) {
  Model model;
  const Mode light(model, "light", {"red", "green"});
  const Arm red = light["red"], green = light["green"];
  every(red, 0.3, [=](auto& run) { run.enter(green); }).named("go");
  every(red, 0.3).named("dropped");
  every(green, 0.2, [=](auto& run) { run.enter(red); }).named("halt");
  at(green, 0.1).named("past");
  Simulation simulation(model);
  Firings firings(simulation);
  simulation.run_until(1.4);
  EXPECT_THAT(firings["go"], are_near({0.3, 0.8, 1.3}, 1e-15));
  EXPECT_THAT(firings["halt"], are_near({0.5, 1}, 1e-15));
  EXPECT_EQ(firings.order.size(), 5U);
}

TEST(Timers, UnderSlicingFireAtTheNextTickAndLoseNothing) {
  Model model;
  every(model, 0.4).named("tick");
  EXPECT_THAT(times_of(model, "tick", 2, {.slice = 1}), ElementsAre(1, 1, 2, 2, 2));
}

TEST(Timers, GapsThatVanishFailByName) {
  Model halving, still, backward;
  const Variable gap = halving.state("gap", 1.0);
  every(halving, gap, [=](auto& run) { run.set(gap, run[gap] / 2); }).named("runner");
  every(still, 0.0).named("stuck");
  every(backward, -1);
  Simulation first(halving), second(still), third(backward);
  expect_failure(first, 5, Failure::zeno, 2, 1e-12, "'runner'");
  expect_failure(second, 5, Failure::cascade, 0, 0, "'stuck'");
  expect_failure(third, 5, Failure::invalid, 0, 0, "is -1");
}

}  // namespace
}  // namespace saltus::test
