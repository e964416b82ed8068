#include <numbers>
#include <support/ball.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

using std::numbers::pi;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(When, ADogCatchesAThrownBallAndTheLandingIsCancelled) {
  Model model;
  const Variable y = curve(model, "y", 2.0);
  at(model, 1, [=](auto& run) { follow(run, y, {run[y], 10, -5}); }).named("throw");
  when(model, y <= 0).named("land");
  at(model, 2).named("look");
  at(model, 3, [=](auto& run) { run.set(y, run[y]); }).named("catch");

  Simulation simulation(model);
  Firings firings(simulation);
  std::vector<double> booked, cancelled, seen;
  simulation.trace([&](const TraceRecord& record) {
    if (record.owner.kind != "crossing") return;
    (record.verb == TraceRecord::Verb::book ? booked : cancelled).push_back(record.due);
  });
  simulation.after(model.label("look"), [&](const auto& run) { seen.push_back(run[y]); });
  EXPECT_EQ(simulation.run(), Outcome::exhausted);

  EXPECT_THAT(booked, are_near({2 + std::sqrt(1.4)}, 1e-15));
  EXPECT_EQ(cancelled, booked);
  EXPECT_THAT(seen, ElementsAre(7));
  EXPECT_EQ(simulation[y], 2);
  EXPECT_THAT(firings.order, ElementsAre("throw", "look", "catch"));
  EXPECT_EQ(simulation.counters().instants, 3U);
  EXPECT_EQ(simulation.counters().integrator_steps, 0U);
}

TEST(When, ReplacingACurveInvalidatesOnlyThePredictionsThatReadIt) {
  Model model;
  const Variable a = curve(model, "a"), b = curve(model, "b");
  when(model, a >= 5);
  when(model, b >= 7);
  Simulation simulation(model);
  follow(simulation, a, {0, 1});
  follow(simulation, b, {0, 1});
  simulation.run_until(1);
  std::vector<double> touched;
  simulation.trace([&](const TraceRecord& record) { touched.push_back(record.due); });
  follow(simulation, a, {1, 2});
  simulation.run_until(2);
  EXPECT_THAT(touched, ElementsAre(5, 3));
}

TEST(When, FindsThresholdsOnEachKindOfExplicitCurve) {
  const auto crossings = [](const auto& shape, double level) {
    Model model;
    const Variable y = curve(model, "y", 100.0);
    at(model, 1, [=](auto& run) { follow(run, y, shape); });
    when(model, y == level).named("cross");
    return times_of(model, "cross", 8);
  };
  EXPECT_THAT(crossings(Exponential{1, 2, -0.5}, 2), are_near({1 + 2 * std::log(2)}, 1e-15));
  EXPECT_THAT(crossings(Exponential{1, 2, -500}, 1), IsEmpty());
  const auto sine = are_near({1 + pi / 6, 1 + 5 * pi / 6, 1 + 13 * pi / 6}, 1e-12);
  EXPECT_THAT(crossings(Sinusoid{.sine = 1}, 0.5), sine);
  EXPECT_THAT(crossings([](double age) { return std::sin(age); }, 0.5), sine);
  EXPECT_THAT(crossings(Sinusoid{.sine = 1}, 1), are_near({1 + pi / 2}, 1e-12));
}

TEST(When, BouncesMatchTheClosedForm) {
  Ball ball({.height = 1, .speed = 12, .restitution = 0.8});
  EXPECT_THAT(times_of(ball.model, "bounce", 9),
              are_near({2.5271563061362596, 4.613419851611767, 6.282430687992173, 7.617639357096499,
                        8.685806292379958},
                       1e-13));
}

TEST(When, FindsThreeRootsOnOneSegment) {
  Model model;
  const Variable y = model.state("y", -120), t = clock_time;
  derivative(model, y, 3 * t * t + 12 * t - 4);
  when(model, y == 0.0).named("zero");
  EXPECT_THAT(times_of(model, "zero", 4, {.from = -8}), are_near({-6, -2, 2}, 1e-13));
}

