#include <saltus/core/random/arguments.hpp>
#include <saltus/core/statistics/histogram.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace saltus {
namespace {

/// Counted from 0. The quotient is exact unless it underflows, which must not lose its sign.
double bin_of(double value, double width) {
  const double bin = std::floor(value / width);
  return bin == 0 && value < 0 ? -1 : bin;
}

}  // namespace

Histogram::Histogram(int most_bins) : most_bins_(most_bins) {
  Arguments("histogram")
      .require(most_bins >= 4 && most_bins <= 1'000'000, "most_bins", most_bins,
               "from 4 to a million");
}

void Histogram::add(double value, double weight) {
  Arguments("histogram").at_least_zero("weight", weight);
  if (weight == 0) return;
  if (!std::isfinite(value)) {
    unplaced_ += weight;
    return;
  }
  double bin = bin_of(value, width_) - first_;
  if (bin < 0 || bin >= static_cast<double>(weights_.size())) {
    cover(value, value, width_);
    bin = bin_of(value, width_) - first_;
  }
  weights_[static_cast<std::size_t>(bin)] += weight;
}

void Histogram::merge(const Histogram& other) {
  unplaced_ += other.unplaced_;
  const std::vector<Bin> theirs = other.bins();
  if (theirs.empty()) return;
  cover(theirs.front().low, theirs.back().low, other.width_);
  for (const Bin& bin : theirs) add(bin.low, bin.weight);
}

std::vector<Histogram::Bin> Histogram::bins() const {
  std::vector<Bin> result;
  result.reserve(weights_.size());
  for (const double weight : weights_) {
    const double bin = first_ + static_cast<double>(result.size());
    const double low = std::max(bin * width_, std::numeric_limits<double>::lowest());
    result.push_back({low, (bin + 1) * width_, weight});
  }
  return result;
}

void Histogram::cover(double low, double high, double least_width) {
  const std::vector<Bin> old = bins();
  if (!old.empty()) {
    low = std::min(low, old.front().low);
    high = std::max(high, old.back().low);
  }
  // No bin is narrower than the gap between doubles, which keeps bin numbers exact. Half of the
  // even share is a start from which the doubling below takes few rounds.
  const double rounding = std::max(-low, high) * 0x1p-52;
  const double half_share = (high / 2 - low / 2) / most_bins_;
  width_ = std::ldexp(1.0, std::ilogb(std::max({width_, least_width, rounding, half_share})));
  while (bin_of(high, width_) - bin_of(low, width_) >= most_bins_) width_ *= 2;

  first_ = bin_of(low, width_);
  weights_.assign(static_cast<std::size_t>(bin_of(high, width_) - first_) + 1, 0);
  for (const Bin& bin : old) {
    weights_[static_cast<std::size_t>(bin_of(bin.low, width_) - first_)] += bin.weight;
  }
}

}  // namespace saltus
