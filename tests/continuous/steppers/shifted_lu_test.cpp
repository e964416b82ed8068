#include <gtest/gtest.h>

#include <random>
#include <saltus/continuous/steppers/shifted_lu.hpp>

#include "driving.hpp"

namespace saltus::driving {
namespace {

using Complex = ShiftedLu::Complex;

/// Solves with a random Jacobian whose entries lie within `reach` of the diagonal, `spacing` apart.
/// They are far larger than the shift, so that rows must be exchanged.
double residual(int size, int reach, int spacing, Complex shift) {
  std::mt19937 random(size + reach);
  const auto draw = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
  Sparsity reads(size);
  std::vector<std::vector<double>> weights(size);
  for (int row = 0; row < size; ++row) {
    for (int column = row - reach; column <= row + reach; column += spacing) {
      if (column < 0 || column >= size) continue;
      reads[row].push_back(column);
      weights[row].push_back(draw());
    }
  }
  const auto times = [&](auto x, int row) {
    Complex sum = 0;
    for (std::size_t k = 0; k < reads[row].size(); ++k) sum += weights[row][k] * x[reads[row][k]];
    return sum;
  };
  System system([&](double, In x, Out out) {
    for (int row = 0; row < size; ++row) out[row] = times(x, row).real();
  });
  const std::vector<double> zero(size);
  Jacobian jacobian(size, reads);
  jacobian.evaluate(system, {zero}, zero, 1);

  std::vector<Complex> right(size), x(size);
  for (Complex& entry : right) entry = {draw(), draw()};
  const auto lu = make_shifted_lu(jacobian, shift.imag() == 0);
  EXPECT_TRUE(lu->factorise(shift, 1) && lu->factorise(shift, 100));
  lu->solve(right, x);
  double total = 0;
  for (int row = 0; row < size; ++row) {
    total += std::abs(shift * x[row] - 100.0 * times(std::span(x), row) - right[row]);
  }
  return total;
}

TEST(ShiftedLu, SolvesBandedSparseAndDenseSystems) {
  for (const Complex shift : {Complex(3, 0), Complex(2, 3)}) {
    for (const int size : {1, 2, 5, 60}) {
      for (const int reach : {0, 1, 2, 8, 30}) {
        EXPECT_LT(residual(size, reach, 1, shift), 1e-9) << size << ' ' << reach;
      }
    }
    EXPECT_LT(residual(60, 1, 2, shift), 1e-9);     // No diagonal of its own.
    EXPECT_LT(residual(100, 10, 10, shift), 1e-9);  // Too wide for a band.
  }
}

}  // namespace
}  // namespace saltus::driving
