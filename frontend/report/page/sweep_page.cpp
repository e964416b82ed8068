#include <fmt/core.h>

#include <numeric>
#include <saltus/frontend/report/page/sections.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

namespace saltus::page {
namespace {

constexpr std::size_t most_reports = 12, most_lines = 6, most_maps_of_a_report = 4;
constexpr std::size_t longest_side_of_a_map = 50, most_rows = 2000;

/// Draws the grid's cells. The axis with the most values runs across.
class GridCharts {
 public:
  using Estimates = std::vector<Estimate> SweepCell::*;

  explicit GridCharts(const SweepResults& results) : results_(results) {
    std::size_t stride = results.cells.size();
    for (const Axis& axis : results.axes) {
      Side& side = sides_.emplace_back(Side{&axis, stride /= axis.values.size()});
      side.order.resize(axis.values.size());
      std::iota(side.order.begin(), side.order.end(), 0);
      std::ranges::sort(side.order, {}, [&](std::size_t k) { return axis.values[k]; });
    }
    std::ranges::stable_sort(sides_, std::greater(), [](const Side& side) { return side.size(); });
  }

  /// Lines while they are few, and otherwise heat maps.
  Section section(std::string title, Estimates estimates) const {
    Section section{std::move(title)};
    const std::size_t reports = std::min(results_.reports.size(), most_reports);
    for (std::size_t report = 0; report < reports && !sides_.empty(); ++report) {
      if (layers(1) <= most_lines) {
        section.blocks.emplace_back(lines(estimates, report));
        continue;
      }
      for (std::size_t layer = 0; layer < std::min(layers(2), most_maps_of_a_report); ++layer) {
        section.blocks.emplace_back(map(estimates, report, layer));
      }
    }
    if (reports < results_.reports.size()) {
      section.note += fmt::format("These are the first {} reports. ", reports);
    }
    if (section.blocks.empty() || layers(1) <= most_lines) return section;
    if (layers(2) > most_maps_of_a_report || sides_[0].size() > longest_side_of_a_map) {
      section.note += "The maps show a part of the grid; sweep.csv has it all.";
    }
    return section;
  }

 private:
  struct Side {
    const Axis* axis;
    std::size_t stride;              ///< In the cells.
    std::vector<std::size_t> order;  ///< Of the values, rising.

    std::size_t size() const { return order.size(); }
  };

  struct Layer {
    std::size_t first_cell = 0;
    std::string name;
  };

  /// The combinations of the sides from `first_side` on.
  std::size_t layers(std::size_t first_side) const {
    std::size_t count = 1;
    for (std::size_t i = first_side; i < sides_.size(); ++i) count *= sides_[i].size();
    return count;
  }

  Layer layer_at(std::size_t first_side, std::size_t number) const {
    Layer layer;
    for (const Side& side : std::span(sides_).subspan(first_side)) {
      const std::size_t index = side.order[number % side.size()];
      number /= side.size();
      layer.first_cell += index * side.stride;
      if (side.size() == 1) continue;
      layer.name += fmt::format("{}{} = {}", layer.name.empty() ? "" : ", ", side.axis->name,
                                side.axis->values[index]);
    }
    return layer;
  }

  Estimate estimate_at(std::size_t cell, Estimates estimates, std::size_t report) const {
    const std::vector<Estimate>& all = results_.cells[cell].*estimates;
    return report < all.size() ? all[report] : Estimate{};
  }

  Chart lines(Estimates estimates, std::size_t report) const {
    const Side& across = sides_[0];
    const auto value = [&](std::size_t k) { return across.axis->values[across.order[k]]; };
    const double last = value(across.size() - 1);
    const bool is_log =
        value(0) > 0 && last >= 50 * value(0) && value((across.size() - 1) / 2) < last / 5;
    Chart chart{results_.reports[report], "", {across.axis->name, is_log}};
    for (std::size_t line = 0; line < layers(1); ++line) {
      const Layer layer = layer_at(1, line);
      Series series{layer.name.empty() ? chart.title : layer.name, Series::Style::estimates,
                    Sketch(3), line};
      for (const std::size_t k : across.order) {
        const Estimate at = estimate_at(layer.first_cell + k * across.stride, estimates, report);
        series.rows.add(
            {across.axis->values[k], at.value, at.value - at.half_width, at.value + at.half_width});
        if (at.half_width > 0) chart.note = "Bands are 95% confidence intervals.";
      }
      chart.series.push_back(std::move(series));
    }
    return chart;
  }

  HeatMap map(Estimates estimates, std::size_t report, std::size_t number) const {
    const auto shown = [](const Side& side) {
      std::vector<std::size_t> places;
      const std::size_t step = 1 + (side.size() - 1) / longest_side_of_a_map;
      for (std::size_t k = 0; k < side.size(); k += step) places.push_back(side.order[k]);
      return places;
    };
    const Side& across = sides_[0];
    const Side& down = sides_[1];
    const Layer layer = layer_at(2, number);
    HeatMap map{results_.reports[report] + (layer.name.empty() ? "" : ", with " + layer.name),
                across.axis->name, down.axis->name};
    for (const std::size_t k : shown(across)) map.columns.push_back(across.axis->values[k]);
    for (const std::size_t row : shown(down)) {
      map.rows.push_back(down.axis->values[row]);
      for (const std::size_t column : shown(across)) {
        const std::size_t cell = layer.first_cell + row * down.stride + column * across.stride;
        map.values.push_back(estimate_at(cell, estimates, report).value);
      }
    }
    return map;
  }

  const SweepResults& results_;
  std::vector<Side> sides_;
};

std::string failures_of(const SweepResults& results) {
  constexpr std::size_t most_shown = 5;
  std::string text;
  std::size_t count = 0;
  for (const SweepCell& cell : results.cells) {
    if (cell.state != SweepCell::State::failed || ++count > most_shown) continue;
    text += fmt::format("\nWith {}: {}", point_text(results, cell), cell.trouble());
  }
  if (count > most_shown) text += fmt::format("\nAnd {} more.", count - most_shown);
  return count == 0 ? "" : counted(count, "cell") + "." + text;
}

std::string page_of(const Experiment& experiment, const SweepResults& results,
                    const Presentation& presentation) {
  const GridCharts charts(results);
  Section differences;
  if (results.baseline) {
    const std::string baseline = point_text(results, results.cells[*results.baseline]);
    differences = charts.section("Differences from " + baseline, &SweepCell::differences);
  }
  Section cells{"Cells", "", {Table{sweep_cells(results, most_rows)}}};
  if (results.cells.size() > most_rows) cells.note = "These are the first; sweep.csv has them all.";

  // What is varied has no one value.
  Presentation fixed = presentation;
  std::erase_if(fixed.origin.parameters, [&](const LoadedModel::Parameter& parameter) {
    return std::ranges::count(results.axes, parameter.name, &Axis::name) > 0;
  });
  return to_html({.title = title_of(presentation),
                  .headline = headline(results),
                  .problem = failures_of(results),
                  .sections = {charts.section("Results", &SweepCell::reports), differences, cells,
                               model_section(experiment, fixed)}});
}

}  // namespace
}  // namespace saltus::page

std::string saltus::sweep_page(const Experiment& experiment, const SweepResults& results,
                               const Presentation& presentation) {
  return page::page_of(experiment, results, presentation);
}
