#include <gtest/gtest.h>

#include <boost/numeric/odeint/stepper/bulirsch_stoer_dense_out.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_runge_kutta_dopri5.hpp>
#include <saltus/continuous/steppers/methods.hpp>
#include <saltus/continuous/steppers/odeint.hpp>

#include "driving.hpp"

namespace saltus::driving {
namespace {

namespace odeint = boost::numeric::odeint;

auto user_dopri5(double absolute, double relative) {
  return odeint::make_dense_output(absolute, relative,
                                   odeint::runge_kutta_dopri5<Eigen::VectorXd>());
}

auto user_bulirsch_stoer(double absolute, double relative) {
  return odeint::bulirsch_stoer_dense_out<std::vector<double>>(absolute, relative);
}

struct Method {
  std::string name;
  StepperFactory factory;
};

class EveryStepper : public testing::TestWithParam<Method> {
 protected:
  static Driver start(std::vector<double> state, Rates rates) {
    return {GetParam().factory, std::move(state), std::move(rates)};
  }
};

INSTANTIATE_TEST_SUITE_P(
    Steppers, EveryStepper,
    testing::Values(Method{"Dopri5", make_odeint_stepper}, Method{"Radau", make_implicit_stepper},
                    Method{"UserDopri5", odeint_method(user_dopri5, 5)},
                    Method{"UserDegreeTooLow", odeint_method(user_dopri5, 3)},
                    Method{"UserBulirschStoer", odeint_method(user_bulirsch_stoer, 10)}),
    [](const auto& method) { return method.param.name; });

Rates oscillator(double frequency) {
  return [=](double, In x, Out out) {
    out[0] = frequency * x[1];
    out[1] = -frequency * x[0];
  };
}

TEST_P(EveryStepper, HoldsTheToleranceAllAlongEachStep) {
  auto driver = start({0, 1}, oscillator(1));
  driver.tolerance = {1e-8, 1e-8};
  while (driver.system.now < 7) {
    ASSERT_TRUE(driver.plan());
    ASSERT_EQ(driver.value(0, 0), driver.state[0]);
    for (int part = 1; part <= 8; ++part) {
      const double time = driver.last.length * part / 8;
      const double exact = driver.state[0] * std::cos(time) + driver.state[1] * std::sin(time);
      ASSERT_NEAR(driver.value(0, time), exact, 2 * driver.tolerance.at(exact));
    }
    driver.move(driver.last.length);
  }
}

TEST_P(EveryStepper, WorksAlikeAtAnyTimeScale) {
  auto plain = start({0, 1}, oscillator(1));
  ASSERT_TRUE(plain.run_until(3));
  for (const double scale : {1e-17, 1e12}) {
    auto driver = start({0, 1}, oscillator(1 / scale));
    ASSERT_TRUE(driver.run_until(3 * scale));
    EXPECT_NEAR(driver.state[0], std::sin(3), 1e-8);
    EXPECT_NEAR(driver.steps, plain.steps, 25 + 0.1 * plain.steps);
  }
}

TEST_P(EveryStepper, FollowsAForcingThatStartsFromRest) {
  for (const double scale : {1e-17, 1.0, 1e12}) {
    auto driver = start({0}, [=](double t, In, Out out) { out[0] = std::sin(t / scale) / scale; });
    while (driver.system.now < 2 * scale) {
      ASSERT_TRUE(driver.plan());
      driver.move(driver.last.length);
    }
    EXPECT_NEAR(driver.state[0], 1 - std::cos(driver.system.now / scale), 1e-8) << scale;
  }
}

TEST_P(EveryStepper, DoesNotLeapOverAPulseWhoseTailItStartsIn) {
  auto driver = start({1}, [](double t, In, Out out) { out[0] = std::exp(-(t - 5) * (t - 5)); });
  ASSERT_TRUE(driver.run_until(1e6));
  EXPECT_NEAR(driver.state[0], 1 + std::sqrt(std::acos(-1)), 1e-7);
}

TEST_P(EveryStepper, AtRestGivesExactZerosAndLongFiniteSteps) {
  auto driver = start({0.1}, [](double, In x, Out out) { out[0] = 0.1 - x[0]; });
  for (int step = 0; step < 400; ++step) {
    ASSERT_TRUE(driver.plan());
    ASSERT_TRUE(std::isfinite(driver.last.length));
    ASSERT_TRUE(step < 25 || driver.last.length > 1e15);
    ASSERT_EQ(std::count(driver.terms.begin(), driver.terms.end(), 0.0), driver.stepper->degree());
    driver.move(driver.last.length);
  }
  EXPECT_EQ(driver.state[0], 0.1);
}

TEST_P(EveryStepper, NeverLooksPastTheLimit) {
  for (const double longest : {0.0, 1e-310, 1e-90, 1e-20, 1e-7, 1e-4}) {
    auto driver = start({1, 1}, oscillator(1));
    ASSERT_TRUE(driver.plan(longest)) << longest;
    EXPECT_EQ(driver.last.length, longest);
    EXPECT_LE(driver.system.latest, longest);
    EXPECT_NEAR(driver.value(0, longest), std::cos(longest) + std::sin(longest), 1e-12);
  }
}

TEST_P(EveryStepper, GoesOnFromTheMiddleOfAStep) {
  auto driver = start({0, 1}, oscillator(1));
  while (driver.system.now < 1) {
    ASSERT_TRUE(driver.plan());
    driver.move(0.6 * driver.last.length);
  }
  EXPECT_NEAR(driver.state[0], std::sin(driver.system.now), 5e-8);
}

TEST_P(EveryStepper, ForgetsOldRatesOnRestart) {
  auto driver = start({0, 1}, oscillator(1));
  ASSERT_TRUE(driver.run_until(1));
  driver.system.function = oscillator(-1000);
  driver.stepper->restart();
  ASSERT_TRUE(driver.run_until(1.002));
  EXPECT_NEAR(driver.state[0], std::sin(-1), 1e-8);
}

TEST_P(EveryStepper, ClosesInOnTheEdgeOfARatesDomain) {
  auto driver = start({1, 1}, [](double t, In, Out out) {
    out[0] = 1;
    out[1] = std::sqrt(2 - t);
  });
  ASSERT_FALSE(driver.run_until(3));
  EXPECT_EQ(driver.last.outcome, Step::Outcome::undefined);
  EXPECT_EQ(driver.last.culprit, 1);
  EXPECT_NEAR(driver.system.now, 2, 1e-14);
  EXPECT_NEAR(driver.state[1], 1 + std::pow(2, 1.5) / 1.5, 1e-7);
}

TEST_P(EveryStepper, DrainsATankToTheBottom) {
  auto driver = start({1}, [](double, In x, Out out) { out[0] = -std::sqrt(x[0]); });
  ASSERT_FALSE(driver.run_until(3));
  EXPECT_EQ(driver.last.outcome, Step::Outcome::undefined);
  EXPECT_NEAR(driver.system.now, 2, 1e-4);
  EXPECT_NEAR(driver.state[0], 0, 1e-12);
}

TEST_P(EveryStepper, NamesTheStateThatBlowsUp) {
  auto driver = start({1, 1}, [](double, In x, Out out) {
    out[0] = -x[0];
    out[1] = x[1] * x[1];
  });
  driver.tolerance.relative = 1e-7;
  ASSERT_FALSE(driver.run_until(2));
  EXPECT_EQ(driver.last.outcome, Step::Outcome::diverged);
  EXPECT_EQ(driver.last.culprit, 1);
  EXPECT_NEAR(driver.system.now, 1, 1e-6);
}

TEST_P(EveryStepper, ReportsOverflowAsDivergence) {
  auto driver = start({1e305}, [](double, In x, Out out) { out[0] = x[0]; });
  ASSERT_FALSE(driver.run_until(10));
  EXPECT_EQ(driver.last.outcome, Step::Outcome::diverged);
  EXPECT_TRUE(std::isfinite(driver.state[0]));
}

TEST(Dopri5, StartsEachPolynomialAtTheExactRate) {
  Driver driver(make_odeint_stepper, {0.3, 0.7}, oscillator(1.1));
  for (int step = 0; step < 50; ++step) {
    ASSERT_TRUE(driver.plan());
    ASSERT_EQ(driver.terms[1], 1.1 * driver.state[1]);
    driver.move(driver.last.length);
  }
}

TEST(Dopri5, KeepsALargeStatesRoundOffOutOfItsTerms) {
  Driver driver(make_odeint_stepper, {1e12}, [](double t, In, Out out) { out[0] = 2 * t; });
  ASSERT_TRUE(driver.plan());
  EXPECT_NEAR(driver.terms[2], 1, 1e-13);
}

/// The order seen on doubling the steps for x' = x cos t, at a fraction of each step.
double observed_order(const StepperFactory& factory, double fraction, int steps) {
  const auto error = [&](int count) {
    Driver driver(factory, {1}, [](double t, In x, Out out) { out[0] = x[0] * std::cos(t); });
    driver.tolerance = {1e-3, 1e-3};
    const double length = 2.0 / count;
    for (int warming = 0; warming < 12; ++warming) driver.plan(length);
    double worst = 0;
    for (int step = 0; step < count; ++step) {
      driver.plan(length);
      EXPECT_EQ(driver.last.length, length);
      const double exact = std::exp(std::sin(driver.system.now + fraction * length));
      worst = std::max(worst, std::abs(driver.value(0, fraction * length) - exact));
      driver.move(length);
    }
    return worst;
  };
  return std::log2(error(steps) / error(2 * steps));
}

TEST(Dopri5, ConvergesAtOrderFive) {
  for (const auto& factory : {StepperFactory(make_odeint_stepper), odeint_method(user_dopri5, 5)}) {
    EXPECT_NEAR(observed_order(factory, 1, 32), 5, 0.3);
    EXPECT_NEAR(observed_order(factory, 0.5, 32), 5, 0.3);
  }
}

TEST(Radau, ConvergesAtOrderFiveAtTheEndsAndFourBetween) {
  EXPECT_NEAR(observed_order(make_implicit_stepper, 1, 8), 5, 0.3);
  EXPECT_NEAR(observed_order(make_implicit_stepper, 0.2, 32), 4, 0.3);
}

TEST(UserStepper, BulirschStoerConvergesAtOrderFourOrMore) {
  // At a loose tolerance it stops at its first extrapolation.
  EXPECT_GT(observed_order(odeint_method(user_bulirsch_stoer, 10), 1, 16), 3.7);
}

TEST(UserStepper, RefusesADegreeOutOfRange) {
  EXPECT_THROW(odeint_method(user_dopri5, 0), ModelError);
  EXPECT_THROW(odeint_method(user_dopri5, 21), ModelError);
}

}  // namespace
}  // namespace saltus::driving
