#include <saltus/continuous/continuous.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

constexpr Variable t = clock_time;

TEST(Switch, APulseInADerivativeIsNeverSteppedOver) {
  const Table rain("rain", {0, 50, 50.01, 100}, {0, 100, 0, 0}, {.between = Table::Between::step});
  const std::vector<std::pair<Expr, double>> pulses{
      {select((t - 20) * (t - 20.1) < 0.0, 10000, 0.0), 1000},
      {rain(t), 1},
      {max(0.0, 1 - 100 * abs(t - 70)), 0.01},
      {exp(-1e4 * square(t - 37)), std::sqrt(std::acos(-1)) / 100},
      {tanh(500 * (t - 60)) - tanh(500 * (t - 60.5)), 1}};
  for (const Method method : {Method::automatic, Method::odeint}) {
    for (const auto& [rate, area] : pulses) {
      Model model;
      const Variable x = model.state("x");
      derivative(model, x, rate);
      Simulation simulation(model, {.method = method});
      simulation.run_until(100);
      EXPECT_NEAR(simulation[x], area, 1e-8 * area);
    }
  }
}

TEST(Sliding, ARelayHoldsWhileTheForcingIsWeakerThanIt) {
  for (const Method method : {Method::automatic, Method::odeint}) {
    Model model;
    const Variable x = model.state("x", 0.2);
    derivative(model, x, -sign(x) + 1.5 * sin(t));
    Simulation simulation(model, {.method = method});
    for (const auto& [time, value] : {std::pair(0.5, 0.0),
                                      {2.0, 0.4719818997975749},
                                      {5.0, -0.4148475767614941},
                                      {10.0, 0.0}}) {
      simulation.run_until(time);
      EXPECT_NEAR(simulation[x], value, 1e-8);
    }
    EXPECT_LT(simulation.counters().instants, 500U);
  }
}

TEST(Sliding, EverythingThatReadsTheSurfaceTakesTheSameBlend) {
  Model model;
  const Variable temp = model.state("temp", 20), energy = model.state("energy");
  derivative(model, temp, 0.1 * (10 - temp) + 4 * (temp < 20));
  derivative(model, energy, select(20 <= temp, 0.0, 8));
  const Statistic duty(model, temp < 20);
  at(model, 10, [=](auto& run) { run.set(temp, 30); });
  Simulation simulation(model);
  simulation.run_until(9);
  EXPECT_NEAR(simulation[temp], 20, 1e-12);
  EXPECT_NEAR(simulation[energy], 2 * 9, 1e-12);
  EXPECT_NEAR(simulation[duty].mean, 0.25, 1e-12);
  EXPECT_NEAR(simulation[temp < 20], 0.25, 1e-12);
  simulation.run_until(20);  // The jump ends the slide, and cooling brings it back.
  EXPECT_NEAR(simulation[energy], 2 * (20 - 10 * std::log(2)), 1e-9);
}

TEST(Sliding, DryFrictionSticksWhereTheSpringIsTooWeak) {
  Model model;
  const Variable x = model.state("x", 10), v = model.state("v");
  derivative(model, x, v);
  derivative(model, v, -x - 1.2 * sign(v));
  Simulation simulation(model);
  simulation.run_until(100);
  EXPECT_NEAR(simulation[x], 10 - 4 * 2.4, 1e-9);  // Each half swing loses twice the friction.
}

TEST(Sliding, HoldsOnAStaircaseAndOnAFloor) {
  Model model;
  const Variable x = model.state("x"), level = model.state("level", 1);
  derivative(model, x, 2.5 - floor(x));
  derivative(model, level, select(level >= 0.0, -1, 0.0) + (t > 5) * 3);
  Simulation simulation(model);
  simulation.run_until(7);
  EXPECT_NEAR(simulation[x], 3, 1e-12);
  EXPECT_NEAR(simulation[level], 4, 1e-12);
}

TEST(Sliding, FailsByNameWhereItIsNotDefined) {
  Model coupled, damped;
  const Variable a = coupled.state("a", 1), b = coupled.state("b", 1);
  derivative(coupled, a, -sign(a) + 0.3 * sign(b));
  derivative(coupled, b, -sign(b) - 0.3 * sign(a));
  Simulation first(coupled);
  expect_failure(first, 10, Failure::invalid, 1.2, 0.5, "coupled");

  const Variable x = damped.state("x"), v = damped.state("v");
  derivative(damped, x, v);
  derivative(damped, v, 0.5 - sign(x));
  Simulation second(damped);
  expect_failure(second, 10, Failure::invalid, 0, 0, "'x = 0'");
}

}  // namespace
}  // namespace saltus::test
