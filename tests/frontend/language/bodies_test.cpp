#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(BodiesInFiles, MayBeDeclaredInAnyOrderAndReadEachOther) {
  const Results results = run_text(R"(
    let gap = b.x - a.x
    state energy = world.kinetic, knock = 0, launch = 2 * push
    when strike: hit(b, a) { knock := impulse }
    ball a(position = [0], velocity = [launch], radius = 0.5, mass = 3)
    ball b(position = place, radius = 0.5, mass = 3)
    param place = [5], push = 1
    report energy, knock, gap, hits = world.hits
    run until = 3)");
  EXPECT_EQ(results.firings.at("strike"), std::vector{2.0});
  EXPECT_EQ(results["energy"], 6);
  EXPECT_EQ(results["knock"], 6);
  EXPECT_EQ(results["gap"], 3);
  EXPECT_EQ(results["hits"], 1);
}

TEST(BodiesInFiles, BindTheIndicesOfWhatWasHit) {
  const Results results = run_text(R"(
    balls row(count = 3, radius = 0.5, from = [0, 0], to = [9, 1])
    for i in 1..2 { for j in 7..8 { ball peg[i, j](position = [3 * i + 1.5, j], radius = 0.25, fixed = true) } }
    state code = 0
    at 1 { for k in 2..3 { row[k].vy += k } }
    when hit(peg[i, j], row[k]) { code := 1000 * code + 100 * i + 10 * j + k; row[k].present := false }
    report code, left = sum(row[k].present for k in 1..3))");
  EXPECT_EQ(results["code"], 273172);
  EXPECT_EQ(results["left"], 1);
}

TEST(BodiesInFiles, AreWatchedThroughAnIndexThatChanges) {
  const Results results = run_text(R"(
    for k in 1..3 { ball b[k](position = [0, k], velocity = [1 / k, 0], radius = 0.1) }
    state next = 1
    when pass: b[next].x >= 2 { if next < 3 { next += 1 } }
    run until = 10)");
  EXPECT_THAT(results.firings.at("pass"), testing::Pointwise(testing::DoubleEq(), {2.0, 4.0, 6.0}));
}

TEST(BodiesInFiles, FollowAWallThatReadsAStateAndAHandlerInAnArm) {
  const Results results = run_text(R"(
    state lift = 0
    world(gravity = [-10], restitution = 0)
    wall floor(point = [lift], normal = [1])
    ball a(position = [0.1], radius = 0.1)
    mode m {
      rising { lift' = 5; at 1 { m := still } }
      still { when land: hit(a, floor) { } }
    }
    report top = highest(a.x)
    run until = 3)");
  EXPECT_NEAR(results["top"], 6.35, 1e-12);
  EXPECT_THAT(results.firings.at("land"), testing::ElementsAre(testing::DoubleNear(2, 1e-12)));
}

/// At t = 2, a[k] strikes b[k] with an impulse of k. Each event adds its digits to `order`.
double order_of(const std::string& events, double slice = 0) {
  const LoadedModel loaded = load_model_text(events + R"(
    for k in 1..2 {
      ball a[k](position = [0, 3 * k], velocity = [1, 0], radius = 0.5, mass = k)
      ball b[k](position = [3, 3 * k], radius = 0.5, mass = k)
    }
    state order = 0; let and_then(digit) = 10 * order + digit
    report order; run until = 3)");
  Options options = loaded.options;
  options.slice = slice;
  return run_loaded(loaded, options)["order"];
}

TEST(Hits, TakeTheirTurnInFileOrder) {
  for (const double slice : {0.0, 0.25}) {
    EXPECT_EQ(order_of(R"(
      at 2 { order := and_then(1) }
      when hit(a[2], b[2]) { order := and_then(2) }
      when b[1].vx > 0.5 { order := and_then(3) }
      when hit(a[1], b[1]) { order := and_then(4) }
      when t >= 2 { order := and_then(5) })",
                       slice),
              12345);
  }
}

TEST(Hits, KeepTheirOwnImpulseAndMembersWhileTheyWait) {
  const std::string timer = "at 2 { order := 9; for k in 1..2 { b[k].present := false } }\n";
  const std::string block = "order := 100 * order + 10 * k + impulse }";
  EXPECT_EQ(order_of(timer + "when hit(a[k], b) { " + block), 91122);
  EXPECT_EQ(order_of(timer + "when hit(a[k], b) { wait k / 4; " + block), 91122);
}

TEST(Hits, AreDroppedByAStopOrOnLeavingTheirMode) {
  EXPECT_EQ(order_of("at 2 { stop }; when hit(a, b) { order += 1 }"), 0);
  EXPECT_EQ(order_of("at 2 { m := off }; mode m { on { when hit(a, b) { order += 1 } }; off {} }"),
            0);
  EXPECT_EQ(order_of("mode m { on { when hit(a, b) { order += 1; m := off } }; off {} }"), 1);
}

