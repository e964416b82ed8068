#include <numbers>
#include <support/ball.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

using std::numbers::pi;

TEST(PileUp, ABallSettlesAtTheLimitWhateverItsRestitutionFloorOrMethod) {
  for (const Method method : {Method::automatic, Method::odeint}) {
    for (const double floor : {0.0, 1.0, -1234.5}) {
      for (const double e : {0.0, 1e-6, 0.1, 0.5, 0.9, 0.99}) {
        Ball ball({.restitution = e, .floor = floor, .settles = true});
        check(ball.model, ball.y >= floor);
        const Statistic height(ball.model, ball.y);
        Simulation simulation(ball.model, {.method = method});
        Firings firings(simulation);
        simulation.run_until(1000);
        EXPECT_THAT(firings["rest"], are_near({Ball::rest_time(10, e)}, 1e-7)) << floor << ' ' << e;
        EXPECT_NEAR(simulation[height].lowest, floor, 1e-9);
        EXPECT_NEAR(simulation[ball.v], 0, 1e-9);
      }
    }
  }
}

TEST(PileUp, RoundOffCannotKeepABallBouncingInABowl) {
  Model model;
  const Variable y = model.state("y", -1.5), v = model.state("v");
  derivative(model, y, v);
  derivative(model, v, -gravity - 0.01 * v * abs(v));
  when(model, y * y >= 4, [=](auto& run) { run.set(v, -0.99 * run[v]); }).named("bounce");
  Simulation simulation(model);
  expect_failure(simulation, 100, Failure::zeno, 58, 6, "'bounce'");
  EXPECT_NEAR(simulation[y], -2, 1e-9);
}

TEST(PileUp, WithoutSettleFailsByNameAndNeverGoesThroughTheFloor) {
  for (const auto& [height, e] : {std::pair(10.0, 0.9), {10.0, 0.0}, {0.0, 0.9}}) {
    Ball ball({.height = height, .restitution = e});
    Simulation simulation(ball.model);
    expect_failure(simulation, 30, Failure::zeno, Ball::rest_time(height, e), 1e-9, "'bounce'");
    EXPECT_NEAR(simulation[ball.y], 0, 1e-12);
  }
}

TEST(PileUp, ASettleThatCuresNothingFails) {
  Model model;
  const Variable y = model.state("y", 1), v = model.state("v");
  derivative(model, y, v);
  derivative(model, v, -2);
  when(model, y <= 0.0, [=](auto& run) { run.set(v, -run[v] / 2); }).settle([](auto&) {});
  Simulation simulation(model);
  expect_failure(simulation, 30, Failure::zeno, 3, 1e-9, "settle block must end");
}

TEST(PileUp, ABlockThatLeavesItsConditionTrueIsNoError) {
  Model model;
  const Variable x = model.state("x"), v = model.state("v"), push = model.state("push", 1);
  derivative(model, x, v);
  derivative(model, v, push);
  when(model, x > 0.0, [=](auto& run) { run.set(push, 2); }).named("it");
  when(model, x >= 1, [=](auto& run) { run.set(v, run[v] / 2); }).named("it");
  EXPECT_THAT(times_of(model, "it", 5), are_near({0, 1}, 1e-15));
}

TEST(PileUp, TwoEventsThatTakeTurnsAreBothNamed) {
  for (const double bottom : {0.0, 1000.0}) {
    Model model;
    const Variable a = model.state("a", bottom + 1), b = model.state("b", bottom + 1);
    const Mode hose(model, "hose", {"in_a", "in_b"});
    const auto fill = [&](const Arm& arm, Variable full, Variable other, const Arm& next) {
      derivative(arm, full, 0.25);
      derivative(arm, other, -0.5);
      when(arm, other <= bottom, [=](auto& run) {
        run.enter(next);
      }).named(model.name(other) + "_dry");
    };
    fill(hose["in_a"], a, b, hose["in_b"]);
    fill(hose["in_b"], b, a, hose["in_a"]);
    Simulation simulation(model);
    expect_failure(simulation, 10, Failure::zeno, 8, 1e-9, "'b_dry' and 'a_dry'");
  }
}

TEST(PileUp, ADenseButFiniteBurstGoesThrough) {
  Model model;
  const Variable x = model.state("x"), gap = model.state("gap", 1);
  derivative(model, x, 1);
  when(model, x >= gap, [=](auto& run) {
    run.set(x, 0);
    run.set(gap, run[gap] > 1e-11 ? run[gap] / 2 : 100);
  }).named("it");
  EXPECT_EQ(times_of(model, "it", 10).size(), 38U);
}

TEST(PileUp, ABallOnAShakenTableRidesAndLiftsOffAgain) {
  Model model;
  const Expr lift = gravity * (1.2 * sin(2 * pi * clock_time) - 1);
  const Variable gap = model.state("gap"), v = model.state("v");
  const Mode motion(model, "motion", {"riding", "flying"});
  const Arm riding = motion["riding"], flying = motion["flying"];
  when(riding, lift > 0.0, [=](auto& run) { run.enter(flying); }).named("liftoff");
  derivative(flying, gap, v);
  derivative(flying, v, lift);
  when(flying, gap <= 0.0, [=](auto& run) { run.set(v, -0.3 * run[v]); }).settle([=](auto& run) {
    run.enter(riding);
  });
  const double first = std::asin(1 / 1.2) / (2 * pi);
  for (const Method method : {Method::automatic, Method::odeint}) {
    EXPECT_THAT(times_of(model, "liftoff", 3, {.method = method}),
                are_near({first, first + 1, first + 2}, 1e-12));
  }
}

TEST(PileUp, UnderSlicingTheBallSettlesOnceItNoLongerClimbsOut) {
  Ball ball({.height = 1, .speed = 12, .restitution = 0.8, .settles = true});
  Simulation simulation(ball.model, {.slice = 0.01});
  Firings firings(simulation);
  simulation.run_until(30);
  EXPECT_EQ(firings["rest"].size(), 1U);
  EXPECT_NEAR(simulation[ball.y], 0, 0.01);
}

TEST(Cascade, ThatNeverEndsNamesItsEvents) {
  Model model;
  const Variable x = model.state("x");
  at(model, 1, [=](auto& run) { run.set(x, 1); });
  when(model, x == 1, [=](auto& run) { run.set(x, 2); }).named("up");
  when(model, x == 2, [=](auto& run) { run.set(x, 1); }).named("down");
  Simulation simulation(model);
  expect_failure(simulation, 5, Failure::cascade, 1, 0, "'up' and 'down'");
}

TEST(Check, FailsAtTheFirstInstantThatBreaksIt) {
  const auto checked = [](const Expr& condition) {
    Model model;
    check(model, condition);
    return model;
  };
  Simulation at_start(checked(clock_time > 1)), in_passing(checked(clock_time != 2));
  Simulation beyond(checked(clock_time <= 3));
  expect_failure(at_start, 5, Failure::check, 0, 0, "t > 1");
  expect_failure(in_passing, 5, Failure::check, 2, 0, "t != 2");
  EXPECT_EQ(beyond.run_until(3), Outcome::reached);
  expect_failure(beyond, 5, Failure::check, 3, 1e-14, "t <= 3");
}

}  // namespace
}  // namespace saltus::test
