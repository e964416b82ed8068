#include <fmt/core.h>

#include <saltus/core/experiments/bands.hpp>
#include <saltus/frontend/report/page/run_page.hpp>

namespace saltus::page {
namespace {

constexpr std::size_t most_report_histograms = 12;
/// Quantiles in so many cells always fit in the memory that an experiment allows itself.
constexpr double most_band_cells = 50'000;

constexpr std::size_t cells_in_a_column = experiments::Bands::parts.size();

double series_rows(const Experiment& experiment) {
  const double span = experiment.until - experiment.options.from;
  if (!(span > 0 && span < infinity)) return infinity;
  if (experiment.intervals) return static_cast<double>(*experiment.intervals) + 1;
  return experiment.gap ? span / *experiment.gap + 1 : 501;
}

/// With as many bars as the sample can fill, or else with a bar on each whole number.
Sketch bars_of(const Histogram& fine) {
  constexpr double widest_count = 60;
  std::vector<Histogram::Bin> bins = fine.bins();
  std::erase_if(bins, [](const Histogram::Bin& bin) { return bin.weight == 0; });
  double total = 0;
  bool are_whole = true;
  for (const auto& [low, high, weight] : bins) {
    total += weight;
    are_whole &= high - low < 1 && low == std::floor(low) && low - bins[0].low < widest_count;
  }
  Sketch bars(2);
  if (are_whole || bins.size() == 1) {
    const double half = are_whole ? 0.5 : std::abs(bins[0].low) / 100 + 1e-300;
    for (const Histogram::Bin& bin : bins) bars.add({bin.low - half, bin.low + half, bin.weight});
    return bars;
  }
  Histogram coarse(static_cast<int>(std::clamp(2.5 * std::sqrt(total), 8.0, 64.0)));
  for (const Histogram::Bin& bin : bins) coarse.add(bin.low, bin.weight);
  for (const auto& [low, high, weight] : coarse.bins()) bars.add({low, high, weight});
  return bars;
}

Chart histogram_chart(const std::string& name, const Histogram& histogram, std::string counted) {
  Chart chart{.title = name, .x = {name}, .y = {counted}};
  chart.series.push_back({std::move(counted), Series::Style::bars, bars_of(histogram)});
  if (chart.series[0].rows.size() == 0) chart.note = "Nothing was observed.";
  return chart;
}

}  // namespace

RunPage::RunPage(const Model& model, const Experiment& experiment, const Presentation& presentation)
    : model_(model),
      experiment_(experiment),
      presentation_(presentation),
      plots_(model, experiment, presentation),
      wider_(experiment),
      own_width_(series_header(experiment).size()) {
  if (experiment.replications == 1) return;
  reports_.resize(std::min(experiment.reports.size(), most_report_histograms), Histogram(256));
  plan_bands();
}

void RunPage::plan_bands() {
  std::vector<Recorded>& columns = wider_.columns;
  const double most_columns = most_band_cells / series_rows(experiment_);
  for (std::size_t plot = 0; plot < plots_.all.size(); ++plot) {
    if (plots_.all[plot].against) continue;
    for (std::size_t curve = 0; curve < plots_.all[plot].curves.size(); ++curve) {
      const LoadedModel::Curve& wanted = plots_.all[plot].curves[curve];
      std::size_t column = 0;
      while (column < columns.size() && !columns[column].value.same_as(wanted.value)) ++column;
      if (column == columns.size()) {
        if (!(static_cast<double>(column) + 1 <= most_columns)) continue;
        columns.push_back({wanted.name, wanted.value});
      }
      bands_.push_back({plot, curve, column});
    }
  }
}

Results RunPage::run(const Listener& listener) {
  Results results = run_experiment(model_, wider_, listening(listener));
  narrow(results.series);
  return results;
}

Listener RunPage::listening(const Listener& next) {
  Listener listener = next;
  listener.before_first = [&](Simulation& simulation) {
    first_.start(simulation, experiment_.until, plots_.all, presentation_.animation);
    if (next.before_first) next.before_first(simulation);
  };
  listener.after_first = [&](const Run& run) {
    first_.finish(run);
    queues_ = Queues(run);
    if (next.after_first) next.after_first(run);
  };
  listener.series_row = [&](std::span<const double> row) {
    for (Band& band : bands_) {
      const auto parts = row.subspan(1 + band.column * cells_in_a_column);
      band.rows.add({row[0], parts[3], parts[2], parts[4]});
    }
    if (next.series_row && own_width_ > 1) next.series_row(row.first(own_width_));
  };
  listener.replication_row = [&](std::span<const double> row) {
    for (std::size_t i = 0; i < reports_.size(); ++i) reports_[i].add(row[1 + i]);
    if (next.replication_row) next.replication_row(row);
  };
  return listener;
}

void RunPage::narrow(Rows& series) const {
  const std::size_t width = series.names.size();
  if (width == own_width_) return;
  std::vector<double> cells;
  for (std::size_t i = 0; i < series.cells.size() && own_width_ > 1; ++i) {
    if (i % width < own_width_) cells.push_back(series.cells[i]);
  }
  series = {series_header(experiment_), std::move(cells)};
}

Chart RunPage::chart_of(std::size_t plot, bool has_bands) const {
  const std::vector<LoadedModel::Curve>& curves = plots_.all[plot].curves;
  Chart chart = blank_chart(model_, plots_.all[plot]);
  for (std::size_t curve = 0; curve < curves.size(); ++curve) {
    add_trace(chart, curves[curve].name, first_.traces[plot][curve], curve);
    for (const Band& band : bands_) {
      if (!has_bands || band.plot != plot || band.curve != curve || band.rows.size() < 3) continue;
      chart.series.back().style = Series::Style::faint;
      chart.series.push_back({curves[curve].name, Series::Style::band, band.rows, curve});
    }
  }
  return chart;
}

Section RunPage::curves(const Results& results) const {
  Section section{"Curves", plots_.note};
  bool has_bands = false;
  for (std::size_t plot = 0; plot < first_.traces.size() && first_.to > first_.from; ++plot) {
    const Chart chart = chart_of(plot, results.completed > 1);
    const bool is_banded =
        std::any_of(chart.series.begin(), chart.series.end(),
                    [](const Series& one) { return one.style == Series::Style::band; });
    if (chart.series.empty()) continue;
    if (plots_.are_chosen && !is_banded && are_level(first_.traces[plot])) continue;
    has_bands |= is_banded;
    section.blocks.emplace_back(chart);
  }
  if (has_bands) {
    section.note += fmt::format(
        "A bold line is the median of {} replications, and its band runs from 5 to 95% of them. "
        "Thin lines and events are the first replication's.",
        results.completed);
  } else if (experiment_.replications > 1) {
    section.note += "These are of the first replication.";
  }
  return section;
}

Section RunPage::distributions(const Results& results) const {
  Section section{"Distributions"};
  for (const auto& [name, histogram] : first_.histograms) {
    Chart chart = histogram_chart(name, histogram, "observations");
    if (experiment_.replications > 1) chart.title += ", in the first replication";
    section.blocks.emplace_back(std::move(chart));
  }
  for (std::size_t i = 0; i < reports_.size(); ++i) {
    if (!(results.reports[i].stdev > 0)) continue;
    Chart chart = histogram_chart(results.reports[i].name, reports_[i], "replications");
    chart.title += ", over replications";
    section.blocks.emplace_back(std::move(chart));
  }
  return section;
}

std::string RunPage::html(const Results& results) const {
  const bool is_one_of_many = experiment_.replications > 1;
  Section reports;
  if (!results.reports.empty()) reports.blocks.emplace_back(Table{report_cells(results), true});
  Section events{"Events"};
  if (!results.events.empty()) events.blocks.emplace_back(Table{event_cells(results)});
  Section queues{"Resources and tallies", is_one_of_many ? "In the first replication." : ""};
  for (Cells& cells : queue_tables(queues_)) queues.blocks.emplace_back(Table{std::move(cells)});
  Section animation = animation_section({{"", &first_}});
  if (is_one_of_many) animation.note = "Of the first replication.";

  return to_html({title_of(presentation_),
                  headline(experiment_, results),
                  "",
                  results.error ? results.error->what() : "",
                  firings_of(first_),
                  {reports, animation, curves(results), distributions(results), queues, events,
                   model_section(experiment_, presentation_)}});
}

}  // namespace saltus::page
