#pragma once

#include <saltus/core/random/arguments.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace saltus {

/// Quantiles of weighted observations, exact up to 1024 distinct values. Past that, the share of
/// the weight below the answer is within `rank_error(p)` of p. Asking changes no later answer.
class Quantiles {
 public:
  /// A value that is not a number makes every quantile NaN.
  void add(double value, double weight = 1) {
    Arguments("quantile").at_least_zero("weight", weight);
    if (weight == 0) return;
    pending_.push_back({value, weight});
    if (pending_.size() == most_pending) settle();
  }

  void merge(const Quantiles& other);

  /// The least value with a share p of the weight at or below it. Where the share is exactly p
  /// all the way to the next value, their midpoint: the median of 1, 2, 3, 4 is 2.5.
  double quantile(double p) const;

  /// Several for the cost of one.
  std::vector<double> quantiles(std::span<const double> shares) const;

  /// A guaranteed bound: 0 while exact, then 0.005 sqrt(p (1 - p)). It doubles whenever 4096 kept
  /// values cannot hold it, which takes merging many large summaries in a tree.
  double rank_error(double p) const;

 private:
  static constexpr std::size_t most_pending = 1024;

  struct Observation {
    double value, weight;
  };

  /// A value that was observed, as in Greenwald and Khanna's summary. The weight below it is at
  /// most `below`, and the weight up to and including it is at least `through`.
  struct Mark {
    double value, below, through;
  };

  void settle();
  Quantiles settled() const;
  void absorb(std::span<const Mark> others);
  void thin_out();
  double look_up(double p) const;

  std::vector<Observation> pending_;
  std::vector<Mark> marks_;  // by value; the lowest and the highest are always kept
  double tolerance_ = 0;
  bool spoiled_ = false;
};

}  // namespace saltus
