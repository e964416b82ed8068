#include <fmt/core.h>

#include <saltus/core/comparison/wording.hpp>
#include <saltus/frontend/report/comparison_text.hpp>
#include <saltus/frontend/report/text.hpp>

namespace saltus {
namespace {

using comparison::count_text;
using comparison::percent_text;

constexpr std::size_t reports_in_a_table = 4, most_reports_shown = 20;

std::string seconds_text(double seconds) {
  if (seconds < 0.9995e-6) return number_text(seconds * 1e9, 3) + " ns";
  if (seconds < 0.9995e-3) return number_text(seconds * 1e6, 3) + " µs";
  if (seconds < 0.9995) return number_text(seconds * 1e3, 3) + " ms";
  return number_text(seconds, 3) + " s";
}

std::string slice_text(const Comparison::Row& row) {
  return row.slice > 0 ? number_text(row.slice) : "next event";
}

std::string error_text(const Comparison::Row& row) {
  if (!row.failure.empty()) return (row.results.error ? "failed: " : "given up: ") + row.failure;
  if (row.slice == 0 || std::isnan(row.error)) return {};
  if (row.error == 0) return "0";
  if (row.error == infinity) return "no match for " + row.worst;
  return percent_text(row.error) + " in " + row.worst;
}

Cells cost_cells(const Comparison& comparison) {
  const bool has_events = std::ranges::any_of(
      comparison.rows, [](const Comparison::Row& row) { return row.events > 0; });
  Cells cells{{"slice", "steps", "CPU time"}};
  if (has_events) cells[0].insert(cells[0].end(), {"events", "missed", "worst time error"});
  cells[0].emplace_back("worst error");
  for (const Comparison::Row& row : comparison.rows) {
    std::vector<std::string> line{slice_text(row)};
    if (row.failure.empty()) {
      line.insert(line.end(), {count_text(row.steps), seconds_text(row.seconds)});
      if (has_events) line.push_back(count_text(row.events));
      if (has_events && row.slice > 0) {
        line.insert(line.end(), {count_text(row.missed), number_text(row.worst_time_error, 3)});
      }
    }
    line.resize(cells[0].size());
    line.back() = error_text(row);
    cells.push_back(std::move(line));
  }
  return cells;
}

/// Next event's value, or a slice's difference from it.
std::string report_text(const Comparison::Row& row, std::size_t report) {
  const Estimate& estimate = row.results.reports[report];
  const Comparison::Difference& difference = row.differences[report];
  const auto margin = [](double half_width) {
    return half_width > 0 ? " ± " + number_text(half_width, 2) : "";
  };
  if (row.slice == 0) {
    return measured_text(estimate.value, estimate.half_width) + margin(estimate.half_width);
  }
  if (std::isnan(difference.value)) return number_text(estimate.value);
  return (difference.value > 0 ? "+" : "") + number_text(difference.value, 3) +
         margin(difference.half_width);
}

Cells difference_cells(const Comparison& comparison, std::size_t first, std::size_t end) {
  Cells cells{{"slice"}};
  for (std::size_t i = first; i < end; ++i)
    cells[0].push_back(comparison.experiment.reports[i].name);
  for (const Comparison::Row& row : comparison.rows) {
    if (!row.failure.empty()) continue;
    cells.push_back({slice_text(row)});
    for (std::size_t i = first; i < end; ++i) cells.back().push_back(report_text(row, i));
  }
  return cells;
}

}  // namespace

std::string headline(const Comparison& comparison) {
  const Experiment& experiment = comparison.experiment;
  std::string text = "next event beside " + counted(comparison.sliced().size(), "slice");
  if (experiment.until < infinity) {
    text += ", to t = " + time_text(experiment.until, experiment.options.from);
  }
  if (experiment.replications > 1) text += ", " + counted(experiment.replications, "replication");
  return text + (comparison.status == Status::interrupted ? "; interrupted" : "");
}

std::vector<Cells> comparison_tables(const Comparison& comparison) {
  std::vector<Cells> tables{cost_cells(comparison)};
  const std::size_t shown =
      std::min(comparison.next_event().differences.size(), most_reports_shown);
  for (std::size_t first = 0; first < shown; first += reports_in_a_table) {
    tables.push_back(
        difference_cells(comparison, first, std::min(first + reports_in_a_table, shown)));
  }
  return tables;
}

std::vector<std::string> comparison_notes(const Comparison& comparison) {
  std::vector<std::string> notes;
  if (comparison.is_shortened) {
    notes.emplace_back("The experiment was shortened to fit the budget; --budget raises that.");
  }
  const std::size_t reports = comparison.next_event().differences.size();
  if (reports > 0) {
    notes.push_back(fmt::format("Under each {} stand the slices' differences from next event.",
                                comparison.has_own_reports ? "report" : "curve's last value"));
  }
  if (reports > most_reports_shown) {
    notes.push_back(fmt::format("compare.csv has {} more.", reports - most_reports_shown));
  }
  if (comparison.experiment.replications > 1) {
    notes.emplace_back(
        "Counts are means, ± is at 95%, and time errors are the first replication's.");
  } else if (comparison.is_random) {
    notes.emplace_back("Both sides drew the same random numbers; --replications gives intervals.");
  }
  return notes;
}

std::string comparison_text(std::string_view model, const Comparison& comparison) {
  std::string text = fmt::format("{}: {}\n\n", model, headline(comparison));
  for (const Cells& table : comparison_tables(comparison)) text += aligned(table) + "\n";
  for (const std::string& note : comparison_notes(comparison)) text += note + "\n";
  return text + comparison.verdict() + "\n";
}

std::string event_lists_text(std::string_view model, const Bookings& bookings,
                             std::span<const Replay> replays) {
  if (bookings.steps.empty()) return fmt::format("{}: the run books no events\n", model);
  const std::string head =
      fmt::format("{}: {} and {} up to t = {}, with {} pending on average", model,
                  counted(bookings.count(Bookings::Verb::book), "booking"),
                  counted(bookings.count(Bookings::Verb::cancel), "cancellation"),
                  number_text(bookings.time, 6), number_text(bookings.mean_pending(), 4));
  Cells cells{{"event list", "mean search", "time an event"}};
  for (const Replay& replay : replays) {
    cells.push_back(
        {replay.list, fmt::format("{:.2f}", replay.mean_search), seconds_text(replay.seconds)});
    if (replay.share < 1) {
      cells.back().push_back("too slow for more than the first " + percent_text(replay.share));
    }
  }
  return fmt::format(
      "{}\n\n{}\nA search counts the entries looked at to book and remove one event.\n", head,
      aligned(cells));
}

}  // namespace saltus
