#include <saltus/continuous/continuous.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

constexpr Variable t = clock_time;

/// y' = -y(t - 1) from 1, by the method of steps.
double delayed_decay(double time) {
  double total = 0;
  for (int k = 0; k < time + 1; ++k) total += std::pow(k - 1 - time, k) / std::tgamma(k + 1);
  return total;
}

TEST(Delay, MatchesTheMethodOfStepsAcrossItsKinks) {
  Model model;
  const Variable y = model.state("y", 1);
  derivative(model, y, -delay(model, y, 1));
  for (const Method method : {Method::automatic, Method::odeint}) {
    Simulation simulation(model, {.method = method});
    simulation.sample_every(0.25, [&](const auto& run) {
      EXPECT_NEAR(run[y], delayed_decay(run.now()), 1e-8) << run.now();
    });
    simulation.run_until(10);
  }
}

TEST(Delay, EchoesAJumpAtExactlyItsTime) {
  Model model;
  const Variable x = model.state("x", 2), lag = model.parameter("lag", 0.5);
  at(model, 0.0, [=](auto& run) { run.set(x, 3); });
  at(model, 1, [=](auto& run) { run.set(x, 4); });
  const Expr past = delay(model, x, lag);
  for (const double level : {2, 3, 4}) when(model, past == level).named("it");
  EXPECT_THAT(times_of(model, "it", infinity), testing::ElementsAre(0, 0.5, 1.5));
  EXPECT_THAT(times_of(model, "it", 3, {.values = {{lag, 0}}}), testing::ElementsAre(0, 0, 1));
  EXPECT_THAT(times_of(model, "it", 3, {.slice = 0.1}), are_near({0, 0.5, 1.5}, 1e-15));
}

TEST(Delay, FollowsALagThatVaries) {
  Model model;
  const Variable x = model.state("x");
  derivative(model, x, cos(t));
  const Expr past = delay(model, x, 1 + 0.5 * sin(3 * t));
  Simulation simulation(model);
  simulation.sample_every(0.1, [&](const auto& run) {
    const double then = run.now() - 1 - 0.5 * std::sin(3 * run.now());
    EXPECT_NEAR(run[past], std::sin(std::max(then, 0.0)), 1e-7) << run.now();
  });
  simulation.run_until(10);
}

TEST(Delay, FollowsALagThatTouchesZero) {
  Model model;
  const Variable x = model.state("x");
  derivative(model, x, cos(t));
  const Expr past = delay(model, x, max(0, sin(t)) / 2);
  Simulation simulation(model);
  simulation.sample_every(0.1, [&](const auto& run) {
    const double then = run.now() - std::max(0.0, std::sin(run.now())) / 2;
    EXPECT_NEAR(run[past], std::sin(then), 1e-7) << run.now();
  });
  simulation.run_until(10);
}

TEST(Delay, FailsIfALagThatFeedsBackVanishes) {
  Model model;
  const Variable x = model.state("x", 1.0);
  derivative(model, x, delay(model, x, t / 2));
  EXPECT_THROW(Simulation(model).run_until(1), RunError);
}

TEST(Delay, WorkAndHistoryStayFlatWithTwoLags) {
  Model model;
  const Variable y = model.state("y", 0.1);
  derivative(model, y, y * (1.8 - 1.5 * delay(model, y, 1) - 0.3 * delay(model, y, std::sqrt(2))));
  Simulation simulation(model);
  simulation.run_until(100);
  const std::uint64_t early = simulation.counters().integrator_steps;
  simulation.run_until(500);
  EXPECT_LT(simulation.counters().integrator_steps, 6 * early);
  EXPECT_LT(simulation.track(y).history->size(), 300U);
}

}  // namespace
}  // namespace saltus::test