TEST(When, OnlyJustAfterCountsAtTheStartAndAfterAJump) {
  Ball launched({.height = 0, .speed = 0.01, .restitution = 1});
  EXPECT_THAT(times_of(launched.model, "bounce", 0.003), are_near({0.02 / gravity}, 1e-18));

  Model model;
  const Variable x = model.state("x", 25);
  derivative(model, x, 1);
  when(model, x >= 22).named("hot");
  when(model, x == 50).named("equal");
  at(model, 1, [=](auto& run) { run.set(x, 50); });
  EXPECT_THAT(times_of(model, "hot", 5), ElementsAre(0));
  EXPECT_THAT(times_of(model, "equal", 5), IsEmpty());
}

TEST(When, EventsOfOneInstantFireInOrderOfDeclaration) {
  Model model;
  const Variable x = model.state("x"), y = model.state("y"), flag = model.state("flag");
  const Variable u = model.state("u", 1), v = model.state("v", 2);
  derivative(model, x, u);
  derivative(model, y, v);
  when(model, clock_time >= 1.000000001).named("late");
  when(model, x * x >= 1, [=](auto& run) { run.set(u, -run[u]); }).named("wall_x");
  when(model, y * y >= 4, [=](auto& run) {
    run.set(v, -run[v]), run.set(flag, 1);
  }).named("wall_y");
  when(model, flag).named("caused");
  Simulation simulation(model);
  Firings firings(simulation);
  simulation.run_until(4);
  EXPECT_THAT(firings.order, ElementsAre("wall_x", "wall_y", "caused", "late", "wall_x", "wall_y"));
}

TEST(When, TheClocksRoundingDoesNotBuildUp) {
  Ball ball({.height = 1, .restitution = 1});
  const std::vector<double> times = times_of(ball.model, "bounce", 1e9 + 1000, {.from = 1e9});
  const double fall = std::sqrt(2 / gravity);
  ASSERT_EQ(times.size(), 1107U);
  EXPECT_NEAR(times.back() - 1e9, (2 * 1107 - 1) * fall, 1.2e-7);
}

TEST(When, ArgesimPendulumGivesItsReferenceTimes) {
  for (const Method method : {Method::automatic, Method::odeint}) {
    Model model;
    const Variable angle = model.state("angle", pi / 6), w = model.state("w");
    const Mode string(model, "string", {"free", "caught"});
    const Arm free = string["free"], caught = string["caught"];
    const auto change = [=](double factor, const Arm& arm) {
      return [=](auto& run) { run.set(w, run[w] * factor), run.enter(arm); };
    };
    derivative(model, angle, w);
    derivative(free, w, -gravity * sin(angle) - 0.2 / 1.02 * w);
    derivative(caught, w, -gravity / 0.3 * sin(angle) - 0.2 / 1.02 * w);
    when(free, angle <= -pi / 12, change(1 / 0.3, caught)).named("catch");
    when(caught, angle >= -pi / 12, change(0.3, free)).named("release");
    EXPECT_THAT(
        times_of(model, "release", 10, {.method = method}),
        are_near({1.151779707638231, 2.990529056608151, 4.867487793864581, 6.720384168289222},
                 1e-7));
  }
}

TEST(When, RunsUntilAPredictedCondition) {
  Ball ball({.height = 10});
  Simulation simulation(ball.model);
  EXPECT_EQ(run_until(simulation, ball.y <= 5), Outcome::paused);
  EXPECT_NEAR(simulation.now(), std::sqrt(10 / gravity), 1e-15);
  EXPECT_EQ(run_until(simulation, ball.y >= 20, 3), Outcome::reached);
  EXPECT_EQ(simulation.count(ball.model.label("bounce")), 1U);
}

TEST(When, UnderSlicingIsLateByUpToATick) {
  for (const auto& [stepper, depth] :
       {std::pair(FixedMethod::rk4, -1.03625), std::pair(FixedMethod::euler, -0.3005)}) {
    Ball ball({.height = 10});
    Simulation simulation(ball.model, {.slice = 0.1, .stepper = stepper});
    Firings firings(simulation);
    simulation.run_until(1.5);
    EXPECT_THAT(firings["bounce"], are_near({1.5}, 1e-15));
    EXPECT_NEAR(simulation[ball.y], depth, 1e-12);
    EXPECT_EQ(simulation.counters().instants, 15U);
  }
}

}  // namespace
}  // namespace saltus::test
