#pragma once

#include <saltus/core/experiments/experiment.hpp>

namespace saltus {

/// What `compare_slices` tries, and what it judges by.
struct Slicing {
  /// Tried from the longest down. If there are none, a range is picked that looks for `accuracy`.
  std::vector<double> slices;
  /// The `Comparison::Row::error` that is good enough.
  double accuracy = 0.01;
  /// The most CPU seconds to spend: by default 20 on a picked range, and no limit on given slices.
  std::optional<double> budget;
  /// Called up to 20 times a second with the slice under way, 0 for next event. False interrupts.
  std::function<bool(double slice, const Progress&)> progress;
};

/// One experiment by next event and by slices of time, with the same random numbers.
struct Comparison {
  /// A report under slicing, less the same report by next event.
  struct Difference {
    double value = not_observed;
    double half_width = not_observed;  ///< Student's at 95%, from the paired replications.
    /// The size of `value` as a share of next event's result, or of 1 if that is within `atol` of
    /// 0. Infinite if only one side observed the report; not a number if neither did.
    double error = not_observed;
    double highest_error = not_observed;  ///< The same for the far end of the interval.
  };

  /// Counts are means over the replications. Only labelled events can be counted and paired.
  struct Row {
    double slice = 0;     ///< 0 for next event.
    Results results;      ///< Without tables.
    std::string failure;  ///< Why it did not run to its end. It then has no differences or errors.

    double steps = 0;    ///< Advances of the clock: instants, or ticks.
    double seconds = 0;  ///< CPU time of all replications, with no observer and no compiling.
    double events = 0;
    double missed = not_observed;  ///< Firings by next event beyond this row's, label by label.
    double extra = not_observed;   ///< And the other way round.
    /// The widest gap between a label's k-th firings on the two sides, in the first replication.
    double worst_time_error = not_observed;
    std::vector<Difference> differences;  ///< One for each of `results.reports`.

    /// The worst of the reports' errors. Where the experiment has no reports, also of the share of
    /// events missed or extra, and of `worst_time_error` as a share of the run.
    double error = not_observed;
    std::string worst;  ///< What has that error, such as "'depth'" or "the times of events".
  };

  /// What was run. It has no columns; if it had no reports, its first columns stand in for them.
  Experiment experiment;
  bool has_own_reports = true;
  /// Next event alone took too much of the budget, so `experiment` is shorter than was asked.
  bool is_shortened = false;
  bool is_random = false;  ///< The model has random streams.
  double accuracy = 0;

  /// `failed` if next event did, which leaves no other rows; or `interrupted`, or `finished`.
  Status status = Status::finished;
  std::vector<Row> rows;  ///< Next event, then the slices from the longest down.

  const Row& next_event() const { return rows.front(); }
  std::span<const Row> sliced() const { return std::span(rows).subspan(1); }

  /// The longest slice that meets the accuracy, or null.
  const Row* first_accurate() const;

  /// A plain sentence: which slice first meets the accuracy, and at what cost.
  std::string verdict() const;
};

/// Runs on one thread unless `experiment.threads` asks for more, and ignores `options.slice`.
/// A slice whose run fails is a row with a `failure`. Throws `ModelError` as `run_experiment` does.
Comparison compare_slices(const Model& model, Experiment experiment, const Slicing& slicing = {});

}  // namespace saltus
