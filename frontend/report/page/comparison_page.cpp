#include <fmt/core.h>

#include <deque>
#include <saltus/frontend/report/comparison_text.hpp>
#include <saltus/frontend/report/page/sections.hpp>

namespace saltus::page {
namespace {

using Row = Comparison::Row;
using Sides = std::vector<Named<const Recording*>>;

constexpr std::size_t most_curves = 8;
constexpr double most_ticks_to_replay = 2e6;

std::string name_of(const Row& row) {
  return row.slice > 0 ? "slice " + number_text(row.slice) : "next event";
}

/// Next event, the two longest slices, and the first that is accurate or else the shortest.
std::vector<const Row*> rows_to_replay(const Comparison& comparison) {
  if (comparison.status == Status::interrupted) return {};
  std::vector<const Row*> rows{&comparison.next_event()};
  for (const Row& row : comparison.sliced()) {
    if (!row.failure.empty() || (rows.size() > 1 && row.steps > most_ticks_to_replay)) continue;
    if (rows.size() == 4 && rows.back() == comparison.first_accurate()) break;
    rows.resize(std::min<std::size_t>(rows.size(), 3));
    rows.push_back(&row);
  }
  return rows;
}

/// A point for each slice, against one measure of cost.
Chart error_chart(const Comparison& comparison, const std::string& cost_name, double Row::* cost) {
  Series slices{"time slicing", Series::Style::estimates, Sketch(), 1};
  const double own_cost = comparison.next_event().*cost;
  const double wanted = 100 * comparison.accuracy;
  Interval costs(own_cost > 0 ? own_cost : infinity, own_cost);
  Interval errors(wanted > 0 ? wanted : infinity, wanted);
  Chart chart{"Error against " + cost_name, "", {cost_name, true}, {"worst error, %", true}};
  for (const Row& row : comparison.sliced()) {
    const double error = 100 * row.error;
    if (!(error > 0 && error < infinity && row.*cost > 0)) continue;
    slices.rows.add({row.*cost, error});
    slices.labels.push_back(number_text(row.slice));
    costs = {std::min(costs.low, row.*cost), std::max(costs.high, row.*cost)};
    errors = {std::min(errors.low, error), std::max(errors.high, error)};
  }
  if (slices.labels.empty()) return chart;
  chart.note = "Each point bears its slice's length.";
  if (slices.labels.size() < comparison.sliced().size()) {
    chart.note += " One that failed, or whose error is 0 or has no size, is not shown.";
  }
  chart.series.push_back(slices);
  const auto rule = [&](std::string name, std::size_t ink, Interval x, Interval y) {
    if (!(x.low > 0 && y.low > 0)) return;
    chart.series.push_back({std::move(name), Series::Style::rule, Sketch(), ink});
    chart.series.back().rows.add({x.low, y.low});
    chart.series.back().rows.add({x.high, y.high});
  };
  rule("next event's cost", 0, own_cost, {errors.low / 2, errors.high * 2});
  rule("accuracy wanted", 2, {costs.low / 2, costs.high * 2}, wanted);
  return chart;
}

Section cost_section(const Comparison& comparison) {
  Section section{"Cost and error"};
  for (const std::string& note : comparison_notes(comparison)) section.note += note + " ";
  for (const Chart& chart : {error_chart(comparison, "CPU seconds", &Row::seconds),
                             error_chart(comparison, "steps", &Row::steps)}) {
    if (!chart.series.empty()) section.blocks.emplace_back(chart);
  }
  for (const Cells& cells : comparison_tables(comparison))
    section.blocks.emplace_back(Table{cells});
  return section;
}

/// A chart for each curve, with a line for each side.
Section curve_section(const Model& model, const Plots& plots, const Sides& sides) {
  Section section{"Curves", plots.note};
  for (std::size_t plot = 0; !sides.empty() && plot < sides[0].thing->traces.size(); ++plot) {
    for (std::size_t curve = 0; curve < plots.all[plot].curves.size(); ++curve) {
      const std::span<const Trace> exact(&sides[0].thing->traces[plot][curve], 1);
      if (section.blocks.size() == most_curves || (plots.are_chosen && are_level(exact))) continue;
      Chart chart = blank_chart(
          model, {.curves = {plots.all[plot].curves[curve]}, .against = plots.all[plot].against});
      for (const auto& [name, recording] : sides) {
        add_trace(chart, name, recording->traces[plot][curve], chart.series.size());
      }
      section.blocks.emplace_back(std::move(chart));
    }
  }
  return section;
}

std::string page_of(const Model& model, const Comparison& comparison,
                    const Presentation& presentation,
                    const std::function<bool(const Progress&)>& progress) {
  const Plots plots(model, comparison.experiment, presentation);
  std::deque<Recording> recordings;
  Sides sides;
  for (const Row* row : rows_to_replay(comparison)) {
    Experiment once{.options = comparison.experiment.options,
                    .until = comparison.experiment.until,
                    .keeps_tables = false};
    once.options.slice = row->slice;
    Recording& recording = recordings.emplace_back();
    const auto start = [&](Simulation& simulation) {
      recording.start(simulation, once.until, plots.all, presentation.animation);
    };
    const auto finish = [&](const Run& run) {
      recording.finish(run);
      sides.push_back({name_of(*row), &recording});
    };
    const Listener listener{.before_first = start, .after_first = finish, .progress = progress};
    if (run_experiment(model, once, listener).status == Status::interrupted) break;
  }

  const std::optional<RunError>& error = comparison.next_event().results.error;
  Section animation = animation_section(sides);
  Section curves = curve_section(model, plots, sides);
  const auto firings = sides.empty() ? std::vector<Named<Sketch>>() : firings_of(recordings[0]);
  if (!firings.empty()) curves.note += "The events marked are those of next event. ";
  if (comparison.experiment.replications > 1) {
    animation.note = "Of the first replication.";
    curves.note += "All are of the first replication.";
  }
  return to_html({.title = title_of(presentation),
                  .headline = headline(comparison),
                  .finding = error ? "" : comparison.verdict(),
                  .problem = error ? error->what() : "",
                  .firings = firings,
                  .sections = {cost_section(comparison), animation, curves,
                               model_section(comparison.experiment, presentation)}});
}

}  // namespace
}  // namespace saltus::page

std::string saltus::comparison_page(const Model& model, const Comparison& comparison,
                                    const Presentation& presentation,
                                    const std::function<bool(const Progress&)>& progress) {
  return page::page_of(model, comparison, presentation, progress);
}
