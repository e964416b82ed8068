#include <saltus/continuous/continuous.hpp>
#include <saltus/continuous/ode/native.hpp>
#include <saltus/continuous/ode/partition.hpp>
#include <saltus/continuous/steppers/methods.hpp>
#include <support/firings.hpp>
#include "support/heap_use.hpp"

namespace saltus::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Block, PolynomialsAndSmallLinearSystemsAreNeverIntegrated) {
  Model model;
  const auto pair = [&](double a, double b, double c, double d) {
    const Variable x = model.state("x", 1), y = model.state("y");
    derivative(model, x, a * x + b * y);
    derivative(model, y, c * x + d * y);
    return x;
  };
  const Variable cubic = model.state("cubic"), cooling = model.state("cooling", 30);
  derivative(model, cubic, square(clock_time));
  derivative(model, cooling, (10 - cooling) / 4);
  const Variable spiral = pair(-0.1, -2, 2, -0.1), exchange = pair(-1, 1, 1, -1);
  Simulation simulation(model);
  simulation.run_until(3);
  EXPECT_NEAR(simulation[cubic], 9, 1e-14);
  EXPECT_NEAR(simulation[cooling], 10 + 20 * std::exp(-0.75), 1e-14);
  EXPECT_NEAR(simulation[spiral], std::exp(-0.3) * std::cos(6), 1e-15);
  EXPECT_NEAR(simulation[exchange], (1 + std::exp(-6)) / 2, 1e-15);
  EXPECT_EQ(simulation.counters().integrator_steps, 0U);
  EXPECT_THAT(simulation.explain().front().detail, HasSubstr("exact polynomial"));
}

TEST(Block, ADecayChainFollowsBatemanWhateverItsRates) {
  for (const double rate : {1e-7, 0.3, 1.0, 1.00001, 4.0, 3e6}) {
    Model model;
    const Variable parent = model.state("parent", 2), daughter = model.state("daughter");
    derivative(model, parent, -parent);
    derivative(model, daughter, parent - rate * daughter);
    at(model, 1, [=](auto& run) { run.add(daughter, 1); });
    Simulation simulation(model);
    simulation.run_until(3);
    const double gap = rate - 1, share = gap == 0 ? 3 : -std::expm1(-3 * gap) / gap;
    const bool resonates = std::abs(gap) < 1e-3;
    EXPECT_NEAR(simulation[daughter], 2 * std::exp(-3) * share + std::exp(-2 * rate),
                resonates ? 1e-9 : 1e-14);
    EXPECT_EQ(simulation.counters().integrator_steps > 0, resonates);
  }
}

TEST(Block, AFallUnderLinearDragKeepsItsDigitsHoweverSlightTheDrag) {
  for (const double drag : {1e-12, 1e-8, 1e-4, 0.5}) {
    Model model;
    const Variable y = model.state("y"), v = model.state("v");
    derivative(model, y, v);
    derivative(model, v, 10 - drag * v);
    Simulation simulation(model);
    simulation.run_until(2);
    double fallen = 0, term = 20;
    for (int k = 3; k < 30; term *= -2 * drag / k++) fallen += term;
    EXPECT_NEAR(simulation[y], fallen, 1e-9 * fallen) << drag;
  }
}

TEST(Block, GroupsThatShareALongSumGrowAsOneLogistic) {
  constexpr std::size_t groups = 2000;
  Model model;
  std::vector<Expr> counts;
  for (std::size_t k = 0; k < groups; ++k) counts.emplace_back(model.state("n", 0.1 / groups));
  const Expr total = sum(counts);
  for (const Expr& count : counts) derivative(model, count.variable(), count * (1 - total));
  const Variable exposure = model.state("exposure");
  derivative(model, exposure, total);
  Simulation simulation(model);
  simulation.run_until(2);
  EXPECT_NEAR(simulation[total], 1 / (1 + 9 * std::exp(-2)), 1e-7);
  EXPECT_NEAR(simulation[exposure], std::log(0.9 + 0.1 * std::exp(2)), 1e-7);
  EXPECT_EQ(simulation.explain().size(), 2U) << "one block, and its follower";
}

TEST(Block, TheErrorFollowsTheToleranceAndTheStepsTheOrder) {
  Model model;
  const Variable x = model.state("x", 1), y = model.state("y");
  const Expr pull = 1 - square(x) - square(y);
  derivative(model, x, -y + x * pull / 10);
  derivative(model, y, x + y * pull / 10);
  const auto steps = [&](Method method, double tolerance) {
    Simulation simulation(model, {.method = method, .tolerance = {tolerance, tolerance}});
    simulation.run_until(50);
    EXPECT_NEAR(simulation[x], std::cos(50), 100 * tolerance);
    return static_cast<double>(simulation.counters().integrator_steps);
  };
  EXPECT_NEAR(steps(Method::odeint, 1e-11) / steps(Method::odeint, 1e-6), 10, 2);
  EXPECT_LT(steps(Method::automatic, 1e-13) / steps(Method::automatic, 1e-6), 2);
}

