#pragma once

#include <saltus/core/random/keep_scalar.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace saltus {

/// What a statistic gives when it has nothing to go on.
inline constexpr double not_observed = std::numeric_limits<double>::quiet_NaN();

/// A stretch of a curve: how long it lasts (at least 0), and its mean and variance over that time.
struct Piece {
  double weight;
  double mean;
  double variance = 0;
};

/// The mean and spread of weighted pieces, such as a curve over time.
class WeightedTally {
 public:
  /// A piece of weight 0 is ignored.
  void add(Piece piece) {
    if (piece.weight == 0) return;
    absorb(piece.weight, piece.mean, piece.weight * piece.variance);
    add_to_integral(piece.weight * piece.mean);
  }

  void merge(WeightedTally other) {
    if (other.weight_ == 0) return;
    absorb(other.weight_, other.center_, other.squares_);
    add_to_integral(other.integral_);
    rounded_off_ += other.rounded_off_;
  }

  double weight() const { return weight_; }

  /// The sum of weight times mean.
  double integral() const {
    if (weight_ == 0) return not_observed;
    return std::isfinite(integral_) ? integral_ + rounded_off_ : integral_;
  }

  double mean() const {
    return weight_ > 0 && std::isfinite(center_) ? center_ : integral() / weight_;
  }

  /// Of the curve itself: divided by the whole weight.
  double variance() const { return weight_ > 0 ? squares_ / weight_ : not_observed; }
  double stdev() const { return std::sqrt(variance()); }

 private:
  /// The update of Chan, Golub and LeVeque, which never subtracts one large square from another.
  void absorb(double weight, double mean, double squares) {
    const double offset = mean - center_;
    const double shift = offset * (weight / (weight_ + weight));
    squares_ += squares + offset * weight_ * shift;
    keep_scalar(squares_);
    center_ += shift;
    keep_scalar(center_);
    weight_ += weight;
  }

  /// Knuth's two-sum keeps what each addition rounds off.
  void add_to_integral(double term) {
    const double sum = integral_ + term;
    const double taken = sum - integral_;
    rounded_off_ += (integral_ - (sum - taken)) + (term - taken);
    integral_ = sum;
  }

  double weight_ = 0;
  double center_ = 0;
  double squares_ = 0;
  double integral_ = 0;
  double rounded_off_ = 0;
};

/// A summary of observations. After one that is not a number, only `count` is a number.
class Tally {
 public:
  void add(double value) {
    moments_.add({.weight = 1, .mean = value});
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
    spoiled_ |= std::isnan(value);
  }

  void merge(const Tally& other) {
    moments_.merge(other.moments_);
    lowest_ = std::min(lowest_, other.lowest_);
    highest_ = std::max(highest_, other.highest_);
    spoiled_ |= other.spoiled_;
  }

  std::int64_t count() const { return static_cast<std::int64_t>(moments_.weight()); }
  double sum() const { return moments_.integral(); }
  double lowest() const { return usable() ? lowest_ : not_observed; }
  double highest() const { return usable() ? highest_ : not_observed; }

  /// Exact for equal observations, and correctly rounded for counts.
  double mean() const {
    if (!usable() || std::isinf(sum())) return moments_.mean();
    return std::clamp(sum() / moments_.weight(), lowest_, highest_);
  }

  /// Of a sample: divided by one less than the count, so it needs two observations.
  double variance() const {
    const double count = moments_.weight();
    return count > 1 ? moments_.variance() * count / (count - 1) : not_observed;
  }
  double stdev() const { return std::sqrt(variance()); }

 private:
  bool usable() const { return count() > 0 && !spoiled_; }

  WeightedTally moments_;
  double lowest_ = std::numeric_limits<double>::infinity();
  double highest_ = -std::numeric_limits<double>::infinity();
  bool spoiled_ = false;
};

}  // namespace saltus
