#include <fmt/core.h>

#include <saltus/core/experiments/plan.hpp>

namespace saltus::experiments {
namespace {

constexpr std::uint64_t usual_intervals = 500;
constexpr unsigned most_threads = 4096;
constexpr std::uint64_t last_replication = std::uint64_t{1} << 53;  // Its number is a double.

void require(bool holds, std::string_view name, auto value, std::string_view wanted) {
  if (!holds) throw ModelError(fmt::format("'{}' is {}; it must be {}", name, value, wanted));
}

std::optional<Grid> grid_of(const Experiment& experiment) {
  const double span = experiment.until - experiment.options.from;
  if (experiment.intervals) {
    require(*experiment.intervals > 0, "points", 0, "1 or more");
    if (span == infinity) throw ModelError("equal intervals need an end: give 'until' as well");
  } else if (experiment.gap) {
    const double gap = *experiment.gap;
    require(gap > 0 && gap < infinity, "every", gap, "finite and above 0");
    // So that the third row of `every 0.1` is at 0.3, and not at 0.30000000000000004.
    const double in_a_unit = std::round(1 / gap);
    if (in_a_unit < 1e15 && 1 / in_a_unit == gap) {
      return Grid{1, static_cast<std::uint64_t>(in_a_unit)};
    }
    return Grid{gap};
  }
  if (span == 0 || span == infinity) return std::nullopt;
  return Grid{span, experiment.intervals.value_or(usual_intervals)};
}

}  // namespace

Plan::Plan(const Model& model, const Experiment& given, const Listener& heard_by)
    : experiment(given), listener(heard_by) {
  const Options options = checked(experiment.options);
  const std::uint64_t count = experiment.replications;
  require(experiment.until >= options.from, "until", experiment.until,
          fmt::format("at or after the start, {}", options.from));
  require(count > 0 && count <= last_replication - std::min(options.replication, last_replication),
          "replications", count, "1 or more, and end by number 2^53");
  require(experiment.threads <= most_threads, "threads", experiment.threads,
          fmt::format("at most {}", most_threads));
  if (is_paired() && !is_single()) {
    require(count % 2 == 0, "replications", count, "even, to make antithetic pairs");
    require(options.replication % 2 == 0, "replication", options.replication,
            "even, to start an antithetic pair");
  }
  grid = grid_of(experiment);
  if (experiment.columns.empty()) grid.reset();
  const double span = experiment.until - options.from;
  require_room(grid && span < infinity ? span / grid->span * static_cast<double>(grid->intervals)
                                       : 2);
  program = model.program(options.slice > 0);
}

double Plan::row_time(std::uint64_t row) const {
  if (!grid) return experiment.options.from;
  const double offset =
      grid->span * static_cast<double>(row) / static_cast<double>(grid->intervals);
  return std::min(experiment.options.from + offset, experiment.until);
}

void Plan::require_room(double rows) const {
  constexpr double most_bytes = 4e9;
  constexpr double most_bytes_in_a_cell = 64e3;  // Where `Quantiles` stops growing.
  const double cell_bytes =
      std::min(200 + 32 * static_cast<double>(experiment.replications), most_bytes_in_a_cell);
  const auto columns = static_cast<double>(experiment.columns.size());
  if (is_single() || rows * columns * cell_bytes <= most_bytes) return;
  throw ModelError(
      fmt::format("quantiles of {} columns at {:.0f} times over {} replications would take more "
                  "than 4 GB; record fewer columns or fewer points",
                  columns, rows, experiment.replications));
}

}  // namespace saltus::experiments
