#include <saltus/core/errors.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/quantiles.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>

namespace saltus {
namespace {

TEST(Quantiles, AreExactWhileFew) {
  Quantiles few;
  for (int value = 1000; value >= 1; --value) few.add(value);
  EXPECT_EQ(few.quantiles(std::array{0.0, 0.07, 0.0705, 0.5, 1.0}),
            (std::vector<double>{1, 70.5, 71, 500.5, 1000}));
  EXPECT_EQ(few.rank_error(0.5), 0);
  few.merge(few);
  EXPECT_EQ(few.quantile(0.5), 500.5);
}

TEST(Quantiles, StayExactForQueueLengths) {
  Quantiles lengths;
  for (int turn = 0; turn < 50'000; ++turn) lengths.add(turn % 10, std::exp2(-(turn % 10)));
  lengths.add(99, 0);
  EXPECT_EQ(lengths.quantiles(std::array{0.5, 0.51, 0.9, 0.999, 1.0}),
            (std::vector<double>{0, 1, 3, 8, 9}));
  EXPECT_EQ(lengths.rank_error(0.5), 0);
}

TEST(Quantiles, NothingObservedOrANanGivesNan) {
  Quantiles odd;
  EXPECT_TRUE(std::isnan(odd.quantile(0.5)));
  odd.add(1);
  odd.add(INFINITY);
  EXPECT_EQ(odd.quantile(0.4), 1);
  EXPECT_EQ(odd.quantile(0.6), INFINITY);
  EXPECT_THROW(odd.quantile(95), ModelError);
  EXPECT_THROW(odd.add(1, -1), ModelError);
  odd.add(NAN);
  EXPECT_TRUE(std::isnan(odd.quantile(0.5)));
}

struct Weighted {
  double value, weight;
};

void expect_within_bound(const Quantiles& summary, const std::vector<Weighted>& all) {
  for (const double p : {0.001, 0.05, 0.3, 0.5, 0.77, 0.95, 0.999}) {
    const double answer = summary.quantile(p);
    double below = 0;
    double through = 0;
    double total = 0;
    for (const auto& [value, weight] : all) {
      below += value < answer ? weight : 0;
      through += value <= answer ? weight : 0;
      total += weight;
    }
    const double bound = summary.rank_error(p);
    EXPECT_LE(below / total, p + bound) << p;
    EXPECT_GE(through / total, p - bound) << p;
  }
}

TEST(Quantiles, KeepTheirBoundInAnyOrderAndAcrossMerges) {
  Random random;
  const std::vector<std::function<Weighted(double)>> sources = {
      [&](double) { return Weighted{random.normal(1e9, 1), 1}; },
      [&](double k) { return Weighted{k, 1}; },
      [&](double k) { return Weighted{std::exp(-k / 100), random.exponential()}; },
      [&](double k) { return Weighted{std::sin(k) / (k + 1), std::exp(k / 1000)}; },
      [&](double) { return Weighted{std::max(0.0, random.normal()), 1}; }};
  for (const auto& source : sources) {
    std::vector<Weighted> all;
    Quantiles whole;
    std::array<Quantiles, 16> parts;
    for (int k = 0; k < 40'000; ++k) {
      const auto [value, weight] = all.emplace_back(source(k));
      whole.add(value, weight);
      parts.at(k / 2500).add(value, weight);
    }
    for (std::size_t part = parts.size() - 1; part > 0; --part)
      parts.at(part / 2).merge(parts.at(part));
    EXPECT_DOUBLE_EQ(whole.rank_error(0.5), 0.0025);
    expect_within_bound(whole, all);
    expect_within_bound(parts[0], all);
  }
}

TEST(Quantiles, AValueThatManyShareIsGivenExactly) {
  Random random;
  Quantiles waits;
  for (int customer = 0; customer < 20'000; ++customer)
    waits.add(random.bernoulli(0.1) ? 1 : random.exponential());
  EXPECT_EQ(waits.quantile(0.62), 1);  // 1 holds the shares from 0.57 to 0.67
}

}  // namespace
}  // namespace saltus
