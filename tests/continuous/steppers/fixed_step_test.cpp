#include <gtest/gtest.h>

#include <saltus/continuous/steppers/fixed_step.hpp>

#include "driving.hpp"

namespace saltus::driving {
namespace {

/// The error at t = 1 in the last of `size` copies of x' = x cos t.
double error_with(bool euler, std::size_t size, int steps) {
  System system([](double t, In x, Out out) {
    for (std::size_t i = 0; i < x.size(); ++i) out[i] = x[i] * std::cos(t);
  });
  FixedStep method(euler ? FixedMethod::euler : FixedMethod::rk4, size);
  std::vector<double> state(size, 2.0);
  state.back() = 1;
  for (int step = 0; step < steps; ++step) {
    method.advance(system, state, 1.0 / steps);
    system.now += 1.0 / steps;
  }
  return std::abs(state.back() - std::exp(std::sin(1)));
}

TEST(FixedStep, ConvergesAtItsOrderForEverySize) {
  for (std::size_t size = 1; size <= 6; ++size) {
    EXPECT_NEAR(std::log2(error_with(false, size, 32) / error_with(false, size, 64)), 4, 0.1);
    EXPECT_NEAR(std::log2(error_with(true, size, 32) / error_with(true, size, 64)), 1, 0.1);
  }
}

}  // namespace
}  // namespace saltus::driving
