#pragma once

#include <filesystem>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/core/sweeps/grid.hpp>

namespace saltus {

/// How narrow a report's 95% interval is to be.
struct Precision {
  std::string report;  ///< Empty for every report.
  double half_width;
  bool is_relative = false;  ///< If so, `half_width` is a share of the mean, such as 0.05.
};

/// A model built for one cell, and how to run it.
struct Scenario {
  Model model;
  Experiment experiment;
};

/// Runs an experiment at every combination of some parameters' values. Replication k draws the same
/// random numbers in each cell.
struct Sweep {
  std::vector<Axis> axes;

  /// The cell from which paired differences are taken, as a value for each axis; empty for none.
  std::vector<double> baseline;

  /// With any, each cell replicates until it has them all, from the experiment's number (at least
  /// 20) up to `most_replications`.
  std::vector<Precision> precisions;
  std::uint64_t most_replications = 100'000;

  /// A file that keeps the results as they come, and from which the same sweep resumes. One from
  /// another sweep is refused, and left as it is.
  std::filesystem::path state;

  /// For axes that change a model's structure. It is called on any thread with a cell's values, and
  /// a ModelError fails that cell. Reports are matched to the experiment's by name. Without it,
  /// each axis names a parameter or a state of the one model.
  std::function<Scenario(const std::vector<double>& point)> rebuild;
};

/// Called 20 times a second on the calling thread, with the cells that are over so far.
/// `Progress::completed` counts those. False interrupts the sweep.
using SweepListener = std::function<bool(const Progress&, const SweepResults& so_far)>;

/// A cell gives the same bits as the experiment run alone with its values; one that fails holds up
/// no other. Throws ModelError for a sweep that is wrong in itself, and std::runtime_error if its
/// state cannot be kept.
SweepResults run_sweep(const Model& model, const Experiment& experiment, const Sweep& sweep,
                       const SweepListener& listener = {});

}  // namespace saltus
