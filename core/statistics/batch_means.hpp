#pragma once

#include <saltus/core/statistics/interval.hpp>
#include <saltus/core/statistics/tally.hpp>

#include <vector>

namespace saltus {

struct BatchEstimate {
  ConfidenceInterval interval;
  /// Of neighbouring kept batches. The interval rests on groups of up to eight of them.
  double correlation = not_observed;
  /// The batches are still correlated, or too few to tell: the interval may be too narrow.
  bool correlated = true;
};

/// A confidence interval for the mean of one long run, whose observations depend on each other.
/// At most 256 batches of equal weight are kept; when they are full, neighbours join.
class BatchMeans {
 public:
  void add(double value) { add({.weight = 1, .mean = value}); }

  /// A piece that spans batches is shared between them as if it were flat.
  void add(Piece piece);

  /// Pools the batches of another run of the same steady state.
  void merge(BatchMeans other);

  BatchEstimate estimate(double confidence = 0.95) const;

 private:
  double weight() const;
  void make_room(double extra_weight);
  void double_batches();

  std::vector<double> means_;
  WeightedTally unfinished_;
  double batch_weight_ = 0;
};

}  // namespace saltus