TEST(Hits, ThatABlockCausesJoinItsInstant) {
  EXPECT_EQ(order_of(R"(
    at 1 { order := and_then(1); a[1].x := 2 }
    when hit(a[1], b[1]) { order := and_then(2) }
    at 1 { order := and_then(3) })"),
            123);
}

/// At t = 2, a strikes the row b, c, d.
Results cradle_with(const std::string& events) {
  return run_text(events + R"(
    ball a(position = [0], velocity = [1], radius = 0.5)
    ball b(position = [3], radius = 0.5); ball c(position = [4], radius = 0.5)
    ball d(position = [5], radius = 0.5)
    state seen = 0; report seen, last = d.vx; run until = 3)");
}

TEST(Hits, AreHandledBeforeTheirBallCollidesAgain) {
  EXPECT_EQ(cradle_with("when hit(a, b) { seen := b.vx }")["seen"], 1);
  EXPECT_EQ(cradle_with("when hit(b, c) { c.vx := c.vx / 2 }")["last"], 0.5);
  EXPECT_EQ(cradle_with("when hit(a, b) { b.present := false }")["last"], 0);
  EXPECT_EQ(cradle_with("when hit(a, b) { stop }")["last"], 0);
  EXPECT_EQ(cradle_with("when hit(a, b) { seen := b.vx; wait 0.5; seen += d.x }")["seen"], 6.5);
  EXPECT_EQ(cradle_with(R"(
    mode m { on { when hit(a, b) { m := off } }; off { when hit(b, c) { seen := 1 } } })")["seen"],
            1);
}

TEST(Hits, ShowConditionsNoPassingStateOfAChain) {
  const Results results = cradle_with(R"(
    state sum = 0
    when hit(a, b) { sum += b.vx + world.hits }
    when passing: b.vx > 0.5 or world.hits == 1 { }
    at 2 { seen := d.vx })");
  EXPECT_TRUE(results.firings.empty());
  EXPECT_EQ(results["seen"], 1);
}

TEST(Hits, CanFreeABallThatIsJammed) {
  const Results results = run_text(R"(
    wall left(point = [0], normal = [1]); wall right(point = [1], normal = [-1])
    ball a(position = [0.5], radius = 0.5, velocity = [1])
    when knock: hit(a, left) { if count(knock) >= 3 { a.vx := 0 } }
    report hits = world.hits; run until = 1)");
  EXPECT_EQ(results["hits"], 6);
}

TEST(BodiesInFiles, AreRefusedAtTheirLine) {
  const std::string a = "ball a(position = [0, 0], radius = 1)\n";
  const std::pair<std::string, std::string> mistakes[] = {
      {"ball b(position = [1, 0], radius = 1)", "'a' and 'b' overlap"},
      {"ball b(position = [5], radius = 1)", "dimension is 2"},
      {"ball b(position = 5, radius = 1)", "'position' is a vector"},
      {"ball b(position = [5, 5])", "needs a 'radius'"},
      {"ball b(position = [5, 5], radius = -1)", "must be above 0"},
      {"ball a(position = [5, 5], radius = 1)", "declared already"},
      {"balls g(count = 1e12, radius = 1, from = [5, 5], to = [9, 9])", "limit"},
      {"world(gravity = [0, -t])", "cannot change"},
      {"world(edges = periodic)", "needs a 'size'"},
      {"world(gravity = [0, -1], friction = 1)", "'friction'"},
      {"wall w(from = [5, t], to = [6, 6])", "only the 'point'"},
      {"mode m { on { wall w(from = [5, 5], to = [6, 6]) } }", "cannot stand in a mode"},
      {"at 1 { a.speed := 1 }", "cannot be assigned"},
      {"report a.height", "a ball has no 'height'"},
      {"report x = a", "is a body, not a number"},
      {"when hit(a, flor) { }", "unknown name 'flor'"},
      {"when hit(a, a) and t > 1 { }", "alone after 'when'"},
  };
  for (const auto& [line, message] : mistakes) {
    EXPECT_THAT(errors_in(a + line), AllOf(HasSubstr("model.sal:2:"), HasSubstr(message))) << line;
  }
}

TEST(BodiesInFiles, FailTheRunWhenABlockGoesWrong) {
  const std::string gas = "world(size = [9]); balls g(count = 3, radius = 1)\n";
  EXPECT_THAT(failure_of(gas + "at 1 { g[1].x := g[2].x + 1 }"),
              HasSubstr("invalid: at t = 1: 'g[1]' and 'g[2]' overlap"));
  EXPECT_THAT(failure_of(gas + "at 1 { for k in 1..4 { g[k].vx := 0 } }"),
              HasSubstr("'g' has no ball 4"));
}

}  // namespace
}  // namespace saltus::test
