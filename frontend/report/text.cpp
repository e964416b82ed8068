#include <fmt/core.h>

#include <map>
#include <saltus/frontend/report/text.hpp>

namespace saltus {
namespace {

using Cells = std::vector<std::vector<std::string>>;

constexpr int usual_digits = 9;

/// A longer cell pushes the rest of its own row along, and no other.
constexpr std::size_t widest_column = 40;

std::size_t width_of(const std::string& text) {
  const auto starts_a_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_a_letter));
}

std::string number_text(double number, int digits = usual_digits) {
  return std::isnan(number) ? "none" : fmt::format("{:.{}g}", number + 0.0, digits);
}

/// A clock that starts late needs more digits to show the same detail.
std::string time_text(double time, double from) {
  const int lost = static_cast<int>(std::log10(std::max(1.0, std::abs(from))));
  return number_text(time, std::min(usual_digits + lost, 17));
}

std::string counted(std::uint64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

/// Down to the second digit of the uncertainty.
std::string measured_text(double number, double uncertainty) {
  if (!std::isnormal(uncertainty) || !std::isnormal(number)) return number_text(number);
  const auto magnitude = [](double x) { return std::floor(std::log10(std::abs(x))); };
  const double whole_digits = std::min<double>(magnitude(number) + 1, usual_digits);
  const double digits = std::max(magnitude(number) - magnitude(uncertainty) + 2, whole_digits);
  return number_text(number, static_cast<int>(std::clamp(digits, 2.0, 17.0)));
}

std::string headline(const Experiment& experiment, const Results& results) {
  const std::string_view status = name_of(results.status);
  const std::string time = time_text(results.time, experiment.options.from);
  if (experiment.replications == 1) return fmt::format("{} at t = {}", status, time);
  if (results.completed == 0) {
    return fmt::format("{} at t = {} in the first of {} replications", status, time,
                       experiment.replications);
  }
  if (results.completed < experiment.replications) {
    return fmt::format("{} after {} of {} replications", status, results.completed,
                       experiment.replications);
  }
  const std::string all = fmt::format("{} {} replications", status, results.completed);
  if (results.time == experiment.options.from) return all;
  return fmt::format("{} at t = {}{}", all, time,
                     results.time == experiment.until ? "" : " on average");
}

Cells report_cells(const Results& results) {
  const bool many = results.completed > 1;
  Cells cells{{"report", "value"}};
  if (many) cells = {{"report", "mean", "95% interval", "stdev"}};
  for (const Estimate& report : results.reports) {
    const auto text = [&](double number) { return measured_text(number, report.half_width); };
    std::vector<std::string>& row = cells.emplace_back();
    row = {report.name, text(report.value)};
    if (!many) continue;
    row.push_back(std::isnan(report.low) ? "none" : text(report.low) + " to " + text(report.high));
    row.push_back(number_text(report.stdev, 4));
    if (report.observations < results.completed) {
      row.push_back("observed in " + counted(report.observations, "replication"));
    }
  }
  return cells;
}

Cells event_cells(const Results& results) {
  const bool many = results.completed > 1;
  Cells cells{{"event", many ? "mean count" : "count"}};
  for (const auto& [name, mean] : results.events) {
    cells.push_back({name, number_text(mean, mean == std::floor(mean) ? 17 : 6)});
  }
  return cells;
}

/// A heading, and the rows of the first few things; nothing if there are none.
template <class Thing, class RowOf>
std::string table_text(std::vector<std::string> heading, const std::vector<Thing>& things,
                       const RowOf& row_of) {
  constexpr std::size_t most_shown = 20;
  if (things.empty()) return {};
  Cells cells{std::move(heading)};
  for (const Thing& thing : std::span(things).first(std::min(things.size(), most_shown))) {
    cells.push_back(row_of(thing));
  }
  if (things.size() <= most_shown) return "\n" + aligned(cells);
  return fmt::format("\n{}  and {} more\n", aligned(cells), things.size() - most_shown);
}

std::vector<std::string> row_of(const std::string& name, std::initializer_list<double> measures,
                                std::initializer_list<std::uint64_t> counts) {
  std::vector<std::string> row{name};
  for (const double measure : measures) row.push_back(number_text(measure, 5));
  for (const std::uint64_t count : counts) row.push_back(std::to_string(count));
  return row;
}

/// The same for the copies that a loop makes, which differ only in their numbers.
std::string shape_of(const Description& part) {
  std::string shape = part.name + "\n" + part.detail;
  std::erase_if(shape, [](char letter) { return letter >= '0' && letter <= '9'; });
  return shape;
}

void add_part(Cells& cells, std::string name, std::string_view detail) {
  for (;;) {
    const std::size_t end = detail.find('\n');
    cells.push_back({std::exchange(name, {}), std::string(detail.substr(0, end))});
    if (end == detail.npos) return;
    detail.remove_prefix(end + 1);
  }
}

std::string kind_text(const std::vector<Description>& parts, const std::string& kind) {
  constexpr std::size_t most_alike = 3;
  std::map<std::string, std::size_t> alike;
  Cells cells;
  std::size_t count = 0;
  std::size_t left_out = 0;
  for (const Description& part : parts) {
    if (part.kind != kind) continue;
    ++count;
    if (++alike[shape_of(part)] > most_alike) {
      ++left_out;
    } else {
      add_part(cells, part.name, part.detail == part.name ? "" : part.detail);
    }
  }
  return fmt::format("{} ({})\n{}{}", kind, count, aligned(cells),
                     left_out == 0 ? "" : fmt::format("  and {} more like these\n", left_out));
}

}  // namespace

