#include <saltus/core/errors.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/histogram.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace saltus {
namespace {

TEST(Histogram, TakesTheNarrowestBinsThatFit) {
  Histogram histogram(4);
  EXPECT_TRUE(histogram.bins().empty());
  for (const double value : {0.0, -0.5, 5.0, 4.0}) histogram.add(value, 1.5);
  histogram.add(NAN);
  histogram.add(1e9, 0);
  const std::vector<Histogram::Bin> expected = {{-2, 0, 1.5}, {0, 2, 1.5}, {2, 4, 0}, {4, 6, 3}};
  EXPECT_EQ(histogram.bins(), expected);
  EXPECT_EQ(histogram.unplaced(), 1);
  EXPECT_THROW(histogram.add(1, -1), ModelError);
  EXPECT_THROW(Histogram(1), ModelError);
}

TEST(Histogram, MergedOrWholeEachBinHoldsExactlyItsValues) {
  Random random;
  for (int trial = 0; trial < 200; ++trial) {
    const double center = random.normal() * std::pow(10, random.uniform(-300, 300));
    const double spread = std::abs(center) * std::pow(10, random.uniform(-17, 3));
    std::vector<double> values(60);
    for (double& value : values) value = random.normal(center, spread);
    if (trial % 10 == 0) values.push_back(std::numeric_limits<double>::lowest());
    if (trial % 20 == 0) values.push_back(std::numeric_limits<double>::max());

    Histogram whole;
    std::array<Histogram, 2> parts;
    for (const double value : values) {
      whole.add(value);
      parts.at(value < center ? 0 : 1).add(value);
    }
    parts[0].merge(parts[1]);
    ASSERT_EQ(parts[0].bins(), whole.bins());
    ASSERT_LE(whole.bins().size(), 64);
    double total = 0;
    for (const Histogram::Bin& bin : whole.bins()) {
      const auto inside = [&](double value) { return value >= bin.low && value < bin.high; };
      ASSERT_EQ(bin.weight, std::count_if(values.begin(), values.end(), inside));
      total += bin.weight;
    }
    ASSERT_EQ(total, values.size());
  }
}

}  // namespace
}  // namespace saltus
