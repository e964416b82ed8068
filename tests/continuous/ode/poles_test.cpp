#include <saltus/continuous/continuous.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

class Saturation : public testing::TestWithParam<std::tuple<Method, double>> {
 protected:
  Expr uptake(const Expr& s) const { return s / (half + s); }

  const Options options{.method = std::get<0>(GetParam())};
  const double half = std::get<1>(GetParam());
  Model model;
};

INSTANTIATE_TEST_SUITE_P(Poles, Saturation,
                         testing::Combine(testing::Values(Method::automatic, Method::odeint),
                                          testing::Values(1e-3, 1e-9, 1e-12, 1e-14, 1e-20)));

TEST_P(Saturation, DrainsToZeroAndStaysThere) {
  const Variable s = model.state("s", 1);
  derivative(model, s, -uptake(s));
  Simulation simulation(model, options);
  simulation.run_until(0.9);
  EXPECT_NEAR(simulation[s] + half * std::log(simulation[s]), 0.1, 1e-8);
  simulation.run_until(3);
  EXPECT_NEAR(simulation[s], 0, 1e-12);
}

TEST_P(Saturation, AChemostatSettlesWhereGrowthMatchesDilution) {
  const Variable s = model.state("s", 1), x = model.state("x", 0.1);
  derivative(model, s, 0.5 * (1 - s) - 2 * x * uptake(s));
  derivative(model, x, 2 * x * uptake(s) - 0.5 * x);
  Simulation simulation(model, options);
  simulation.run_until(5);
  EXPECT_NEAR(simulation[s] + simulation[x], 1 + 0.1 * std::exp(-2.5), 1e-8);
  simulation.run_until(50);
  EXPECT_NEAR(simulation[s] / half, 1.0 / 3, 1e-4);
}

TEST_P(Saturation, RefillsOnceTheSupplyOutrunsIt) {
  const Variable s = model.state("s", 0.1);
  derivative(model, s, clock_time / 2 - uptake(s));
  Simulation simulation(model, options);
  simulation.run_until(4);
  EXPECT_NEAR(simulation[s], 1, 1e-7 + 10 * std::pow(half, 2.0 / 3));
}

TEST_P(Saturation, FiftyStatesDrainInOneBlock) {
  std::vector<Expr> stocks;
  for (int k = 0; k < 50; ++k) stocks.emplace_back(model.state("s", 1 + k % 5 / 5.0));
  const Variable used = model.state("used");
  std::vector<Expr> flows;
  for (const Expr& s : stocks) {
    flows.push_back((1 + used / 100) * uptake(s));
    derivative(model, s.variable(), -flows.back());
  }
  derivative(model, used, sum(flows));
  Simulation simulation(model, options);
  simulation.run_until(3);
  for (const Expr& s : stocks) EXPECT_NEAR(simulation[s.variable()], 0, 1e-12);
  EXPECT_NEAR(simulation[used], 70, 1e-7);
}

double end_of(Method method, const std::function<Expr(const Expr&)>& rate) {
  Model model;
  const Variable x = model.state("x", 1);
  derivative(model, x, rate(x));
  Simulation simulation(model, {.method = method});
  simulation.run_until(3);
  return simulation[x];
}

TEST(Poles, AConstantBelowWhatTheClockResolvesStillStopsTheDrain) {
  for (const Method method : {Method::automatic, Method::odeint}) {
    for (const double tiny : {1e-30, 1e-100}) {
      EXPECT_NEAR(end_of(method, [&](const Expr& x) { return -x / (x + tiny); }), 0, 1e-12);
      EXPECT_NEAR(end_of(method, [&](const Expr& x) { return -x / (abs(x) + tiny); }), 0, 1e-12);
    }
  }
}

TEST(Poles, WhatIsDrainedInAnInstantIsConserved) {
  Model model;
  const Variable s = model.state("s", 1), product = model.state("product");
  derivative(model, s, -s / (abs(s) + 1e-50));
  derivative(model, product, s / (abs(s) + 1e-50));
  Simulation simulation(model);
  simulation.run_until(3);
  EXPECT_NEAR(simulation[product], 1, 1e-9);
}

TEST(Poles, ARemovableZeroIsPassed) {
  for (const Method method : {Method::automatic, Method::odeint}) {
    EXPECT_NEAR(end_of(method, [](const Expr& x) { return -x / x; }), -2, 1e-8);
    EXPECT_NEAR(end_of(method, [](const Expr& x) { return (0.3 - x) / (x - 0.1 * 3); }), -2, 1e-8);
    EXPECT_NEAR(end_of(method, [](const Expr& x) { return (0.25 - x * x) / (x - 0.5); }),
                1.5 * std::exp(-3) - 0.5, 1e-8);
  }
}

}  // namespace
}  // namespace saltus::test
