#include <saltus/continuous/guards/when.hpp>

#include "arena.hpp"

namespace saltus {
namespace {

using testing::HasSubstr;

TEST(Contact, ABallSlidesOverTheJointOfTwoSegments) {
  for (const double slope : {0.0, 0.3}) {
    const double sine = std::sin(slope), cosine = std::cos(slope);
    const auto at = [&](double along, double above = 0) {
      return Coordinates{along * cosine + above * sine, above * cosine - along * sine};
    };
    Arena arena({.gravity = {0, -earth}, .restitution = 0.5});
    arena.world.wall("first", {.from = at(0), .to = at(2)});
    arena.world.wall("second", {.from = at(2), .to = at(20)});
    const Ball a =
        arena.world.ball("a", {.position = at(1, 0.1), .velocity = at(1), .radius = 0.1});
    Simulation run(arena.model);
    run.run_until(2);
    EXPECT_NEAR(run[a.x * cosine - a.y * sine], 3 + 2 * earth * sine, 1e-12);
    EXPECT_NEAR(run[a.x * sine + a.y * cosine], 0.1, 1e-12);
    EXPECT_EQ(run[arena.hits], 0);
  }
}

TEST(Contact, AnElasticStackPassesEachBlowBackAndStaysAtRest) {
  Arena arena({.gravity = {0, -earth}});
  arena.floor();
  for (int k = 1; k <= 3; ++k)
    arena.world.ball("b", {.position = {0, 0.2 * k - 0.1}, .radius = 0.1});
  const Ball top = arena.world.ball("top", {.position = {0, 2}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(200 * std::sqrt(2 * 1.3 / earth));
  EXPECT_NEAR(run[top.y], 2, 1e-11);
  EXPECT_LT(run[arena.hits], 1000);
}

TEST(Contact, ALongSoftRowCollapsesInFewCollisionsWithItsMomentum) {
  for (const double restitution : {0.0, 0.1}) {
    Arena arena({.restitution = restitution});
    const Ball first = arena.world.ball("first", {.position = {0}, .velocity = {1}, .radius = 0.5});
    const Bodies row =
        arena.world.balls("row", {.count = 59, .radius = 0.5, .mass = 2, .from = {1}, .to = {119}});
    Simulation run(arena.model);
    EXPECT_EQ(run.run(), Outcome::exhausted);
    EXPECT_NEAR(run[first.vx], 1.0 / 119, 1e-12);
    EXPECT_NEAR(run[row[58]].velocity[0], 1.0 / 119, 1e-12);
    EXPECT_LT(run[arena.hits], 20'000);
    EXPECT_LT(worst_overlap(run), 1e-10);
  }
}

TEST(Contact, AWallThatStopsARowIsToldOfAllItsMomentum) {
  Arena arena({.restitution = 0});
  const Body wall = arena.world.wall("wall", {.point = {0}, .normal = {1}});
  std::vector<Body> row;
  for (int k = 1; k <= 30; ++k) {
    row.push_back(arena.world.body("b", {.position = {2 * k}, .velocity = {-1}, .radius = 0.5}));
  }
  const Variable taken = arena.model.state("taken");
  arena.world.on_hit(Bodies(row), wall,
                     [=](saltus::Run& run, const Hit& hit) { run.add(taken, hit.impulse); });
  Simulation run(arena.model);
  run.run_until(100);
  EXPECT_NEAR(run[taken], 30, 1e-11);
  EXPECT_NEAR(run[row.back()].position[0], 29.5, 1e-11);
  EXPECT_LT(run[arena.hits], 20'000);
}

TEST(Contact, APileSettlesOnARowThatJustFitsItsBox) {
  Arena arena({.size = {0.8, 3}, .gravity = {0, -earth}, .restitution = 0.5});
  for (int k = 0; k < 4; ++k)
    arena.world.body("low", {.position = {0.1 + 0.2 * k, 0.1}, .radius = 0.1});
  for (int k = 0; k < 3; ++k) {
    arena.world.body("high", {.position = {0.21 + 0.205 * k, 0.5 + 0.1 * k}, .radius = 0.1});
  }
  Simulation run(arena.model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_EQ(run[arena.kinetic], 0);
  EXPECT_LT(run[arena.hits], 100'000);
  EXPECT_LT(worst_overlap(run), 0.004);
}

TEST(Contact, AConditionSeesFrictionStopABallOnce) {
  for (int k = 1; k <= 20; ++k) {
    Arena arena({.friction = 0.37});
    const Ball a =
        arena.world.ball("a", {.position = {0, 0}, .velocity = {0.3 * k, 1}, .radius = 1});
    std::vector<double> stops;
    when(arena.model, a.speed <= 0, [&](saltus::Run& run) { stops.push_back(run.now()); });
    when(arena.model, a.vx < 0, [](saltus::Run& /*run*/) { ADD_FAILURE() << "it turned round"; });
    Simulation(arena.model).run_until(50);
    EXPECT_THAT(stops,
                testing::ElementsAre(testing::DoubleNear(std::hypot(0.3 * k, 1) / 0.37, 1e-12)));
  }
}

TEST(Contact, ACollisionThatIsCalledOffDoesNotHoldTheRunOpen) {
  Arena arena;
  arena.world.ball("far", {.position = {-100, 0}, .velocity = {1, 0}, .radius = 0.25});
  arena.world.ball("target", {.position = {0, 0}, .radius = 0.5});
  arena.world.ball("near", {.position = {0, -2}, .velocity = {0, 1}, .radius = 0.5});
  Simulation run(arena.model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_EQ(run.now(), 1);
}

TEST(Contact, ABallThatWrapsRoundIntoAHalfSpaceFailsTheRun) {
  Arena arena({.size = {5, 5}, .edges = Edges::periodic});
  arena.floor(1);
  arena.world.ball("a", {.position = {2, 3}, .velocity = {0, 1}, .radius = 0.5});
  EXPECT_THAT(complaint_of<RunError>([&] { Simulation(arena.model).run_until(3); }),
              HasSubstr("'floor' and 'a' overlap"));
}

}  // namespace
}  // namespace saltus
