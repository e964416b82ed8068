#include <saltus/core/errors.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/special_functions.hpp>
#include <saltus/core/statistics/tally.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <ostream>
#include <vector>

namespace saltus {
namespace {

using Cumulative = std::function<double(double)>;

struct Law {
  const char* name;
  std::function<double(Random&)> draw;
  Cumulative at_most;
  bool whole = false;
};

std::ostream& operator<<(std::ostream& out, const Law& law) { return out << law.name; }

double phi(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// Sums the masses from that of 0, each `ratio(k)` times the one before.
Cumulative summed(double first, const Cumulative& ratio) {
  std::vector<double> sums = {first};
  for (double mass = first; sums.back() < 1 - 1e-11;) {
    mass *= ratio(static_cast<double>(sums.size()));
    sums.push_back(sums.back() + mass);
  }
  return [sums](double k) {
    return k < 0 ? 0 : sums[std::min(static_cast<std::size_t>(k), sums.size() - 1)];
  };
}

/// Counts too large to sum are normal to within 1 / sd, far below what a test can see.
Cumulative nearly_normal(double mean, double variance) {
  return [=](double k) { return phi((k + 0.5 - mean) / std::sqrt(variance)); };
}

Law poisson(const char* name, double mean) {
  return {name, [=](Random& r) { return r.poisson(mean); },
          mean > 500 ? nearly_normal(mean, mean)
                     : summed(std::exp(-mean), [=](double k) { return mean / k; }),
          true};
}

Law binomial(const char* name, double n, double p) {
  const auto ratio = [=](double k) { return (n - k + 1) / k * p / (1 - p); };
  return {name, [=](Random& r) { return r.binomial(n, p); },
          n * p > 500 ? nearly_normal(n * p, n * p * (1 - p))
                      : summed(std::exp(n * std::log1p(-p)), ratio),
          true};
}

std::vector<Law> laws() {
  const Cumulative three_stages = [](double x) { return 1 - std::exp(-x) * (1 + x + x * x / 2); };
  return {
      {"Uniform", [](Random& r) { return r.uniform(-1, 3); }, [](double x) { return (x + 1) / 4; }},
      {"ExponentialByMean", [](Random& r) { return r.exponential({.mean = 2}); },
       [](double x) { return 1 - std::exp(-x / 2); }},
      {"ExponentialByRate", [](Random& r) { return r.exponential({.rate = 2}); },
       [](double x) { return 1 - std::exp(-x * 2); }},
      {"Normal", [](Random& r) { return r.normal(1, 2); },
       [](double x) { return phi((x - 1) / 2); }},
      {"Triangular", [](Random& r) { return r.triangular(1, 2, 6); },
       [](double x) { return x < 2 ? (x - 1) * (x - 1) / 5 : 1 - (6 - x) * (6 - x) / 20; }},
      {"Beta", [](Random& r) { return r.beta(2, 3); },
       [](double x) { return x * x * (6 - 8 * x + 3 * x * x); }},
      {"BetaOfSmallShape", [](Random& r) { return r.beta(0.05, 1); },
       [](double x) { return std::pow(x, 0.05); }},
      {"LognormalByMu", [](Random& r) { return r.lognormal({.mu = 1, .sigma = 2}); },
       [](double x) { return phi((std::log(x) - 1) / 2); }},
      {"LognormalByMean", [](Random& r) { return r.lognormal({.mean = 2, .sd = 1}); },
       [](double x) { return phi(std::log(x * std::sqrt(5) / 4) / std::sqrt(std::log(1.25))); }},
      {"GammaByShape", [](Random& r) { return r.gamma({.shape = 0.5, .scale = 4}); },
       [](double x) { return std::erf(std::sqrt(x / 4)); }},
      {"GammaByMean", [](Random& r) { return r.gamma({.mean = 6, .sd = std::sqrt(12)}); },
       [=](double x) { return three_stages(x / 2); }},
      {"GammaOfHugeShape", [](Random& r) { return r.gamma({.shape = 1e16, .scale = 1}); },
       [](double x) { return phi((x - 1e16) / 1e8); }},
      {"Erlang", [](Random& r) { return r.erlang({.k = 3, .mean = 12}); },
       [=](double x) { return three_stages(x / 4); }},
      {"Weibull", [](Random& r) { return r.weibull({.shape = 2, .scale = 3}); },
       [](double x) { return 1 - std::exp(-x * x / 9); }},
      {"Integer", [](Random& r) { return r.integer(-2, 4); }, [](double k) { return (k + 3) / 7; },
       true},
      {"Bernoulli", [](Random& r) { return r.bernoulli(0.4); },
       [](double k) { return k < 0 ? 0 : 0.6 + 0.4 * k; }, true},
      {"Choose",
       [](Random& r) {
         return r.choose(std::array{0.0, 9.0, 1.0, 2.0}, std::array{1.0, 0.0, 3.0, 5.0});
       },
       [](double k) { return (k + 1) * (k + 1) / 9; }, true},
      poisson("PoissonSmall", 2.5),
      poisson("PoissonMiddling", 40),
      poisson("PoissonLarge", 9e6),
      poisson("PoissonHuge", 1e15),
      binomial("BinomialSmall", 50, 0.1),
      binomial("BinomialLikely", 200, 0.7),
      binomial("BinomialLarge", 9e6, 0.5),
      binomial("BinomialHuge", 4e15, 0.25),
      binomial("BinomialRareInHuge", 5e15, 6e-16),
      binomial("BinomialFewInHuge", 1e15, 1e-13),
  };
}

/// Chi-squared on the cumulative probabilities of the draws, which are uniform if the law holds.
/// A whole number is spread over its step.
double p_value_of_fit(const Law& law, Random random, int draws) {
  constexpr std::size_t cells = 50;
  std::array<double, cells> counts{};
  Random spread(99);
  for (int draw = 0; draw < draws; ++draw) {
    const double value = law.draw(random);
    double share = law.at_most(value);
    if (law.whole) share -= spread.uniform() * (share - law.at_most(value - 1));
    ++counts.at(static_cast<std::size_t>(share * cells));
  }
  const double expected = static_cast<double>(draws) / cells;
  double statistic = 0;
  for (const double count : counts) statistic += std::pow(count - expected, 2) / expected;
  return gamma_tail((cells - 1) / 2.0, statistic / 2);
}

class Distribution : public testing::TestWithParam<Law> {};

TEST_P(Distribution, FitsItsLaw) {
  EXPECT_GT(p_value_of_fit(GetParam(), Random(1, 0, stream_key(GetParam().name)), 100'000), 1e-4);
}

TEST_P(Distribution, FitsItsLawByInversion) {
  const Random mirrored(1, 1, stream_key(GetParam().name), Sampling::antithetic);
  EXPECT_GT(p_value_of_fit(GetParam(), mirrored, 5000), 1e-4);
}

TEST_P(Distribution, AntitheticPartnersPullApart) {
  const Law& law = GetParam();
  Random even(1, 0, 0, Sampling::antithetic);
  Random odd(1, 1, 0, Sampling::antithetic);
  Tally singles;
  Tally pairs;
  for (int draw = 0; draw < 500; ++draw) {
    const double share = law.at_most(law.draw(even));
    singles.add(share);
    pairs.add(share + law.at_most(law.draw(odd)));
  }
  const double correlation = pairs.variance() / singles.variance() / 2 - 1;
  EXPECT_LT(correlation, -0.55);
}

INSTANTIATE_TEST_SUITE_P(Every, Distribution, testing::ValuesIn(laws()),
                         testing::PrintToStringParamName());

TEST(Distributions, TheFitRejectsAMeanThatIsOffByOnePercent) {
  Law wrong = poisson("", 40);
  wrong.draw = poisson("", 40.4).draw;
  EXPECT_LT(p_value_of_fit(wrong, Random(), 100'000), 1e-9);
}

TEST(Distributions, NoSpreadGivesTheOnlyValue) {
  for (const Sampling sampling : {Sampling::independent, Sampling::antithetic}) {
    Random random(1, 0, 0, sampling);
    EXPECT_EQ(random.uniform(2, 2), 2);
    EXPECT_EQ(random.integer(-3, -3), -3);
    EXPECT_EQ(random.triangular(2, 2, 2), 2);
    EXPECT_EQ(random.lognormal({.mean = 3, .sd = 0}), 3);
    EXPECT_EQ(random.gamma({.mean = 3, .sd = 0}), 3);
    EXPECT_EQ(random.poisson(0), 0);
    EXPECT_EQ(random.binomial(0, 0.5), 0);
    EXPECT_EQ(random.binomial(7, 0), 0);
    EXPECT_EQ(random.binomial(1e15, 1), 1'000'000'000'000'000);
  }
}

TEST(Distributions, ExtremeShapesStayInRange) {
  for (const Sampling sampling : {Sampling::independent, Sampling::antithetic}) {
    Random random(1, 0, 0, sampling);
    for (const double shape : {1e-300, 1e-5, 0.1, 1e3, 9e6, 1e300}) {
      for (int draw = 0; draw < 100; ++draw) {
        ASSERT_NEAR(random.beta(shape, shape), 0.5, 0.5) << shape;
        ASSERT_GE(random.gamma({.shape = shape, .scale = 1}), 0) << shape;
        ASSERT_GE(random.poisson(std::min(shape, 1e15)), 0) << shape;
      }
    }
  }
}

TEST(Distributions, ABadArgumentIsNamedWithItsValue) {
  Random r;
  const auto refuses = [](const std::function<void()>& draw, const char* message) {
    EXPECT_THAT(draw, testing::ThrowsMessage<ModelError>(testing::HasSubstr(message)));
  };
  refuses([&] { r.uniform(3, 1); }, "'high' of 'uniform' is 1; it must be at least 'low'");
  refuses([&] { r.integer(1.5, 3); }, "'low' of 'integer' is 1.5");
  refuses([&] { r.normal(0, -1); }, "'sd' of 'normal' is -1");
  refuses([&] { r.exponential({.rate = 0}); }, "'rate' of 'exponential' is 0");
  refuses([&] { r.exponential({.mean = NAN}); }, "'mean' of 'exponential' is nan");
  refuses([&] { r.poisson(1e16); }, "'mean' of 'poisson' is 1e+16");
  refuses([&] { r.bernoulli(50); }, "'p' of 'bernoulli' is 50");
  refuses([&] { r.binomial(2.5, 0.5); }, "'n' of 'binomial' is 2.5");
  refuses([&] { r.triangular(1, 7, 6); }, "'mode' of 'triangular' is 7");
  refuses([&] { r.beta(1, 0); }, "'b' of 'beta' is 0");
  refuses([&] { r.lognormal({.mean = 0, .sd = 1}); }, "'mean' of 'lognormal' is 0");
  refuses([&] { r.gamma({.shape = INFINITY, .scale = 1}); }, "'shape' of 'gamma' is inf");
  refuses([&] { r.erlang({.k = 1.5, .mean = 1}); }, "'k' of 'erlang' is 1.5");
  refuses([&] { r.weibull({.shape = 1, .scale = -2}); }, "'scale' of 'weibull' is -2");
  refuses([&] { r.choose(std::array{0.0, 0.0}); }, "'sum(weights)' of 'choose' is 0");
  refuses([&] { r.choose(std::array{1.0}, std::array{1.0, 2.0}); }, "1 'values' but 2 'weights'");
}

}  // namespace
}  // namespace saltus
