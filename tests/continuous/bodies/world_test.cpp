#include <saltus/continuous/continuous.hpp>

#include "arena.hpp"

namespace saltus {
namespace {

using testing::HasSubstr;

TEST(World, AGuardReadsABallAndAnActionKicksIt) {
  Arena arena({.gravity = {0, -earth}});
  const Ball toy =
      arena.world.ball("toy", {.position = {0, 1.5}, .velocity = {4, 6}, .radius = 0.03});
  const Variable where = arena.model.state("where");
  when(arena.model, toy.y <= 0.6 && toy.vy < 0, [=](saltus::Run& run) {
    run.set(where, run[toy.x]);
    run.set(toy.vx, 0);
    run.set(toy.vy, 3);
  });
  Simulation run(arena.model);
  run.run_until(1.5);
  const double flight = 1.5 - 1.3583243745409814;
  EXPECT_NEAR(run[where], 5.433297498163926, 1e-13);
  EXPECT_EQ(run[toy.x], run[where]);
  EXPECT_NEAR(run[toy.y], 0.6 + 3 * flight - earth * flight * flight / 2, 1e-13);
}

TEST(World, AnOdeFollowsABallThroughItsBounces) {
  Arena arena({.size = {1}});
  const Ball a = arena.world.ball("a", {.position = {0.1}, .velocity = {0.8}, .radius = 0.1});
  const Variable area = arena.model.state("area");
  derivative(arena.model, area, a.x);
  Simulation run(arena.model);
  run.run_until(1000);
  EXPECT_NEAR(run[area], 500, 1e-9);
}

TEST(World, AHandlerGetsThePairInItsOwnOrder) {
  Arena arena;
  const Ball a =
      arena.world.ball("a", {.position = {0}, .velocity = {3}, .radius = 0.5, .mass = 2});
  const Bodies row = arena.world.balls("row", {.count = 3, .radius = 0.5, .from = {2}, .to = {8}});
  std::vector<Hit> seen;
  arena.world.on_hit(row, a, [&](saltus::Run& /*run*/, const Hit& hit) { seen.push_back(hit); });
  arena.world.on_hit(row, row).named("within");
  const Label within = arena.model.label("within");
  Simulation run(arena.model);
  run.run_until(1.2);
  ASSERT_EQ(seen.size(), 1);
  EXPECT_EQ(name_of(run, seen[0].first), "row[1]");
  EXPECT_EQ(seen[0].normal[0], 1);
  EXPECT_NEAR(seen[0].impulse, 4, 1e-14);
  EXPECT_EQ(run.count(within), 2);
}

TEST(World, AHandlerAppliesOnlyInItsScopeAndMayRemoveABall) {
  Arena arena({.size = {1}});
  const Ball a = arena.world.ball("a", {.position = {0.2}, .velocity = {1}, .radius = 0.1});
  const Body drain = arena.world.wall("drain", {.point = {0.8}, .normal = {-1}});
  const Variable open = arena.model.state("open");
  at(arena.model, 1, [=](saltus::Run& run) { run.set(open, 1); });
  arena.world.on_hit(
      Scope(arena.model).where(open), a, drain,
      [](saltus::Run& run, const Hit& hit) { set(run, hit.first, Coordinate::present, 0); });
  Simulation run(arena.model);
  EXPECT_EQ(run.run(), Outcome::exhausted);
  EXPECT_NEAR(run.now(), 1.7, 1e-14);
  run.run_until(9);
  EXPECT_EQ(run[a.present], 0);
  EXPECT_NEAR(run[a.x], 0.7, 1e-14);
  EXPECT_EQ(run[arena.kinetic], 0);
}

TEST(World, AGasHoldsUpAFreePiston) {
  Arena arena;
  const Variable height = arena.model.state("height", 20), climb = arena.model.state("climb");
  derivative(arena.model, height, climb);
  derivative(arena.model, climb, -0.1);
  arena.world.wall("bottom", {.point = {0}, .normal = {1}});
  const Body piston = arena.world.wall("piston", {.point = {height}, .normal = {-1}});
  const Bodies gas = arena.world.balls(
      "gas", {.count = 5, .radius = 0.1, .temperature = 1, .from = {0}, .to = {20}});
  arena.world.on_hit(gas, piston,
                     [=](saltus::Run& run, const Hit& hit) { run.add(climb, hit.impulse / 50); });
  const Statistic place(arena.model, height);
  Simulation run(arena.model);
  run.run_until(100);
  EXPECT_GT(run[arena.hits], 100);
  EXPECT_GT(run[place].lowest, 1);
  EXPECT_LT(run[gas[4]].position[0], run[height]);
}

TEST(World, BallsThatSwapPlacesDoNotClashButOneMovedIntoAnotherFails) {
  Arena arena;
  const Ball a = arena.world.ball("a", {.position = {0}, .radius = 1});
  const Ball b = arena.world.ball("b", {.position = {5}, .radius = 1});
  at(arena.model, 1, [=](saltus::Run& run) {
    run.set(a.x, 5);
    run.set(b.x, 0);
  });
  at(arena.model, 2, [=](saltus::Run& run) { run.set(a.x, 1.5); });
  Simulation run(arena.model);
  EXPECT_THAT(complaint_of<RunError>([&] { run.run(); }),
              HasSubstr("t = 2: 'a' and 'b' overlap by 0.5"));
}

TEST(World, RefusesWhatCannotBeByName) {
  const auto complaint = [](WorldOptions space, const BallOptions& options) {
    return complaint_of([&] {
      Arena arena(std::move(space));
      arena.world.ball("cue", {.position = {1, 1}, .radius = 1});
      arena.world.ball("eight", options);
      const Simulation run(arena.model);
    });
  };
  EXPECT_EQ(complaint({}, {.position = {2, 1}, .radius = 1}), "'cue' and 'eight' overlap by 1");
  EXPECT_EQ(complaint({}, {.position = {3 - 1e-10, 1}, .radius = 1}), "no complaint");
  EXPECT_EQ(complaint({.size = {9, 9}}, {.position = {9, 5}, .radius = 1}),
            "'eight' reaches 1 out of the box");
  EXPECT_EQ(complaint({}, {.position = {5, 5}}), "the radius of 'eight' is 0; it must be above 0");
  EXPECT_THAT(complaint({}, {.position = {5}, .radius = 1}), HasSubstr("dimension is 2"));
  EXPECT_THAT(complaint({.restitution = 2}, {.position = {5, 5}, .radius = 1}),
              HasSubstr("from 0 to 1"));
  EXPECT_THAT(complaint({.gravity = {0, -1}, .friction = 1}, {.position = {5, 5}, .radius = 1}),
              HasSubstr("'gravity'"));

  Arena arena({.size = {5, 5}});
  arena.world.balls("crowd", {.count = 40, .radius = 0.5});
  EXPECT_THAT(complaint_of([&] { const Simulation run(arena.model); }),
              HasSubstr("'crowd', of radius 0.5, do not fit"));
}

TEST(World, ALatticeIsAsTightAsItMustBe) {
  for (const auto& [size, count] : {std::pair<Coordinates, std::size_t>{{10}, 10},
                                    {{10, 10}, 100},
                                    {{10.5, 10}, 110},
                                    {{6, 6, 6}, 230}}) {
    Arena arena({.size = size});
    arena.world.balls("gas", {.count = count, .radius = 0.5, .temperature = 2, .mass = 3});
    const Simulation run(arena.model);
    EXPECT_LT(worst_overlap(run), 1e-12);
    EXPECT_NEAR(run[arena.kinetic], static_cast<double>(size.size() * count), 1e-11);
    double drift = 0;
    for (const auto& [body, ball] : snapshot(run).balls) drift += ball.velocity[0];
    EXPECT_NEAR(drift, 0, 1e-12);
  }
}

TEST(World, WritesTheCollisionLogAndExtendedXyz) {
  Arena arena({.size = {8, 4}});
  arena.world.ball("=cue, white", {.position = {1, 2}, .velocity = {2, 0}, .radius = 0.5});
  arena.world.ball("gone", {.position = {3, 2}, .radius = 0.5, .present = false});
  Simulation run(arena.model);
  std::string log;
  log_collisions(run, [&](std::string_view line) { log += line; });
  run.run_until(4);
  EXPECT_EQ(
      log,
      "time,first,second,impulse,x,y,z,nx,ny,nz\n3.25,\"'=cue, white\",edge,4,7.5,2,0,-1,0,0\n");
  EXPECT_EQ(xyz_frame(run),
            "1\nLattice=\"8 0 0 0 4 0 0 0 1\" pbc=\"F F F\" "
            "Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1 Time=4\n"
            "=cue,_white 6 2 0 -2 0 0 0.5 1 1\n");
}

}  // namespace
}  // namespace saltus
