#include <fmt/core.h>

#include <saltus/core/comparison/comparison.hpp>
#include <saltus/core/comparison/wording.hpp>

namespace saltus {
namespace {

using comparison::count_text;
using comparison::percent_text;

/// Timings nearer to each other than this cannot be told apart.
constexpr double timing_noise = 1.15;

std::string two_digits(double number) {
  return number >= 10 && number < 1e9 ? fmt::format("{:.0f}", number)
                                      : fmt::format("{:.2g}", number);
}

std::string cost_text(const Comparison::Row& row, const Comparison::Row& exact) {
  const double ratio = row.seconds / exact.seconds;
  const std::string steps = fmt::format("{} step{} against {}", count_text(row.steps),
                                        row.steps == 1 ? "" : "s", count_text(exact.steps));
  if (ratio < 1 / timing_noise) {
    return fmt::format("there slicing is cheaper, with {} of the CPU time and {}",
                       percent_text(ratio), steps);
  }
  if (ratio <= timing_noise) return "it takes about the same CPU time, and " + steps;
  return fmt::format("it takes {} times the CPU time, and {}", two_digits(ratio), steps);
}

/// What the accurate row hides.
std::string caveat_text(const Comparison& comparison, const Comparison::Row& row) {
  for (const Comparison::Row& shorter : comparison.sliced()) {
    if (shorter.slice < row.slice && shorter.error > comparison.accuracy) {
      return fmt::format(", perhaps by luck, as {} does not", shorter.slice);
    }
  }
  double highest = 0;
  for (const Comparison::Difference& difference : row.differences) {
    highest = std::fmax(highest, difference.highest_error);
  }
  if (highest > comparison.accuracy) {
    return fmt::format(", perhaps by luck, as the 95% interval reaches {}", percent_text(highest));
  }
  const double missed = row.missed / comparison.next_event().events;
  if (!(missed > comparison.accuracy)) return {};
  return fmt::format(", though it misses {} of the events", percent_text(missed));
}

}  // namespace

std::string comparison::count_text(double count) {
  return count >= 1000 ? fmt::format("{:.0f}", count) : fmt::format("{:.4g}", count);
}

std::string comparison::percent_text(double share) { return two_digits(100 * share) + "%"; }

std::string Comparison::verdict() const {
  if (!next_event().failure.empty()) {
    return "Next event did not run to its end, so there is nothing to compare with.";
  }
  if (experiment.until == infinity && next_event().results.time == experiment.options.from) {
    return "No time passes in this model, so there is nothing to slice.";
  }
  const std::string goal = fmt::format("within {:g}% of next event", 100 * accuracy);
  if (const Comparison::Row* row = first_accurate()) {
    return fmt::format("A slice of {} is the first to come {}{}; {}.", row->slice, goal,
                       caveat_text(*this, *row), cost_text(*row, next_event()));
  }
  const Comparison::Row* best = nullptr;
  for (const Comparison::Row& row : sliced()) {
    if (row.failure.empty() && (best == nullptr || !(row.error > best->error))) best = &row;
  }
  if (best == nullptr) return "No slice ran to its end.";
  const std::string cost = cost_text(*best, next_event());
  if (std::isnan(best->error)) {
    return fmt::format("Accuracy needs a report or a labelled event; as to a slice of {}, {}.",
                       best->slice, cost);
  }
  const std::string fault = best->error < infinity
                                ? fmt::format("is {} off in", percent_text(best->error))
                                : "has no match for";
  return fmt::format("No slice tried comes {}: the nearest, {}, {} {}; {}.", goal, best->slice,
                     fault, best->worst, cost);
}

}  // namespace saltus