std::string aligned(const Cells& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(row[i]), widest_column));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text.append("  ").append(row[i]);
      text.append(widths[i] - std::min(widths[i], width_of(row[i])), ' ');
    }
    while (text.ends_with(' ')) text.pop_back();
    text += '\n';
  }
  return text;
}

std::string summary_text(std::string_view model, const Experiment& experiment,
                         const Results& results) {
  const Counters& work = results.work;
  std::string text = fmt::format(
      "{}: {} ({}, {}, {})\n", model, headline(experiment, results), counted(work.firings, "event"),
      counted(work.instants, experiment.options.slice > 0 ? "tick" : "instant"),
      counted(work.integrator_steps, "integrator step"));
  if (!results.reports.empty()) text += "\n" + aligned(report_cells(results));
  if (!results.events.empty()) text += "\n" + aligned(event_cells(results));
  return text;
}

std::string queues_text(const Queues& queues, const Experiment& experiment) {
  if (queues.empty()) return {};
  std::string text = experiment.replications > 1 ? "\nIn the first replication:\n" : "";
  text += table_text(
      {"resource", "utilization", "mean queue", "longest", "mean wait", "served", "gave up",
       "displaced"},
      queues.resources, [](const ResourceReport& one) {
        return row_of(one.name, {one.utilization, one.queue.mean, one.queue.highest, one.mean_wait},
                      {one.served, one.gave_up, one.displaced});
      });
  text += table_text(
      {"store", "mean size", "highest", "put", "taken"}, queues.stores, [](const StoreReport& one) {
        return row_of(one.name, {one.size.mean, one.size.highest}, {one.put, one.taken});
      });
  text += table_text({"tally", "mean", "stdev", "lowest", "highest", "count"}, queues.tallies,
                     [](const std::pair<std::string, Tally>& one) {
                       const Tally& tally = one.second;
                       return row_of(one.first,
                                     {tally.mean(), tally.stdev(), tally.lowest(), tally.highest()},
                                     {static_cast<std::uint64_t>(tally.count())});
                     });
  return text + table_text({queues.is_stuck ? "blocked, with nothing left to happen"
                                            : "still waiting at the end"},
                           queues.blocked,
                           [](const Blocked& blocked) { return std::vector{to_text(blocked)}; });
}

std::string values_text(const Run& run, std::span<const Recorded> curves) {
  constexpr std::size_t most_shown = 12;
  Cells cells{{"curve", "last value"}};
  for (const Recorded& curve : curves.first(std::min(curves.size(), most_shown))) {
    cells.push_back({curve.name, number_text(run[curve.value])});
  }
  if (curves.size() <= most_shown) return aligned(cells);
  return aligned(cells) + fmt::format("  and {} more\n", curves.size() - most_shown);
}

std::string explanation_text(const std::vector<Description>& parts) {
  std::vector<std::string> kinds;
  std::string text;
  for (const Description& part : parts) {
    if (std::find(kinds.begin(), kinds.end(), part.kind) != kinds.end()) continue;
    kinds.push_back(part.kind);
    text += (text.empty() ? "" : "\n") + kind_text(parts, part.kind);
  }
  return text.empty() ? "Nothing in this model moves or fires.\n" : text;
}

std::string trace_heading() {
  return fmt::format("{:<12} {:<7} {:<9} {}\n", "time", "action", "kind", "owner");
}

std::string trace_line(const TraceRecord& record, double from) {
  constexpr std::array verbs{"book", "cancel", "fire"};
  const std::string due =
      record.verb == TraceRecord::Verb::fire ? "" : ", due at " + time_text(record.due, from);
  return fmt::format("{:<12} {:<7} {:<9} {}{}\n", time_text(record.now, from),
                     verbs.at(static_cast<std::size_t>(record.verb)), record.owner.kind,
                     record.owner.name, due);
}

}  // namespace saltus
