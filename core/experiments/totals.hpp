#pragma once

#include <saltus/core/experiments/bands.hpp>
#include <saltus/core/experiments/plan.hpp>

namespace saltus::experiments {

/// Sums up replications one by one and in order, so that no bit depends on how they were batched.
class Totals {
 public:
  Totals(const Plan& plan, Results& results);

  /// Takes the batch that follows the last. False if it was cut short, which ends the experiment.
  bool add(const Batch& batch);

  /// Completes the results.
  void finish();

 private:
  /// One report over the replications.
  class Sample {
   public:
    void add(double value);
    /// The halves of an antithetic pair depend on each other; their means do not.
    void add_half(double value, bool is_second);
    Estimate estimate(std::string name, bool is_paired) const;

   private:
    Tally values_;
    Tally pair_means_;
    double first_half_ = not_observed;
    bool is_binary_ = true;
  };

  void add(const Batch::Replication& replication, std::span<const double> values);
  void emit_bands();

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
