#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/batch_means.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace saltus {
namespace {

/// x := memory * x + noise. Over n steps its mean has the variance 1 / (n (1 - memory)^2).
BatchMeans autoregression(int seed, double memory, int steps) {
  Random random(seed);
  BatchMeans batches;
  double x = 0;
  for (int step = 0; step < steps; ++step) batches.add(x = memory * x + random.normal());
  return batches;
}

TEST(BatchMeans, CoverTheTrueMeanAsOftenAsTheyClaim) {
  constexpr int runs = 200;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    const BatchEstimate estimate = autoregression(run, 0.7, 3000).estimate(0.8);
    EXPECT_FALSE(estimate.correlated);
    covered += estimate.interval.low < 0 && estimate.interval.high > 0 ? 1 : 0;
  }
  EXPECT_NEAR(covered, 0.8 * runs, 3 * std::sqrt(0.16 * runs));
}

TEST(BatchMeans, SayWhenTheRunIsTooShort) {
  EXPECT_TRUE(autoregression(1, 0.999, 20'000).estimate().correlated);
  EXPECT_TRUE(autoregression(1, 0, 50).estimate().correlated);
  EXPECT_TRUE(std::isnan(BatchMeans().estimate().interval.value));
}

TEST(BatchMeans, PooledRunsGiveTheWidthOfOneLongRun) {
  BatchMeans pooled;
  for (int run = 0; run < 20; ++run) pooled.merge(autoregression(run, 0.5, 1050 + 100 * run));
  const double standard_error = 2 / std::sqrt(40'000);
  EXPECT_NEAR(pooled.estimate().interval.half_width / standard_error, 2.1,
              3 * 2.1 / std::sqrt(2 * 18));
  EXPECT_FALSE(pooled.estimate().correlated);
}

TEST(BatchMeans, LoseNoWeightOfUnevenPieces) {
  Random random;
  BatchMeans batches;
  WeightedTally exact;
  for (int run = 0; run < 10; ++run) {
    BatchMeans part;
    for (int step = 0; step < 1000; ++step) {
      const Piece piece = {.weight = random.lognormal({.mu = 0, .sigma = 4}),
                           .mean = random.uniform()};
      part.add(piece);
      exact.add(piece);
    }
    batches.merge(part);
  }
  EXPECT_NEAR(batches.estimate().interval.value, exact.mean(), 1e-12);
}

}  // namespace
}  // namespace saltus
