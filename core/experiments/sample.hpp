#pragma once

#include <saltus/core/experiments/results.hpp>

namespace saltus::experiments {

/// One number from each replication in turn. One that is not a number was not observed.
class Sample {
 public:
  /// The halves of an antithetic pair depend on each other; their means do not.
  explicit Sample(bool is_paired) : is_paired_(is_paired) {}

  void add(double value);
  Estimate estimate(std::string name) const;

 private:
  Tally values_;
  Tally pair_means_;
  double first_half_ = not_observed;
  bool is_paired_;
  bool is_second_ = false;
  bool is_binary_ = true;
};

}  // namespace saltus::experiments
