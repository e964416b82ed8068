#include <gtest/gtest.h>

#include <saltus/continuous/steppers/stiffness.hpp>

#include "driving.hpp"

namespace saltus::driving {
namespace {

double radius_of(const std::vector<double>& state, Rates rates) {
  System system(std::move(rates));
  return spectral_radius(system, state, {});
}

TEST(SpectralRadius, FindsOneFastStateAmongManySlowOnes) {
  const double radius = radius_of(std::vector(1000, 1.0), [](double, In x, Out out) {
    for (std::size_t i = 0; i < x.size(); ++i) out[i] = (i == 700 ? -1e6 : -1) * x[i] * x[i];
  });
  EXPECT_NEAR(radius, 2e6, 2e3);
}

TEST(SpectralRadius, FindsComplexPairsWhateverTheScaling) {
  for (const double frequency : {1e-9, 1.0, 1e4, 1e15}) {
    for (const double damping : {0.0, 0.1, 0.4, 0.7, 0.95}) {
      for (const double position : {0.0, 1e-6, 1.0, 1e6}) {
        for (const double speed : {0.0, frequency}) {
          const double radius = radius_of({position, speed}, [=](double, In x, Out out) {
            out[0] = x[1];
            out[1] = -frequency * (frequency * x[0] + 2 * damping * x[1]);
          });
          EXPECT_NEAR(std::log2(radius / frequency), 0, 1)
              << frequency << ' ' << damping << ' ' << position << ' ' << speed;
        }
      }
    }
  }
}

TEST(SpectralRadius, SeesTheFastestModeOfASmoothGrid) {
  std::vector<double> state(300);
  for (std::size_t k = 0; k < state.size(); ++k) state[k] = std::exp(-0.01 * double(k * k));
  const double radius = radius_of(state, [](double, In u, Out out) {
    for (std::size_t k = 0; k < u.size(); ++k) {
      out[k] = u[k == 0 ? 0 : k - 1] - 2 * u[k] + u[std::min(k + 1, u.size() - 1)];
    }
  });
  EXPECT_NEAR(radius, 4, 1);
}

TEST(SpectralRadius, IsZeroWithoutFeedbackOrWhereUndefined) {
  EXPECT_EQ(radius_of({1}, [](double, In, Out out) { out[0] = 3; }), 0);
  EXPECT_EQ(radius_of({-1}, [](double, In x, Out out) { out[0] = std::sqrt(x[0]); }), 0);
}

}  // namespace
}  // namespace saltus::driving
