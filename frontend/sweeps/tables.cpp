#include <fmt/core.h>

#include <saltus/frontend/report/text.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

namespace saltus {
namespace {

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// The model's names keep theirs.
std::string own_column(const Rows& rows, const std::string& name) {
  return has(rows.names, name) ? "cell." + name : name;
}

std::string estimate_text(const Estimate& estimate) {
  if (std::isnan(estimate.value)) return "none";
  std::string text = measured_text(estimate.value, estimate.half_width);
  if (std::isnan(estimate.half_width)) return text;
  const int digits = estimate.half_width < 100 ? 2 : 3;
  return text + " ± " + number_text(estimate.half_width, digits);
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Rows sweep_rows(const SweepResults& results) {
  Rows rows;
  for (const Axis& axis : results.axes) rows.names.push_back(axis.name);
  const std::vector<std::string> axes = rows.names;
  for (const std::string& name : results.reports) {
    rows.names.insert(rows.names.end(),
                      {has(axes, name) ? name + ".value" : name, name + ".half_width"});
  }
  if (results.baseline) {
    for (const std::string& name : results.reports) {
      rows.names.insert(rows.names.end(), {name + ".difference", name + ".difference.half_width"});
    }
  }
  if (results.seeks_precision) rows.names.push_back(own_column(rows, "replications"));

  rows.cells.reserve(rows.names.size() * results.cells.size());
  for (const SweepCell& cell : results.cells) {
    rows.cells.insert(rows.cells.end(), cell.point.begin(), cell.point.end());
    for (const std::vector<Estimate>* estimates : {&cell.reports, &cell.differences}) {
      for (const Estimate& estimate : *estimates) {
        rows.cells.insert(rows.cells.end(), {estimate.value, estimate.half_width});
      }
    }
    if (results.seeks_precision) rows.cells.push_back(static_cast<double>(cell.completed));
  }
  return rows;
}

std::string failure_column(const Rows& rows) { return own_column(rows, "failure"); }

Cells sweep_cells(const SweepResults& results, std::size_t most) {
  Cells table(1);
  for (const Axis& axis : results.axes) table[0].push_back(axis.name);
  for (const std::string& name : results.reports) {
    table[0].push_back(name);
    if (results.baseline) table[0].emplace_back("difference");
  }
  if (results.seeks_precision) table[0].emplace_back("replications");

  for (std::size_t place = 0; place < std::min(most, results.cells.size()); ++place) {
    const SweepCell& cell = results.cells[place];
    std::vector<std::string>& row = table.emplace_back();
    for (const double value : cell.point) row.push_back(fmt::format("{}", value));
    for (std::size_t k = 0; k < cell.reports.size(); ++k) {
      row.push_back(estimate_text(cell.reports[k]));
      if (!results.baseline) continue;
      row.push_back(place == results.baseline ? "baseline" : estimate_text(cell.differences[k]));
    }
    if (results.seeks_precision) row.push_back(std::to_string(cell.completed));
    if (cell.state != SweepCell::State::finished) row.push_back(first_line(cell.trouble()));
  }
  const auto is_longer = [&](const auto& row) { return row.size() > table[0].size(); };
  if (std::ranges::any_of(table, is_longer)) table[0].emplace_back("failure");
  return table;
}

std::string headline(const SweepResults& results) {
  using State = SweepCell::State;
  const auto count = [&](State state) {
    return static_cast<std::size_t>(std::ranges::count(results.cells, state, &SweepCell::state));
  };
  const std::size_t cells = results.cells.size(), unfinished = count(State::unfinished);
  std::uint64_t replications = 0;
  for (const SweepCell& cell : results.cells) replications += cell.completed;
  std::string text =
      unfinished == 0 ? "swept " : fmt::format("interrupted after {} of ", cells - unfinished);
  text += fmt::format("{}, {} in all", counted(cells, "cell"), counted(replications, "run"));
  if (const std::size_t failed = count(State::failed)) text += fmt::format("; {} failed", failed);
  if (const std::size_t imprecise = count(State::imprecise)) {
    text += fmt::format("; {} short of the precision", imprecise);
  }
  return text;
}

std::string sweep_text(std::string_view model, const SweepResults& results, std::size_t most) {
  const std::size_t cells = results.cells.size();
  return fmt::format("{}: {}\n\n{}{}", model, headline(results),
                     aligned(sweep_cells(results, most)),
                     most < cells ? fmt::format("  and {} more\n", cells - most) : "");
}

std::string point_text(const SweepResults& results, const SweepCell& cell) {
  std::string text;
  for (std::size_t k = 0; k < cell.point.size(); ++k) {
    text += fmt::format("{}{}={}", k == 0 ? "" : ", ", results.axes[k].name, cell.point[k]);
  }
  return text;
}

}  // namespace saltus
