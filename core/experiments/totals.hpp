#pragma once

#include <saltus/core/experiments/bands.hpp>
#include <saltus/core/experiments/plan.hpp>
#include <saltus/core/experiments/sample.hpp>

namespace saltus::experiments {

/// Sums up replications one by one and in order, so that no bit depends on how they were batched.
class Totals {
 public:
  Totals(const Plan& plan, Results& results);

  /// Takes the batch that follows the last. False if it was cut short, which ends the experiment.
  bool add(const Batch& batch);

  /// Completes the results.
  void finish(std::size_t threads = 1);

 private:
  void add(const Batch::Replication& replication, std::span<const double> values);
  void emit_bands(std::size_t threads);

  const Plan& plan_;
  Results& results_;
  std::vector<Sample> reports_;
  std::vector<double> counts_;
  Tally ends_;
  Bands bands_;
  bool all_stopped_ = true;
  std::vector<double> row_;
};

}  // namespace saltus::experiments