TEST(Block, ATaylorStepsErrorFallsAtItsOrder) {
  Model model;
  const Variable x = model.state("x", 1);
  derivative(model, x, -x * x);
  Simulation simulation(model, {.tolerance = {3e-3, 3e-3}});  // order 6
  const auto error = [&](double time) {
    simulation.run_until(time);
    return std::abs(simulation[x] - 1 / (1 + time));
  };
  const double half = error(0.02), whole = error(0.04);
  EXPECT_NEAR(std::log2(whole / half), 7, 0.1);
  EXPECT_EQ(simulation.counters().integrator_steps, 1U);
}

TEST(Block, ASeriesWithGapsOrASingularStartIsNotTrusted) {
  Model model;
  const Variable riccati = model.state("riccati"), root = model.state("root");
  derivative(model, riccati, square(clock_time) + square(riccati));
  derivative(model, root, sqrt(clock_time));
  Simulation simulation(model);
  simulation.run_until(1);
  EXPECT_NEAR(simulation[riccati], 0.350231844316756, 1e-9);
  EXPECT_NEAR(simulation[root], 2.0 / 3, 1e-8);
}

TEST(Block, TurnsImplicitUnaskedWhenStiff) {
  Model model;
  const Variable a = model.state("a", 1), b = model.state("b"), c = model.state("c");
  derivative(model, a, -0.04 * a + 1e4 * b * c);
  derivative(model, b, 0.04 * a - 1e4 * b * c - 3e7 * b * b);
  derivative(model, c, 3e7 * b * b);
  for (const Method method : {Method::automatic, Method::odeint}) {
    Simulation simulation(model, {.method = method});
    simulation.run_until(4e7);
    EXPECT_NEAR(simulation[a], 5.203071844120547e-5, 1e-10);
    EXPECT_NEAR(simulation[a + b + c], 1, 1e-9);
    EXPECT_LT(simulation.counters().integrator_steps, 5000U);
  }
}

TEST(Block, ALargeStiffBlockDecaysAtItsSlowestEigenvalue) {
  constexpr std::size_t cells = 200;
  const double angle = std::acos(-1) / (cells + 1), rate = 1 / (angle * angle);
  Model model;
  std::vector<Expr> u{0.0};
  for (std::size_t k = 1; k <= cells; ++k)
    u.emplace_back(model.state("u", std::sin(angle * double(k))));
  u.emplace_back(0.0);
  for (std::size_t k = 1; k <= cells; ++k) {
    derivative(model, u[k].variable(), rate * (u[k - 1] - 2 * u[k] + u[k + 1]));
  }
  Simulation simulation(model);
  simulation.run_until(2);
  EXPECT_NEAR(simulation[u[70]], std::sin(angle * 70) * std::exp(4 * rate * (std::cos(angle) - 1)),
              1e-8);
  EXPECT_LT(simulation.counters().integrator_steps, 1000U);
}

TEST(Block, ANativeRightHandSideAndGuardGiveTheSameEventsAsExpressions) {
  const auto harvests = [](bool native, const Options& options) {
    Model model;
    const Variable prey = model.state("prey", 1), predators = model.state("predators", 1);
    Expr gap = prey - 5;
    if (native) {
      derivatives(model, {prey, predators}, {1.5}, [](double, auto x, auto growth, auto rates) {
        rates << growth[0] * x[0] - x[0] * x[1], x[0] * x[1] - 3 * x[1];
      });
      gap = native_guard(model, "excess", {prey}, [](double, auto x) { return x[0] - 5; });
    } else {
      derivative(model, prey, 1.5 * prey - prey * predators);
      derivative(model, predators, prey * predators - 3 * predators);
    }
    when(model, gap >= 0.0, [=](auto& run) {
      run.set(prey, 1), run.add(predators, 1);
    }).named("it");
    return times_of(model, "it", 5, options);
  };
  const std::vector reference{1.486764687838675, 3.114756056988436, 4.755686491247326};
  for (const bool native : {false, true}) {
    EXPECT_THAT(harvests(native, {}), are_near(reference, 1e-8));
    EXPECT_THAT(harvests(native, {.slice = 1e-3}), are_near(reference, 3e-3));
  }
}

TEST(Block, UsesTheStepperThatTheModelGives) {
  Model model;
  const Variable x = model.state("x", 1);
  derivative(model, x, -x);
  std::size_t made_for = 0;
  use_stepper(model, x, [&](std::size_t size) { return make_odeint_stepper(made_for = size); });
  Simulation simulation(model);
  simulation.run_until(1);
  EXPECT_NEAR(simulation[x], std::exp(-1), 1e-9);
  EXPECT_EQ(made_for, 1U);
}

