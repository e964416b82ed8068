#pragma once

#include <filesystem>
#include <saltus/core/comparison/comparison.hpp>
#include <saltus/core/sweeps/results.hpp>
#include <saltus/frontend/report/summary_json.hpp>

// report.html: results for a person, as one file that works offline.

namespace saltus {

/// What a page shows beside the results. All of it may be left out.
struct Presentation {
  Origin origin;
  std::string text;     ///< Of the model.
  std::string command;  ///< What runs it again.
  /// With none, the page picks from the experiment's columns, or else from the states.
  std::vector<LoadedModel::Plot> plots;
  std::vector<LoadedModel::MovingPoint> animation;
};

Presentation presentation_of(const LoadedModel& loaded);

struct Reported {
  Results results;
  std::string page;
};

/// As `run_experiment`, with the same results, and their page.
Reported run_with_report(const Model& model, const Experiment& experiment,
                         const Presentation& presentation = {}, const Listener& listener = {});

/// The same, with the page written to a file. Throws OutputError; if the file cannot be made at
/// all, it does so before the run.
Results write_report(const std::filesystem::path& path, const Model& model,
                     const Experiment& experiment, const Presentation& presentation = {});

/// To draw them, it runs the first replication again by next event and by up to three slices.
/// `progress` may cut that short, as a listener's does.
std::string comparison_page(const Model& model, const Comparison& comparison,
                            const Presentation& presentation = {},
                            const std::function<bool(const Progress&)>& progress = {});

std::string sweep_page(const Experiment& experiment, const SweepResults& results,
                       const Presentation& presentation = {});

}  // namespace saltus
