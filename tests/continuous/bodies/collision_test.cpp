#include <numbers>

#include "arena.hpp"

namespace saltus {
namespace {

using testing::HasSubstr;

std::vector<Ball> row(Arena& arena, int count) {
  std::vector<Ball> balls;
  for (int k = 1; k <= count; ++k) {
    balls.push_back(
        arena.world.ball("s", {.position = {2 * k}, .velocity = {k == 1}, .radius = 0.5}));
  }
  return balls;
}

TEST(Collision, MatchesTheArgesimRowOfFour) {
  Arena arena({.restitution = 0.2});
  const std::vector<Ball> balls = row(arena, 4);
  Simulation run(arena.model);
  run.run_until(1000);
  EXPECT_EQ(run[arena.hits], 13);
  EXPECT_NEAR(run[balls[0].vx], 0.2497478042, 1e-9);
  EXPECT_NEAR(run[balls[3].vx], 0.2502144, 1e-9);
}

TEST(Collision, CollapseEndsWithAllMovingTogether) {
  for (const int count : {3, 25}) {
    Arena arena({.restitution = 0.05});
    const std::vector<Ball> balls = row(arena, count);
    Simulation run(arena.model);
    run.run_until(1000);
    EXPECT_NEAR(run[balls.front().vx], 1.0 / count, 1e-12);
    EXPECT_NEAR(run[balls.back().vx], 1.0 / count, 1e-12);
    EXPECT_NEAR(run[balls.back().x] - run[balls.front().x], count - 1, 1e-9);
  }
}

TEST(Collision, GalperinsBlocksCountTheDigitsOfPi) {
  Arena arena;
  const Variable heavy = arena.model.parameter("heavy", 1e4);
  arena.world.wall("left", {.point = {0}, .normal = {1}});
  arena.world.ball("a", {.position = {1}, .radius = 0.1});
  arena.world.ball("b", {.position = {2}, .velocity = {-1}, .radius = 0.1, .mass = heavy});
  Simulation run(arena.model, {.values = {{heavy, 1e8}}});
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_EQ(run[arena.hits], 31415);
}

TEST(Collision, ACradlePassesTwoBallsOnInOneInstantInDeclaredOrder) {
  Arena arena;
  std::vector<Ball> balls;
  for (const int x : {-1, 0, 3, 4, 5}) {
    balls.push_back(arena.world.ball("b", {.position = {x}, .velocity = {x < 1}, .radius = 0.5}));
  }
  Play play(arena);
  play.run.run_until(10);
  const std::vector<TimedHit> expected{{2, 1, 2, 1}, {2, 0, 1, 1}, {2, 2, 3, 1},
                                       {2, 1, 2, 1}, {2, 3, 4, 1}, {2, 2, 3, 1}};
  EXPECT_EQ(play.log, expected);
  for (std::size_t k = 0; k < 5; ++k) EXPECT_EQ(play.run[balls[k].speed], k < 3 ? 0 : 1);
}

TEST(Collision, ACornerSendsABallBackTheWayItCame) {
  Arena arena({.size = {1, 1}});
  const Ball a = arena.world.ball("a", {.position = {0.5, 0.5}, .velocity = {1, 1}, .radius = 0.1});
  Simulation run(arena.model);
  run.run_until(1.6);
  EXPECT_NEAR(run[a.x], 0.5, 1e-14);
  EXPECT_EQ(run[a.vy], 1);
  EXPECT_EQ(run[arena.hits], 4);
}

TEST(Collision, ARackBreaksWithItsMomentumAndEnergy) {
  Arena arena;
  arena.world.ball("cue", {.position = {-1, 0}, .velocity = {5, 0}, .radius = 0.05});
  for (int line = 0; line < 5; ++line) {
    for (int k = 0; k <= line; ++k) {
      arena.world.ball("b", {.position = {0.05 * std::numbers::sqrt3 * line, 0.1 * k - 0.05 * line},
                             .radius = 0.05});
    }
  }
  Simulation run(arena.model);
  run.run_until(1);
  double momentum = 0;
  for (const auto& [body, ball] : snapshot(run).balls) momentum += ball.velocity[0];
  EXPECT_NEAR(momentum, 5, 1e-13);
  EXPECT_NEAR(run[arena.kinetic], 12.5, 1e-12);
  EXPECT_GE(run[arena.hits], 15);
  EXPECT_LT(worst_overlap(run), 1e-12);
}

TEST(Collision, NothingTunnelsAtAnySpeedOrScale) {
  for (const double scale : {1e-12, 1.0, 1e12}) {
    for (const double speed : {1e-9, 1e3, 1e12}) {
      Arena arena;
      arena.world.wall("sheet", {.from = {-10 * scale, -scale}, .to = {-10 * scale, scale}});
      arena.world.ball(
          "mote", {.position = {10 * scale, 1e-9 * scale}, .radius = 1e-9 * scale, .fixed = true});
      arena.world.ball("grazes",
                       {.position = {0, 0}, .velocity = {speed, 0}, .radius = 1e-9 * scale});
      arena.world.ball("bullet",
                       {.position = {-scale, 0}, .velocity = {-speed, 0}, .radius = 1e-9 * scale});
      Play play(arena);
      play.run.run_until(11 * scale / speed);
      ASSERT_EQ(play.log.size(), 2) << scale << " " << speed;
      EXPECT_NEAR(play.log[0].time * speed / scale, 9 - 1e-9, 1e-14);
      EXPECT_NEAR(play.log[1].time * speed / scale, 10 - std::numbers::sqrt3 * 1e-9, 1e-14);
    }
  }
}

TEST(Collision, ASegmentsEndIsAPoint) {
  Arena arena;
  arena.world.wall("sheet", {.from = {1, 0}, .to = {1, -1}});
  const double side = 0.1 / std::numbers::sqrt2;
  const Ball a = arena.world.ball("a", {.position = {0, side}, .velocity = {1, 0}, .radius = 0.1});
  Play play(arena);
  play.run.run();
  ASSERT_EQ(play.log.size(), 1);
  EXPECT_NEAR(play.log[0].time, 1 - side, 1e-14);
  EXPECT_NEAR(play.run[a.vx], 0, 1e-13);
  EXPECT_NEAR(play.run[a.vy], 1, 1e-13);
}

TEST(Collision, ASegmentReachesAcrossAPeriodicEdge) {
  Arena arena({.size = {4, 4}, .edges = Edges::periodic});
  arena.world.wall("sheet", {.from = {0, 1}, .to = {0, 3}});
  arena.world.ball("a", {.position = {2, 2}, .velocity = {1, 0}, .radius = 0.5});
  Play play(arena);
  play.run.run_until(5);
  EXPECT_EQ(play.log, (std::vector<TimedHit>{{1.5, 0, 1, 2}, {4.5, 0, 1, 2}}));
}

TEST(Collision, AParabolaMeetsAPeg) {
  Arena arena({.gravity = {0, -earth}});
  arena.world.ball("peg", {.position = {0, 0}, .radius = 0.5, .fixed = true});
  arena.world.ball("a", {.position = {0.001, 2}, .radius = 0.5});
  Play play(arena);
  play.run.run_until(10);
  ASSERT_EQ(play.log.size(), 3);
  EXPECT_NEAR(play.log[1].time, 1.354578486218, 1e-11);
  EXPECT_NEAR(play.log[2].time, 2.258350742712, 1e-11);
}

TEST(Collision, DragSlowsAFall) {
  Arena arena({.gravity = {0, -earth}, .drag = 0.5});
  const Body floor = arena.floor();
  const Ball a = arena.world.ball("a", {.position = {0, 10.1}, .velocity = {3, 0}, .radius = 0.1});
  arena.world.on_hit(a, floor, [](saltus::Run& run, const Hit& /*hit*/) { run.stop(); });
  Simulation run(arena.model);
  EXPECT_EQ(run.run_until(10), Outcome::stopped);
  EXPECT_NEAR(run.now(), 1.6199421104872391, 1e-13);
  EXPECT_NEAR(run[a.x], 3.3307743436941335, 1e-13);
}

TEST(Collision, DragAloneHasAClosedForm) {
  Arena arena({.drag = 1});
  const Ball a = arena.world.ball("a", {.position = {0, 0}, .velocity = {4, 0}, .radius = 0.5});
  const Ball b = arena.world.ball("b", {.position = {3, 0}, .radius = 0.5});
  Play play(arena);
  EXPECT_EQ(play.run.run(), Outcome::exhausted);
  EXPECT_NEAR(play.log.at(0).time, std::numbers::ln2, 1e-14);
  play.run.run_until(100);
  EXPECT_NEAR(play.run[a.x], 2, 1e-13);
  EXPECT_NEAR(play.run[b.x], 5, 1e-13);
}

TEST(Collision, FrictionBringsBallsToAStop) {
  Arena arena({.friction = 0.5});
  const Ball cue =
      arena.world.ball("cue", {.position = {0, 0}, .velocity = {2, 0}, .radius = 0.05});
  const Ball eight = arena.world.ball("eight", {.position = {2, 0}, .radius = 0.05});
  Play play(arena);
  EXPECT_EQ(play.run.run(), Outcome::exhausted);
  EXPECT_NEAR(play.run.now(), 4, 1e-13);
  EXPECT_NEAR(play.log.at(0).impulse, std::sqrt(2.1), 1e-14);
  EXPECT_NEAR(play.run[cue.x], 1.9, 1e-13);
  EXPECT_NEAR(play.run[eight.x], 4.1, 1e-13);
  EXPECT_EQ(play.run[arena.kinetic], 0);
}

struct Piston : Arena {
  Body left = world.wall("left", {.point = {0}, .normal = {1}});
  Body piston = world.wall("piston", {.point = {10.2 - clock_time}, .normal = {-1}});
  Ball a = world.ball("a", {.position = {0.1}, .velocity = {4}, .radius = 0.1});
};

TEST(Collision, APistonAddsTwiceItsSpeed) {
  const Piston arena;
  Play play(arena);
  play.run.run_until(4.9);
  ASSERT_EQ(play.log.size(), 3);
  EXPECT_NEAR(play.log[2].time, 30.0 / 7, 1e-14);
  EXPECT_NEAR(play.run[arena.a.speed], 8, 1e-14);
}

TEST(Collision, APistonThatLeavesNoRoomFailsTheRun) {
  const Piston arena;
  Simulation run(arena.model);
  EXPECT_THAT(complaint_of<RunError>([&] { run.run_until(11); }),
              HasSubstr("'a' collides with 'piston' without end"));
  EXPECT_NEAR(run.now(), 10, 1e-4);
}

TEST(Collision, TimeSlicingLetsABulletThroughAndLandsLate) {
  Arena arena;
  arena.world.wall("sheet", {.from = {10, -1}, .to = {10, 1}});
  const Ball bullet =
      arena.world.ball("bullet", {.position = {0, 0}, .velocity = {1000, 0}, .radius = 0.005});
  const Ball a = arena.world.ball("a", {.position = {0, 5}, .velocity = {1, 0}, .radius = 0.1});
  const Ball b = arena.world.ball("b", {.position = {0.6, 5}, .radius = 0.1});
  Play play(arena, {.slice = 1.0 / 64});
  play.run.run_until(1);
  EXPECT_EQ(play.log, (std::vector<TimedHit>{{26.0 / 64, 2, 3, 1}}));
  EXPECT_NEAR(play.run[bullet.x], 1000, 1e-9);
  EXPECT_EQ(play.run[a.vx], 0);
  EXPECT_NEAR(play.run[b.x], 1.2, 1.0 / 64);
}

}  // namespace
}  // namespace saltus
