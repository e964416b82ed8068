#include <algorithm>
#include <saltus/core/curves/roots.hpp>
#include <saltus/core/random/random.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

std::vector<double> times(const std::vector<double>& a, const std::vector<double>& b) {
  std::vector<double> product(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) product[i + j] += a[i] * b[j];
  }
  return product;
}

/// How far the rounding of the coefficients may have moved a simple root.
double uncertainty(std::vector<double> terms, const std::vector<double>& sizes, double root) {
  const double blur = 8 * epsilon * magnitude_at(sizes, root);
  shift(std::span(terms), root, 2);
  return blur / std::abs(terms[1]);
}

TEST(Roots, FindsEveryRootOfPolynomialsBuiltFromKnownOnes) {
  Random random(7);
  for (int trial = 0; trial < 3000; ++trial) {
    const double scale = std::pow(10, random.uniform(-12, 12));
    const double limit = trial % 2 == 0 ? infinity : scale * random.uniform(0, 8);
    std::vector<double> terms{random.normal()}, expected;
    std::vector<double> sizes{std::abs(terms[0])};  // The same product with nothing cancelling.
    const auto multiply_by = [&](std::vector<double> factor) {
      terms = times(terms, factor);
      for (double& term : factor) term = std::abs(term);
      sizes = times(sizes, factor);
    };
    double root = random.uniform(-3, 0.5);
    for (auto count = random.integer(1, 8); count > 0; --count) {
      root += std::pow(10, random.uniform(-1.5, 0.3));
      multiply_by({-root, 1 / scale});
      if (root > 0 && root * scale < limit) expected.push_back(root);
    }
    for (auto pairs = random.integer(0, 3); pairs > 0; --pairs) {
      const double real = random.uniform(-2, 4), imaginary = random.uniform(0.3, 2);
      multiply_by({real * real + imaginary * imaginary, -2 * real / scale, 1 / (scale * scale)});
    }
    const Roots found = sign_changes(terms, limit);
    ASSERT_EQ(found.size(), expected.size()) << "trial " << trial;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const double known = expected[i] * scale;
      ASSERT_NEAR(found.begin()[i], known, uncertainty(terms, sizes, known)) << "trial " << trial;
    }
    if (expected.empty()) {
      ASSERT_EQ(first_root(terms, limit), infinity) << "trial " << trial;
    } else {
      const double known = expected.front() * scale;
      ASSERT_NEAR(first_root(terms, limit), known, uncertainty(terms, sizes, known))
          << "trial " << trial;
    }
  }
}

TEST(Roots, ADoubleRootIsOneTouchWhicheverWayRoundOffFalls) {
  Random random(8);
  for (int trial = 0; trial < 1000; ++trial) {
    const double root = random.uniform(0.1, 5);
    const auto terms = times(times({-root, 1}, {-root, 1}), {random.uniform(0.5, 3), 1});
    ASSERT_NEAR(first_root(terms, 10), root, 1e-13);
  }
}

TEST(Roots, DividesOutARootAtZero) {
  EXPECT_EQ(first_root(std::vector{0.0, 1e-20, -1.0}, infinity), 1e-20);
  EXPECT_EQ(first_root(std::vector{0.0, 0.0, 0.0, 1.0}, infinity), infinity);
  EXPECT_EQ(first_root(std::vector{0.0}, infinity), infinity);
}

}  // namespace
}  // namespace saltus::test
