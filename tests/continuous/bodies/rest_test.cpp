#include <numbers>
#include <saltus/continuous/guards/check.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/observers/statistic.hpp>

#include "arena.hpp"

namespace saltus {
namespace {

WorldOptions falling(double restitution) {
  return {.gravity = {0, -earth}, .restitution = restitution};
}

TEST(Rest, ABallOnAFloorEndsItsBouncesOnTimeAndThenCostsNothing) {
  Arena arena(falling(0.8));
  arena.floor();
  const Ball a = arena.world.ball("a", {.position = {0, 1.1}, .velocity = {1, 0}, .radius = 0.1});
  const Statistic height(arena.model, a.y);
  check(arena.model, a.y >= 0.1);
  Simulation run(arena.model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_NEAR(run.now(), 9 * std::sqrt(2 / earth), 1e-6);
  run.run_until(1e6);
  EXPECT_EQ(run[a.y], 0.1);
  EXPECT_EQ(run[a.vy], 0);
  EXPECT_NEAR(run[a.x], 1e6, 1e-8);
  EXPECT_NEAR(run[height].lowest, 0.1, 1e-14);
}

TEST(Rest, ABallKeepsSlidingOnASlope) {
  const double sine = 0.5, cosine = std::sqrt(0.75);
  Arena arena(falling(0.8));
  arena.world.wall("hill", {.point = {0, 0}, .normal = {sine, cosine}});
  const Ball a = arena.world.ball("a", {.position = {1.1 * sine, 1.1 * cosine}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(10);
  EXPECT_NEAR(run[a.x * sine + a.y * cosine], 0.1, 1e-11);
  EXPECT_NEAR(run[a.x * cosine - a.y * sine], 245.25, 1e-10);
}

TEST(Rest, ABallSlidesOffTheEndOfASegment) {
  Arena arena(falling(0));
  arena.world.wall("shelf", {.from = {0, 0}, .to = {2, 0}});
  const Ball a = arena.world.ball("a", {.position = {1, 0.1}, .velocity = {2, 0}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(1.5);
  EXPECT_NEAR(run[a.x], 4, 1e-12);
  EXPECT_NEAR(run[a.y], 0.1 - earth / 2, 1e-12);
}

TEST(Rest, AGrooveHoldsABallStill) {
  for (const double steepness : {0.3, 1.0, 5.0}) {
    Arena arena(falling(0.5));
    arena.world.wall("left", {.point = {0, 0}, .normal = {steepness, 1}});
    arena.world.wall("right", {.from = {0, 0}, .to = {9, 9 * steepness}});
    const Ball a = arena.world.ball("a", {.position = {0.3, 3}, .radius = 0.1});
    Simulation run(arena.model);
    run.run_until(1e9);
    EXPECT_NEAR(run[a.x], 0, 1e-12);
    EXPECT_NEAR(run[a.y], 0.1 * std::hypot(1, steepness), 1e-12);
    EXPECT_EQ(run[a.speed], 0);
  }
}

TEST(Rest, AColumnIsExactAndWakesWhenStruckOrUndermined) {
  for (const double restitution : {0.0, 0.5, 0.9}) {
    Arena arena(falling(restitution));
    arena.floor();
    std::vector<Ball> balls;
    for (int k = 1; k <= 6; ++k)
      balls.push_back(
          arena.world.ball("b", {.position = {0, k}, .radius = 0.1, .mass = 1 + k % 2}));
    Simulation run(arena.model);
    EXPECT_EQ(run.run(), Outcome::exhausted);
    EXPECT_NEAR(run[balls[5].y], 1.1, 1e-12);
    EXPECT_EQ(run[arena.kinetic], 0);

    run.set(balls[5].vy, 1);
    run.run_until(run.now() + 0.1);
    EXPECT_NEAR(run[balls[5].y], 1.2 - earth / 200, 1e-12);
    run.run();
    run.set(balls[0].present, 0);
    run.run();
    EXPECT_NEAR(run[balls[5].y], 0.9, 1e-12);
  }
}

TEST(Rest, AStackRidesAGentlyShakenFloor) {
  Arena arena(falling(0.5));
  arena.floor(0.1 * sin(5 * clock_time));
  const Ball low = arena.world.ball("low", {.position = {0, 0.5}, .radius = 0.1});
  const Ball high = arena.world.ball("high", {.position = {0, 1}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(10);
  const double hits = run[arena.hits];
  run.run_until(50);
  EXPECT_EQ(run[arena.hits], hits);
  EXPECT_NEAR(run[low.y], 0.1 + 0.1 * std::sin(250), 1e-11);
  EXPECT_NEAR(run[high.y], 0.3 + 0.1 * std::sin(250), 1e-11);
  EXPECT_NEAR(run[high.vy], 0.5 * std::cos(250), 1e-11);
}

TEST(Rest, AFloorThatDropsFasterThanGravityThrowsTheBall) {
  Arena arena(falling(0));
  arena.floor(-0.15 * cos(10 * clock_time));
  const Ball a = arena.world.ball("a", {.position = {0, -0.05}, .radius = 0.1});
  const Statistic height(arena.model, a.y);
  Simulation run(arena.model);
  run.run_until(10);
  const double cosine = earth / 15;
  const double top = 0.1 + 0.15 * cosine + 1.5 * 1.5 * (1 - cosine * cosine) / (2 * earth);
  EXPECT_NEAR(run[height].highest, top, 1e-10);
  EXPECT_EQ(run[arena.hits], 15);  // It lands at 0.594 and once in each period after.
}

TEST(Rest, ABallRidesWithDragAlongTheFloor) {
  Arena arena({.gravity = {0, -earth}, .restitution = 0, .drag = 2});
  arena.floor(square(clock_time));
  const Ball a = arena.world.ball("a", {.position = {0, 0.1}, .velocity = {2, 0}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(3);
  EXPECT_NEAR(run[a.x], 1 - std::exp(-6), 1e-12);
  EXPECT_NEAR(run[a.y], 9.1, 1e-12);
  EXPECT_NEAR(run[arena.kinetic], 18 + 2 * std::exp(-12), 1e-11);
}

TEST(Rest, ABallSlidesOffAPegAtTheClassicAngleWithNoGainOfEnergy) {
  Arena arena(falling(0));
  arena.world.ball("peg", {.position = {0, 0}, .radius = 0.9, .fixed = true});
  const Ball a =
      arena.world.ball("a", {.position = {std::sin(0.05), std::cos(0.05)}, .radius = 0.1});
  Simulation run(arena.model);
  const double initial = energy(run, earth);
  run.run_until(3);
  const double least_hop = std::sqrt(2 * earth * 0.004 * 0.1) / 8;
  EXPECT_NEAR(run[a.vx], std::sqrt(earth * std::pow(2 * std::cos(0.05) / 3, 3)), least_hop);
  EXPECT_LE(energy(run, earth), initial + 1e-12);
}

TEST(Rest, APyramidWithNoFrictionFallsApart) {
  Arena arena(falling(0.3));
  arena.floor();
  arena.world.ball("left", {.position = {-0.1, 0.1}, .radius = 0.1});
  arena.world.ball("right", {.position = {0.1, 0.1}, .radius = 0.1});
  const Ball top =
      arena.world.ball("top", {.position = {0, 0.1 + 0.1 * std::numbers::sqrt3}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(5);
  EXPECT_EQ(run[top.y], 0.1);
}

TEST(Rest, APileSleepsAndWakesWhenStruck) {
  Arena arena({.size = {1.1, 4}, .gravity = {0, -earth}, .restitution = 0.5});
  const Bodies pile =
      arena.world.balls("pile", {.count = 20, .radius = 0.1, .temperature = 1, .to = {1.1, 3}});
  const Ball late =
      arena.world.ball("late", {.position = {0.5, 3.5}, .radius = 0.1, .present = false});
  Simulation run(arena.model);
  const double initial = energy(run, earth);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_LT(run.now(), 20);
  EXPECT_EQ(run[arena.kinetic], 0);
  EXPECT_LT(worst_overlap(run), 1e-10);
  EXPECT_LT(energy(run, earth), initial);
  for (std::size_t k = 0; k < pile.size(); ++k) EXPECT_LT(run[pile[k]].position[1], 0.9);

  const double settled = energy(run, earth);
  run.set(late.present, 1);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_LT(run[late.y], 1);
  EXPECT_NE(energy(run, earth) - earth * run[late.y], settled);
  EXPECT_LT(worst_overlap(run), 1e-10);
}

TEST(Rest, ASoftDenseGasDoesNotStall) {
  Arena arena({.size = {14, 14}, .edges = Edges::periodic, .restitution = 0.1});
  arena.world.balls("gas", {.count = 100, .radius = 0.5, .temperature = 1});
  Simulation run(arena.model);
  run.run_until(200);
  EXPECT_LT(run[arena.kinetic], 1);
  EXPECT_LT(worst_overlap(run), 1e-10);
}

}  // namespace
}  // namespace saltus
