#include <gtest/gtest.h>

#include <saltus/continuous/steppers/methods.hpp>

#include "driving.hpp"

namespace saltus::driving {
namespace {

TEST(Radau, HoldsAStiffStateToTheToleranceInsideItsSteps) {
  // The ends of steps are nearly exact at any length here, so only the cubic limits them.
  Driver driver(make_implicit_stepper, {1}, [](double t, In x, Out out) {
    out[0] = -1e9 * (x[0] - std::cos(t)) - std::sin(t);
  });
  driver.tolerance = {1e-9, 1e-9};
  while (driver.system.now < 10) {
    ASSERT_TRUE(driver.plan());
    for (int part = 1; part <= 10; ++part) {
      const double time = driver.last.length * part / 10;
      const double exact = std::cos(driver.system.now + time);
      ASSERT_NEAR(driver.value(0, time), exact, driver.tolerance.at(exact));
    }
    driver.move(driver.steps % 3 == 0 ? driver.last.length / 2 : driver.last.length);
  }
  EXPECT_LT(driver.steps, 1000);
}

TEST(Radau, NoticesWhenStiffnessFadesUnderAnOldJacobian) {
  // x - sin t decays at a rate that falls from 1e12 to nothing; x goes on following sin t.
  Driver driver(make_implicit_stepper, {0}, [](double t, In x, Out out) {
    out[0] = -1e12 * std::exp(-40 * t) * (x[0] - std::sin(t)) + std::cos(t);
  });
  ASSERT_TRUE(driver.run_until(8));
  EXPECT_NEAR(driver.state[0], std::sin(8), 1e-8);
}

TEST(Radau, FollowsRobertsonsKineticsOverElevenDecades) {
  Driver driver(make_implicit_stepper, {1, 0, 0}, [](double, In x, Out out) {
    out[0] = -0.04 * x[0] + 1e4 * x[1] * x[2];
    out[1] = 0.04 * x[0] - 1e4 * x[1] * x[2] - 3e7 * x[1] * x[1];
    out[2] = 3e7 * x[1] * x[1];
  });
  ASSERT_TRUE(driver.run_to_level(2, 0.01, 4e7));
  EXPECT_NEAR(driver.system.now, 0.2640190781876326, 2.6e-7);
  ASSERT_TRUE(driver.run_to_level(0, 1e-4, 4e7));
  EXPECT_NEAR(driver.system.now, 20795496.88302662, 21);
  ASSERT_TRUE(driver.run_until(4e7));
  EXPECT_NEAR(driver.state[0], 5.203071844120547e-5, 1e-9);
  EXPECT_NEAR(driver.state[0] + driver.state[1] + driver.state[2], 1, 1e-10);
  EXPECT_LT(driver.steps, 3000);
}

TEST(Radau, TimesTheJumpsOfARelaxationOscillator) {
  Driver driver(make_implicit_stepper, {2, 0}, [](double, In x, Out out) {
    out[0] = x[1];
    out[1] = 1000 * (1 - x[0] * x[0]) * x[1] - x[0];
  });
  for (const double time : {807.0847408, 1614.2853037, 2421.4858666}) {
    ASSERT_TRUE(driver.run_to_level(0, 0, 3000));
    EXPECT_NEAR(driver.system.now, time, 1e-5);
    ASSERT_TRUE(driver.run_until(time + 1));
  }
  ASSERT_TRUE(driver.run_until(3000));
  EXPECT_NEAR(driver.state[0], -1.51060694, 1e-7);
}

TEST(Radau, FindsAllFiveSwitchesOfArgesimC5) {
  bool rising = true;
  Driver driver(make_implicit_stepper, {4.2, 0.3}, [&](double, In y, Out out) {
    out[0] = 2.7e6 * (y[1] + (rising ? 0.4 : -0.3) - y[0]);
    out[1] = 3.5651205 * ((rising ? 5.5 : 2.73) - y[1]);
  });
  for (const double time : {1.108306167771131, 2.129685355154714, 3.054152906995719,
                            4.075532094379302, 4.999999646220308}) {
    ASSERT_TRUE(driver.run_to_level(0, rising ? 5.8 : 2.5, 5));
    EXPECT_NEAR(driver.system.now, time, 1e-8);
    rising = !rising;
    driver.stepper->restart();
  }
}

TEST(Radau, TakesLongStepsOnceSettled) {
  Driver driver(make_implicit_stepper, {0, 5}, [](double, In x, Out out) {
    out[0] = 1e7 * (0.3 * x[1] - x[0] * x[0]);
    out[1] = 0.7 - 1.1 * x[1];
  });
  ASSERT_TRUE(driver.run_until(50));
  const int settling = driver.steps;
  ASSERT_TRUE(driver.run_until(1e15));
  EXPECT_NEAR(driver.state[0], std::sqrt(0.3 * 0.7 / 1.1), 1e-10);
  EXPECT_LT(driver.steps - settling, 30);
}

TEST(Radau, DiffusesOverManyCellsWithFewEvaluations) {
  constexpr std::uint32_t cells = 500;
  constexpr double rate = 1e5;
  const double wave = std::acos(-1) / cells;
  std::vector<double> start(cells);
  Sparsity reads(cells);
  for (std::uint32_t k = 0; k < cells; ++k) {
    start[k] = 2 + std::cos(wave * (k + 0.5));
    for (auto j = std::max(k, 1U) - 1; j <= std::min(k + 1, cells - 1); ++j) reads[k].push_back(j);
  }
  const auto diffusion = [&](double, In u, Out out) {
    for (std::uint32_t k = 0; k < cells; ++k) {
      out[k] = rate * (u[reads[k].front()] - 2 * u[k] + u[reads[k].back()]);
    }
  };
  Driver driver(make_implicit_stepper, start, diffusion, reads);
  ASSERT_TRUE(driver.run_until(0.1));
  const double decay = std::exp(-0.1 * rate * 4 * std::pow(std::sin(wave / 2), 2));
  for (std::uint32_t k = 0; k < cells; ++k) {
    ASSERT_NEAR(driver.state[k], 2 + decay * (start[k] - 2), 1e-9);
  }
  EXPECT_LT(driver.system.evaluations, cells);  // Fewer than one uncoloured Jacobian.
}

}  // namespace
}  // namespace saltus::driving
