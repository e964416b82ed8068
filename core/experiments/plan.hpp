#pragma once

#include <saltus/core/experiments/experiment.hpp>

namespace saltus::experiments {

/// An experiment that has been checked, with what all its threads share.
struct Plan {
  Plan(const Model& model, const Experiment& given, const Listener& heard_by);

  bool is_single() const { return experiment.replications == 1; }
  bool is_paired() const { return experiment.options.sampling == Sampling::antithetic; }
  double row_time(std::uint64_t row) const;

  /// Throws if the summary over replications of so many rows would not fit in memory.
  void require_room(double rows) const;

  const Experiment& experiment;
  const Listener& listener;
  std::shared_ptr<const Program> program;
  std::optional<Grid> grid;  ///< Without one, the series is the start and the end.
};

}  // namespace saltus::experiments
