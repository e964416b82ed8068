#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <saltus/continuous/steppers/jacobian.hpp>

#include "driving.hpp"

namespace saltus::driving {
namespace {

TEST(Jacobian, RecoversRandomSparseMatrices) {
  std::mt19937 random(7);
  for (std::uint32_t size = 1; size < 40; ++size) {
    Sparsity reads(size);
    std::vector<std::vector<double>> matrix(size, std::vector<double>(size));
    for (std::uint32_t row = 0; row < size; ++row) {
      for (std::uint32_t column = 0; column < size; ++column) {
        if (random() % size > 2) continue;
        reads[row].push_back(column);
        matrix[row][column] = static_cast<double>(1 + random() % 9);
      }
    }
    const auto product = [&](double, In x, Out out) {
      for (std::uint32_t row = 0; row < size; ++row) {
        out[row] = std::inner_product(x.begin(), x.end(), matrix[row].begin(), 0.0);
      }
    };
    System system(product, reads);
    const std::vector<double> state(size, 1.0);
    std::vector<double> rates(size);
    product(0, state, rates);
    Jacobian jacobian(size, reads);
    jacobian.evaluate(system, {state}, rates, 0);

    for (std::size_t column = 0; column < size; ++column) {
      for (auto entry = jacobian.starts()[column]; entry < jacobian.starts()[column + 1]; ++entry) {
        matrix[jacobian.rows()[entry]][column] -= jacobian.values()[entry];
      }
    }
    for (const auto& row : matrix) {
      for (const double left_over : row) ASSERT_NEAR(left_over, 0, 1e-5);
    }
    EXPECT_LE(system.evaluations, 14);
  }
}

TEST(Jacobian, LooksTheOtherWayAtTheEdgeOfADomain) {
  System system([](double, In x, Out out) { out[0] = x[0] > 1 ? std::nan("") : 3 * x[0]; });
  const std::vector<double> state = {1};
  const std::vector<double> rates = {3};
  Jacobian jacobian(1, {});
  jacobian.evaluate(system, {state}, rates, 0);
  EXPECT_NEAR(jacobian.values()[0], 3, 1e-6);
}

}  // namespace
}  // namespace saltus::driving
