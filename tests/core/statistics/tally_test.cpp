#include <saltus/core/errors.hpp>
#include <saltus/core/statistics/interval.hpp>
#include <saltus/core/statistics/tally.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>

namespace saltus {
namespace {

Tally tally_of(std::initializer_list<double> values) {
  Tally tally;
  for (const double value : values) tally.add(value);
  return tally;
}

TEST(Tally, NothingObservedOrANanGivesNan) {
  for (const Tally& tally : {Tally(), tally_of({1, NAN, 2})}) {
    for (const double result :
         {tally.sum(), tally.mean(), tally.stdev(), tally.lowest(), tally.highest()}) {
      EXPECT_TRUE(std::isnan(result));
    }
  }
  EXPECT_TRUE(std::isnan(tally_of({3}).stdev()));
  EXPECT_TRUE(std::isnan(WeightedTally().mean()));
  EXPECT_TRUE(std::isnan(WeightedTally().stdev()));
}

TEST(Tally, MergedPartsKeepASmallSpreadOnALargeOffset) {
  std::array<Tally, 4> parts;  // the last stays empty
  for (int k = 1; k <= 1000; ++k) parts.at(k % 3).add(1e9 + k);
  Tally all;
  for (const Tally& part : parts) all.merge(part);
  EXPECT_EQ(all.count(), 1000);
  EXPECT_EQ(all.mean(), 1e9 + 500.5);
  EXPECT_NEAR(all.variance(), 1000.0 * 1001 / 12, 1e-4);
  EXPECT_EQ(all.lowest(), 1e9 + 1);
  EXPECT_EQ(all.highest(), 1e9 + 1000);
}

TEST(Tally, RoundingDoesNotShow) {
  EXPECT_EQ(tally_of({1, 1e100, 1, -1e100}).sum(), 2);
  EXPECT_EQ(tally_of({0.1, 0.1, 0.1}).mean(), 0.1);
  EXPECT_EQ(tally_of({0.1, 0.1, 0.1}).stdev(), 0);
  EXPECT_EQ(tally_of({1e308, 1e308}).mean(), 1e308);
  EXPECT_EQ(tally_of({1, INFINITY, 2}).mean(), INFINITY);
}

TEST(WeightedTally, PiecesOfARampGiveTheRampsMoments) {
  const auto ramp = [](double from, double to) {
    return Piece{to - from, (from + to) / 2, (to - from) * (to - from) / 12};
  };
  WeightedTally early;
  WeightedTally late;
  early.add({.weight = 0, .mean = NAN});
  early.add(ramp(0, 1));
  late.add(ramp(1, 1.5));
  late.add(ramp(1.5, 6));
  early.merge(late);
  EXPECT_DOUBLE_EQ(early.integral(), 18);
  EXPECT_DOUBLE_EQ(early.mean(), 3);
  EXPECT_DOUBLE_EQ(early.variance(), 3);
}

TEST(Interval, StudentMatchesTheClosedFormsForOneAndTwoDegrees) {
  EXPECT_NEAR(student_interval(tally_of({1, 3})).half_width, std::tan(0.475 * std::numbers::pi),
              1e-12);
  const ConfidenceInterval three = student_interval(tally_of({1, 2, 3}), 0.9);
  EXPECT_NEAR(three.high, 2 + 0.9 * std::sqrt(2 / (1 - 0.81) / 3), 1e-12);
  EXPECT_NEAR(three.low + three.high, 4, 1e-12);
  EXPECT_EQ(student_interval(tally_of({5})).value, 5);
  EXPECT_TRUE(std::isnan(student_interval(tally_of({5})).half_width));
  EXPECT_THROW(student_interval(tally_of({1, 2}), 95), ModelError);
}

TEST(Interval, WilsonsEndsAreWhereTheScoreTestJustRejects) {
  const ConfidenceInterval interval = wilson_interval({.successes = 7, .trials = 50});
  for (const double end : {interval.low, interval.high}) {
    EXPECT_NEAR(std::erf(std::abs(0.14 - end) / std::sqrt(2 * end * (1 - end) / 50)), 0.95, 1e-12);
  }
  EXPECT_LT(interval.low, interval.high);
  EXPECT_EQ(wilson_interval({.successes = 0, .trials = 9}).low, 0);
  EXPECT_EQ(wilson_interval({.successes = 9, .trials = 9}).high, 1);
  EXPECT_TRUE(std::isnan(wilson_interval({.successes = 0, .trials = 0}).value));
  EXPECT_THROW(wilson_interval({.successes = 3, .trials = 2}), ModelError);
}

}  // namespace
}  // namespace saltus
