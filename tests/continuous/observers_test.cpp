#include <numbers>
#include <support/ball.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

using std::numbers::pi;

constexpr Variable t = clock_time;

CurveSummary summary_of(const Expr& expr, double until, const Options& options = {}) {
  Model model;
  const Statistic statistic(model, expr);
  Simulation simulation(model, options);
  simulation.run_until(until);
  return simulation[statistic];
}

TEST(Statistic, AnElasticBallSpendsItsTimeNearTheTop) {
  Ball ball({.height = 3, .restitution = 1});
  const Statistic height(ball.model, ball.y);
  Simulation simulation(ball.model);
  simulation.run_until(2000 * std::sqrt(6 / gravity));
  EXPECT_NEAR(simulation[height].mean, 2, 1e-11);
  EXPECT_NEAR(simulation[height].stdev, std::sqrt(0.8), 1e-11);
  EXPECT_NEAR(simulation[height].highest, 3, 1e-11);
  EXPECT_NEAR(simulation[height].lowest, 0, 1e-12);
}

TEST(Statistic, ComesFromTheCurveItself) {
  const CurveSummary wave = summary_of(t * exp(-t), 40);
  EXPECT_NEAR(wave.integral, 1, 1e-14);
  EXPECT_NEAR(wave.highest, std::exp(-1), 1e-16);
  EXPECT_NEAR(wave.time_of_highest, 1, 1e-12);
  EXPECT_NEAR(summary_of(sin(t), 20 * pi).stdev, std::sqrt(0.5), 1e-13);
  EXPECT_NEAR(summary_of(sin(t) > 0.5, 20 * pi).mean, 1.0 / 3, 1e-13);
  EXPECT_NEAR(summary_of(abs(sin(t)), 10 * pi).integral, 20, 1e-12);
  EXPECT_NEAR(summary_of(sqrt(t), 1).integral, 2.0 / 3, 1e-13);
  EXPECT_NEAR(summary_of(exp(-1e6 * square(t - 3)), 9).integral, std::sqrt(pi / 1e6), 1e-15);
  EXPECT_NEAR(summary_of(t, 10, {.warmup = 4}).mean, 7, 1e-15);
  EXPECT_TRUE(std::isnan(summary_of(t, 3, {.warmup = 4}).highest));
}

TEST(Statistic, IgnoresAValueThatExistsOnlyWithinAnInstantAndKeepsNoRunAlive) {
  Model model;
  const Variable x = model.state("x", 1);
  at(model, 1, [=](auto& run) { run.set(x, 100); });
  at(model, 1, [=](auto& run) { run.set(x, 3); });
  at(model, 4);
  const Statistic level(model, x), wave(model, sin(t) > 0.0);
  Simulation simulation(model);
  EXPECT_EQ(simulation.run(), Outcome::exhausted);
  EXPECT_EQ(simulation.now(), 4);
  EXPECT_EQ(simulation[level].highest, 3);
  EXPECT_EQ(simulation[level].mean, 2.5);
  EXPECT_NEAR(simulation[wave].integral, pi, 1e-14);
}

TEST(Observing, DoesNotMoveAPause) {
  Model model;
  const Variable x = model.state("x", 1);
  derivative(model, x, -x);
  at(model, 50);
  const Statistic level(model, x);
  Simulation simulation(model);
  simulation.run([=](const auto& run) { return run[x] < 0.5; });
  EXPECT_EQ(simulation.now(), 50);
}

TEST(Observing, AComputedOrDelayedVariableIsNeverStale) {
  Model model;
  const Variable x = model.state("x", 1);
  derivative(model, x, 1);
  const auto twice = [](double, std::span<const double> in) { return 2 * in[0]; };
  const Variable four = computed(model, "four", {computed(model, "two", {x}, twice)}, twice);
  const Expr past = delay(model, x, 1);
  const Variable start = model.state("start", four + past);
  Simulation simulation(model);
  EXPECT_EQ(simulation[start], 5);
  simulation.run_until(0.1);
  simulation.set(x, 10);
  EXPECT_EQ(simulation[four], 40);
  EXPECT_EQ(run_until(simulation, past >= 12), Outcome::paused);
  EXPECT_NEAR(simulation.now(), 3.1, 1e-14);
  EXPECT_EQ(run_until(simulation, four >= 80), Outcome::paused);
  EXPECT_NEAR(simulation.now(), 10.1, 1e-11);
}

TEST(Observing, AndRunningInPiecesChangeNoBit) {
  const auto harvests = [](bool observed, Method method) {
    Model model;
    const Variable prey = model.state("prey", 1), predators = model.state("predators", 1);
    const Variable total = model.state("total"), seen = model.state("seen");
    derivative(model, prey, 1.5 * prey - prey * predators);
    derivative(model, predators, prey * predators - 3 * predators);
    derivative(model, total, prey);
    when(model, prey >= 5, [=](auto& run) { run.set(prey, 1), run.add(predators, 1); }).named("it");
    if (observed) {
      const Statistic share(model, prey * (prey > predators));
      keep_history(model, prey);
      every(model, 0.013, [=](auto& run) { run.set(total, 0); });
      when(model, prey >= 5 || sin(9 * t) > predators,
           [=](auto& run) { run.set(seen, run[prey]); });
    }
    Simulation simulation(model, {.method = method});
    Firings firings(simulation);
    if (observed) {
      simulation.sample_every(0.07, [=](const auto& run) { EXPECT_GT(run[prey], 0); });
      for (int piece = 1; piece < 1000; ++piece) simulation.run_until(piece * 0.03);
    }
    simulation.run_until(30);
    std::vector<double> results = firings["it"];
    results.insert(results.end(), {simulation[prey], simulation[predators]});
    return results;
  };
  for (const Method method : {Method::automatic, Method::odeint}) {
    EXPECT_EQ(harvests(true, method), harvests(false, method));
  }
}

}  // namespace
}  // namespace saltus::test
