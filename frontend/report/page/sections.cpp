#include <fmt/core.h>

#include <saltus/frontend/report/page/sections.hpp>
#include <unordered_map>
#include <unordered_set>

namespace saltus::page {
namespace {

using Curve = LoadedModel::Curve;
using Plot = LoadedModel::Plot;

constexpr std::size_t most_plots = 24, most_curves_in_a_plot = 12;
constexpr std::size_t most_chosen_plots = 8, most_chosen_curves = 6;

std::string family_of(const std::string& name) {
  const std::size_t index = name.find('[');
  const std::size_t end = name.rfind(']');
  return index < end && end != name.npos ? name.substr(0, index) + name.substr(end + 1) : name;
}

/// A plot for each column, or for each family of them such as `x[k]`, and for each queue.
/// Where there are none, the labels' counts stand in.
std::vector<Plot> chosen_plots(const Model& model, const Experiment& experiment) {
  std::vector<Curve> curves;
  curves.reserve(experiment.columns.size());
  for (const auto& [name, value] : experiment.columns) curves.push_back({name, value});
  const std::vector<VariableInfo>& variables = model.symbols().variables;
  for (std::uint32_t id = 0; id < variables.size(); ++id) {
    const VariableInfo& info = variables[id];
    const bool is_state = experiment.columns.empty() && info.kind == VariableInfo::Kind::state;
    const bool is_queue = info.name.ends_with(".queue") || info.name.ends_with(".size");
    if (is_state || is_queue) curves.push_back({info.name, Variable{id}});
  }
  if (curves.empty()) {
    for (const Label& label : model.symbols().labels) {
      curves.push_back({"count(" + model.name(label.count) + ")", label.count});
    }
  }
  std::vector<Plot> plots;
  std::unordered_map<std::string, std::size_t> places;
  std::unordered_set<std::string> names;
  for (const Curve& curve : curves) {
    if (!names.insert(curve.name).second) continue;
    const auto [place, is_new] = places.try_emplace(family_of(curve.name), plots.size());
    if (is_new) plots.emplace_back();
    plots[place->second].curves.push_back(curve);
  }
  return plots;
}

std::size_t curves_in(const std::vector<Plot>& plots) {
  std::size_t count = 0;
  for (const Plot& plot : plots) count += plot.curves.size();
  return count;
}

void append(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

Cells setting_cells(const Experiment& experiment) {
  const Options& options = experiment.options;
  Cells cells{{"setting", "value"}, {"Saltus version", std::string(version())}};
  const auto add = [&](bool applies, std::string name, auto value) {
    if (applies) cells.push_back({std::move(name), fmt::format("{}", value)});
  };
  add(true, "seed", options.seed);
  add(options.from != 0, "from", options.from);
  add(experiment.until < infinity, "until", experiment.until);
  add(options.warmup > 0, "warm-up", options.warmup);
  add(experiment.replications > 1, "replications", experiment.replications);
  add(options.replication > 0, "first replication", options.replication + 1);
  add(options.sampling == Sampling::antithetic, "sampling", "antithetic");
  add(true, "rtol", options.tolerance.relative);
  add(true, "atol", options.tolerance.absolute);
  add(options.method == Method::odeint, "method", "odeint");
  add(options.slice > 0, "slice", options.slice);
  add(options.stepper == FixedMethod::euler, "stepper", "euler");
  return cells;
}

Cells parameter_cells(const Origin& origin) {
  constexpr std::size_t most_entries = 50;
  Cells cells{{"parameter", "value"}};
  for (const LoadedModel::Parameter& parameter : origin.parameters) {
    std::string text;
    for (std::size_t i = 0; i < std::min(parameter.values.size(), most_entries); ++i) {
      append(text, number_text(parameter.values[i]));
    }
    if (parameter.values.size() > most_entries) append(text, "…");
    cells.push_back({parameter.name, parameter.is_vector ? "[" + text + "]" : text});
  }
  return cells;
}

}  // namespace

Plots::Plots(const Model& model, const Experiment& experiment, const Presentation& presentation)
    : all(presentation.plots), are_chosen(all.empty()) {
  if (are_chosen) all = chosen_plots(model, experiment);
  const std::size_t wanted = curves_in(all);
  all.resize(std::min(all.size(), are_chosen ? most_chosen_plots : most_plots));
  for (Plot& plot : all) {
    const std::size_t most = are_chosen ? most_chosen_curves : most_curves_in_a_plot;
    plot.curves.resize(std::min(plot.curves.size(), most));
  }
  if (curves_in(all) == wanted) return;
  note = fmt::format("Of {} curves, {} were followed. ", wanted, curves_in(all));
}

Chart blank_chart(const Model& model, const Plot& plot) {
  Chart chart{.x = {plot.against ? plot.against->name : "time"}, .is_over_time = !plot.against};
  for (const Curve& curve : plot.curves) append(chart.title, curve.name);
  for (const LoadedModel::Points& table : plot.tables) {
    append(chart.title, table.name);
    const std::size_t ink = plot.curves.size() + chart.series.size();
    Sketch& rows =
        chart.series.emplace_back(Series{table.name, Series::Style::points, Sketch(), ink}).rows;
    for (std::size_t i = 0; i < table.x.size(); ++i) rows.add({table.x[i], table.y.at(i)});
  }
  if (plot.against) {
    chart.y.name = chart.title;
    chart.title += " against " + plot.against->name;
  }
  if (!plot.curves.empty() && plot.tables.empty()) {
    const auto arms_of = [&](const Curve& curve) {
      return curve.value.is_variable() ? model.info(curve.value.variable()).arms
                                       : std::vector<std::string>();
    };
    chart.y.levels = arms_of(plot.curves.front());
    for (const Curve& curve : plot.curves) {
      if (arms_of(curve) != chart.y.levels) chart.y.levels.clear();
    }
  }
  return chart;
}

void add_trace(Chart& chart, std::string name, const Trace& trace, std::size_t ink) {
  if (trace.sampled_from < infinity) {
    chart.note += fmt::format("From t = {}, {} was too costly to follow, and is sampled. ",
                              number_text(trace.sampled_from, 6), name);
  }
  if (!chart.is_over_time && trace.rows.is_envelope()) {
    chart.series.push_back({name, Series::Style::opening, trace.opening, ink});
  }
  chart.series.push_back({std::move(name),
                          chart.is_over_time ? Series::Style::line : Series::Style::path,
                          trace.rows, ink});
}

bool are_level(std::span<const Trace> traces) {
  return std::all_of(traces.begin(), traces.end(), [](const Trace& trace) {
    const std::vector<double> values = trace.rows.column(1);
    return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) == values.end();
  });
}

std::vector<Named<Sketch>> firings_of(const Recording& recording) {
  std::vector<Named<Sketch>> firings = recording.firings;
  std::erase_if(firings, [](const Named<Sketch>& label) { return label.thing.size() == 0; });
  return firings;
}

Section animation_section(std::vector<Named<const Recording*>> sides) {
  std::erase_if(sides, [](const Named<const Recording*>& side) {
    return side.thing->points.empty() && side.thing->film.actors.empty();
  });
  if (sides.empty()) return {};
  return {.title = "Animation", .blocks = {Animation{std::move(sides)}}};
}

Section model_section(const Experiment& experiment, const Presentation& presentation) {
  Section section{"The model, and how to run it again"};
  if (!presentation.command.empty()) {
    section.blocks.emplace_back(Listing{"Command", presentation.command});
  }
  section.blocks.emplace_back(Table{setting_cells(experiment)});
  if (!presentation.origin.parameters.empty()) {
    section.blocks.emplace_back(Table{parameter_cells(presentation.origin)});
  }
  if (!presentation.text.empty()) {
    section.blocks.emplace_back(Listing{title_of(presentation), presentation.text});
  }
  return section;
}

std::string title_of(const Presentation& presentation) {
  const std::string name = std::filesystem::path(presentation.origin.model).filename();
  return name.empty() ? "Simulation" : name;
}

}  // namespace saltus::page
