#include <saltus/core/errors.hpp>
#include <saltus/core/random/congruential.hpp>
#include <saltus/core/random/quality.hpp>
#include <saltus/core/random/random.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

namespace saltus {
namespace {

using Series = std::vector<std::uint64_t>;

TEST(LinearCongruential, AgreesWithTheStandardLibraryAtFullWidth) {
  constexpr std::uint64_t a = 6364136223846793005U;
  constexpr std::uint64_t c = 1442695040888963407U;
  constexpr std::uint64_t prime = 18446744073709551557U;
  std::linear_congruential_engine<std::uint64_t, a, c, 0> wrapping(5);
  for (const auto z : LinearCongruential({a, c, 0}, 5).series(100)) ASSERT_EQ(z, wrapping());
  // Minus one, times z, minus two.
  EXPECT_EQ(LinearCongruential({prime - 1, prime - 2, prime}, prime - 7).series(2),
            (Series{5, prime - 7}));
  // The check value that the C++ standard gives for minstd_rand.
  EXPECT_EQ(LinearCongruential({48271, 0, 2147483647}, 1).series(10'000).back(), 399268537U);
}

TEST(Quality, RandomSeriesFailAtTheStatedRate) {
  constexpr int trials = 400;
  for (const std::uint64_t modulus : {std::uint64_t{6}, std::uint64_t{0}}) {
    std::map<std::string, int> failures;
    Random random(modulus);
    for (int trial = 0; trial < trials; ++trial) {
      Series series(300);
      for (auto& value : series) value = modulus == 0 ? random() : random() % modulus;
      for (const Verdict& verdict : test_quality(series, modulus))
        failures[verdict.test] += verdict.passed(0.2) ? 0 : 1;
    }
    ASSERT_EQ(failures.size(), 7);
    for (const auto& [test, count] : failures) {
      const bool cautious = test == "cycle" || test == "common factor";
      EXPECT_NEAR(count, cautious ? 0 : 0.2 * trials, 4 * std::sqrt(0.16 * trials)) << test;
    }
  }
}

TEST(Quality, StatisticsMatchHandCalculations) {
  std::vector<double> zigzag(20, 0.1);
  for (std::size_t index = 1; index < 20; index += 2) zigzag[index] = 0.9;
  EXPECT_DOUBLE_EQ(chi_squared_test(zigzag).statistic, 20);  // 10, 0, 0, 10 against 5 each
  EXPECT_NEAR(serial_correlation_test(zigzag).statistic, -0.95, 1e-14);
  EXPECT_NEAR(serial_correlation_test(zigzag, 2).statistic, 0.9, 1e-14);
  EXPECT_EQ(runs_test(zigzag).statistic, 19);
  for (const Verdict& verdict : test_quality(zigzag))
    EXPECT_FALSE(verdict.passed()) << verdict.test;
}

TEST(Quality, FindsTheCycleAfterALeadIn) {
  // Powers of 2 modulo 1000 have a lead-in, then the order of 2 modulo 125.
  const Verdict verdict = cycle_test(LinearCongruential({2, 0, 1000}, 1).series(150));
  EXPECT_EQ(verdict.statistic, 100);
  EXPECT_FALSE(verdict.passed());
}

TEST(Quality, FindsTheCommonFactor) {
  const Verdict verdict = common_factor_test(LinearCongruential({5, 12, 1024}, 8).series(30));
  EXPECT_EQ(verdict.statistic, 4);
  EXPECT_FALSE(verdict.passed());
}

TEST(Quality, RefusesWhatItCannotJudge) {
  EXPECT_THROW(test_quality(Series(19, 1), 6), ModelError);
  EXPECT_THROW(test_quality(Series(50, 6), 6), ModelError);
  EXPECT_THROW(test_quality(std::vector(50, 1.5)), ModelError);
  EXPECT_THROW(chi_squared_test(std::vector(50, 0.5), 3), ModelError);
  EXPECT_THROW(serial_correlation_test(std::vector(50, 0.5), 0), ModelError);
}

}  // namespace
}  // namespace saltus
