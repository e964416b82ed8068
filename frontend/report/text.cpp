#include <fmt/core.h>

#include <map>
#include <saltus/frontend/report/text.hpp>

namespace saltus {
namespace {

/// A longer cell pushes the rest of its own row along, and no other.
constexpr std::size_t widest_column = 40;

std::size_t width_of(const std::string& text) {
  const auto starts_a_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_a_letter));
}

/// The heading, and the first few rows.
std::string abridged(Cells cells) {
  constexpr std::size_t most_shown = 20;
  const std::size_t rows = cells.size() - 1;
  if (rows <= most_shown) return aligned(cells);
  cells.resize(1 + most_shown);
  return fmt::format("{}  and {} more\n", aligned(cells), rows - most_shown);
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
  std::string text = fmt::format("{}: {}\n", model, headline(experiment, results));
  if (!results.reports.empty()) text += "\n" + aligned(report_cells(results));
  if (!results.events.empty()) text += "\n" + aligned(event_cells(results));
  return text;
}

std::string queues_text(const Queues& queues, const Experiment& experiment) {
  if (queues.empty()) return {};
  std::string text = experiment.replications > 1 ? "\nIn the first replication:\n" : "";
  for (const Cells& table : queue_tables(queues)) text += "\n" + abridged(table);
  return text;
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
