#pragma once

#include <fmt/core.h>

#include <atomic>
#include <saltus/core/sweeps/sweep.hpp>

namespace saltus::test {

/// Reports y = a + b u, for one uniform draw u, and counts its runs.
struct Line {
  Model model;
  Variable a = model.parameter("a", 0.0);
  Variable b = model.parameter("b", 1.0);
  Variable u =
      model.state("u", [stream = model.stream("u")](Run& run) { return run[stream].uniform(); });
  std::atomic<std::uint64_t> runs = 0;
  /// Is called at the end of each run.
  std::function<void(const Run&)> at_end = [](const Run& /*run*/) {};

  Experiment experiment{.replications = 300, .reports = {{"y", [this](const Run& run) {
                                                            ++runs;
                                                            at_end(run);
                                                            return run[a] + run[b] * run[u];
                                                          }}}};
};

inline std::string exact_text(const Estimate& it) {
  return fmt::format("{} {:a} {:a} {:a} {:a} {}; ", it.name, it.value, it.half_width, it.low,
                     it.high, it.observations);
}

/// Tells apart results that differ in any bit.
inline std::string exact_text(const SweepResults& results) {
  std::string text(name_of(results.status));
  for (const SweepCell& cell : results.cells) {
    text += fmt::format("\n{} {} {}: ", name_of(cell.state), cell.completed, cell.trouble());
    for (const Estimate& report : cell.reports) text += exact_text(report);
    for (const Estimate& difference : cell.differences) text += exact_text(difference);
  }
  return text;
}

/// Has all that makes the order matter: a baseline in the middle, and cells of unequal length.
inline Sweep demanding_sweep() {
  return {.axes = {{"a", {0, 1, 2}}, {"b", {1, 2, 4}}},
          .baseline = {1, 2},
          .precisions = {{"y", 0.04}}};
}

}  // namespace saltus::test
