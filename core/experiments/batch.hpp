#pragma once

#include <saltus/core/experiments/results.hpp>

namespace saltus::experiments {

/// What consecutive replications gave, before any summing up. Only the last can be cut short.
struct Batch {
  struct Replication {
    std::uint64_t index = 0;  ///< Counted from the experiment's first.
    Status status = Status::finished;
    double time = 0;
    Counters work;
    std::size_t rows = 0;
    std::vector<double> series;  ///< Its rows, and one more with the columns at its end.
    std::optional<RunError> error;

    bool is_complete() const { return status == Status::finished || status == Status::stopped; }
  };

  std::vector<Replication> replications;
  std::vector<double> values;  ///< Of each: the reports, then the labels' counts.
};

}  // namespace saltus::experiments