TEST(Block, BlowUpAndUndefinedRatesNameTheState) {
  const auto alone = [](const std::function<Expr(Variable)>& rate) {
    Model model;
    const Variable y = model.state("y", 1);
    derivative(model, y, rate(y));
    return model;
  };
  const Table rain("rain", {0, 3}, {0, 1});
  for (const Method method : {Method::automatic, Method::odeint}) {
    Simulation pole(alone([](Variable y) { return y * y; }), {.method = method});
    Simulation growth(alone([](Variable y) { return y; }), {.method = method});
    Simulation root(alone([](Variable) { return sqrt(2 - clock_time); }), {.method = method});
    Simulation data(alone([&](Variable) { return rain(clock_time); }), {.method = method});
    expect_failure(pole, 2, Failure::diverged, 1, 1e-7, "'y'");
    expect_failure(growth, 1000, Failure::diverged, 690, 30, "'y'");
    expect_failure(root, 3, Failure::invalid, 2, 1e-9, "sqrt(-");
    EXPECT_EQ(data.run_until(3), Outcome::reached);
    expect_failure(data, 4, Failure::invalid, 3, 1e-9, "'rain' is read outside");
  }
}

TEST(Block, ClosesInOnAGuardBeyondWhichTheRateIsUndefined) {
  Model model;
  const Variable level = model.state("level", 1);
  const Mode tank(model, "tank", {"draining", "dry"});
  derivative(tank["draining"], level, -sqrt(level));
  when(tank["draining"], level <= 0.0, [dry = tank["dry"]](auto& run) {
    run.enter(dry);
  }).named("it");
  for (const Method method : {Method::automatic, Method::odeint}) {
    EXPECT_THAT(times_of(model, "it", 3, {.method = method}), are_near({2}, 1e-4));
  }
}

TEST(Block, RefusesTwoDerivativesThatCanApplyAtOnce) {
  Model model;
  const Variable x = model.state("x");
  const Mode one(model, "one", {"a", "b"}), other(model, "other", {"a", "b"});
  derivative(one["a"], x, 1);
  derivative(one["b"], x, 2);
  EXPECT_THAT([&] { derivative(other["a"], x, 3); }, is_refused_with("'x' has two derivatives"));
}

TEST(Block, TakesArmsInAnyOrderButEachOnce) {
  Model model;
  const Variable x = model.state("x");
  const Mode mode(model, "mode", {"a", "b", "c"});
  derivative(mode["c"], x, 1);
  derivative(mode["a"], x, 2);
  derivative(mode["b"], x, 3);
  EXPECT_THAT([&] { derivative(mode["c"], x, 4); }, is_refused_with("'x' has two derivatives"));
}

TEST(Block, TakesManyArmsWithLinearWork) {
  const auto allocations = [](int arms) {
    Model model;
    const Variable x = model.state("x"), mode = model.state("mode");
    const HeapUse before = heap_use();
    for (int k = 0; k < arms; ++k) derivative(Scope(model).where(mode == k), x, k);
    return heap_use().allocations - before.allocations;
  };
  EXPECT_LT(allocations(1000), 11 * allocations(100));
}

TEST(Block, AnEventInOneRoomCostsNothingInTheOthers) {
  const auto bookings_per_event = [](int rooms) {
    Model model;
    for (int k = 1; k <= rooms; ++k) {
      const Variable temp = model.state("temp", 20), heating = model.state("heating", 1);
      derivative(model, temp, (0.05 + 0.1 * k / rooms) * (10 + 20 * heating - temp));
      when(model, temp >= 22, [=](auto& run) { run.set(heating, 0); });
      when(model, temp <= 18, [=](auto& run) { run.set(heating, 1); });
    }
    Simulation simulation(model);
    simulation.run_until(50);
    EXPECT_TRUE(rooms != 200 || simulation.counters().firings == 2461);
    return double(simulation.counters().bookings) / double(simulation.counters().firings);
  };
  EXPECT_NEAR(bookings_per_event(200), bookings_per_event(2), 0.1);
}

TEST(Partition, KeepsFollowersApartAndMergesTheFarEndOfAChain) {
  EXPECT_THAT(partition({{1}, {2}, {1}, {0, 3}}),
              ElementsAre(ElementsAre(1, 2), ElementsAre(0), ElementsAre(3)));
  std::vector<std::vector<std::size_t>> chain{{}};
  for (std::size_t i = 0; i < 20000; ++i) chain.push_back({i});
  EXPECT_EQ(partition(chain).size(), 8U);
}

}  // namespace
}  // namespace saltus::test
