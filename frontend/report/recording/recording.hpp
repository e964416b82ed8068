#pragma once

#include <saltus/core/simulation.hpp>
#include <saltus/frontend/language/load.hpp>
#include <saltus/frontend/report/recording/camera.hpp>
#include <saltus/frontend/report/recording/tracer.hpp>

namespace saltus::page {

template <class Thing>
struct Named {
  std::string name;
  Thing thing;
};

/// What there is to draw of one run. Its memory is bounded, however long the run.
class Recording {
 public:
  Recording() = default;
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  /// Watches a simulation that has not yet run, and that this must outlive.
  void start(Simulation& simulation, double until, std::span<const LoadedModel::Plot> plots,
             std::span<const LoadedModel::MovingPoint> animation);
  void finish(const Run& run);

  double from = 0;
  double to = 0;
  /// For each curve of each plot. In a phase plot the first value is the one across.
  std::vector<std::vector<Trace>> traces;
  std::vector<Named<Trace>> points;
  std::vector<Named<Sketch>> firings;  ///< The times of each label's.
  std::vector<Named<Histogram>> histograms;
  Film film;

 private:
  std::vector<std::unique_ptr<Watcher>>* watchers_ = nullptr;  ///< The simulation owns them.
};

}  // namespace saltus::page
