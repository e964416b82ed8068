#include <fmt/core.h>

#include <fstream>
#include <saltus/core/experiments/facts.hpp>
#include <saltus/frontend/report/summary_json.hpp>
#include <saltus/frontend/sweeps/file_sweep.hpp>
#include <set>
#include <sstream>

namespace saltus {
namespace {

Facts data_facts(const LoadedModel& loaded) {
  Facts facts;
  for (const std::filesystem::path& path : loaded.data_files) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    facts.push_back(fmt::format("data {} = {}", path.filename().string(), digest(bytes.view())));
  }
  return facts;
}

Experiment swept_experiment(const LoadedModel& loaded, const Describe& describe) {
  Experiment experiment = describe(loaded);
  require_end(loaded, experiment);
  if (!experiment.reports.empty()) return experiment;
  for (const auto& [name, value] : experiment.columns) experiment.reports.push_back({name, value});
  return experiment;
}

LoadedModel with_setting(const LoadedModel& loaded, Overrides overrides, std::span<const Axis> axes,
                         std::span<const double> point) {
  for (std::size_t k = 0; k < axes.size(); ++k) {
    overrides.set.push_back(setting_of(axes[k].name, point[k]));
  }
  return load_model_text(loaded.text, overrides, loaded.name);
}

/// A loop over a varied bound makes more reports at one end of the grid or the other. Gives the
/// names of all.
std::set<std::string> add_reports_of_corners(
    Experiment& experiment, const Sweep& sweep,
    const std::function<Scenario(const std::vector<double>&)>& build) {
  std::set<std::string> names;
  for (const Report& report : experiment.reports) names.insert(report.name);
  std::vector<double> lowest, highest;
  for (const Axis& axis : sweep.axes) {
    lowest.push_back(std::ranges::min(axis.values));
    highest.push_back(std::ranges::max(axis.values));
  }
  for (const std::vector<double>& corner : {lowest, highest}) {
    std::vector<Report> reports;
    try {
      reports = build(corner).experiment.reports;
    } catch (const ModelError&) {
      continue;  // That cell will say so.
    }
    for (const Report& report : reports) {
      if (names.insert(report.name).second) experiment.reports.push_back({report.name, Expr()});
    }
  }
  return names;
}

/// Whether a run can be given this parameter without another load. Throws if there is none such.
bool is_symbolic(const LoadedModel& loaded, const Overrides& overrides, const Axis& axis) {
  const auto found = std::ranges::find(loaded.parameters, axis.name, &LoadedModel::Parameter::name);
  if (found == loaded.parameters.end()) {
    // The loader knows best what was meant.
    with_setting(loaded, overrides, {&axis, 1}, axis.values);
    return false;
  }
  if (found->is_vector) {
    throw ModelError(fmt::format(
        "cannot vary '{}', which is a vector; make its entry a parameter, and vary that",
        axis.name));
  }
  return found->variable && loaded.model.name(*found->variable) == axis.name;
}

}  // namespace

Facts facts_of(const LoadedModel& loaded, const Overrides& overrides) {
  Facts facts = data_facts(loaded);
  facts.insert(facts.begin(), {fmt::format("version = {}", version()),
                               fmt::format("model text = {}", digest(loaded.text))});
  for (const std::string& setting : overrides.set) facts.push_back("set " + setting);
  facts.push_back(fmt::format("reactions = {}", static_cast<int>(overrides.reactions)));
  return facts;
}

SweepResults run_sweep(const LoadedModel& loaded, const Overrides& overrides,
                       const Describe& describe, Sweep sweep, const SweepListener& listener) {
  Experiment experiment = swept_experiment(loaded, describe);
  experiment.facts = facts_of(loaded, overrides);
  sweeps::count_cells(sweep.axes);
  bool is_one_model = true;
  for (const Axis& axis : sweep.axes) is_one_model &= is_symbolic(loaded, overrides, axis);
  if (is_one_model) return run_sweep(loaded.model, experiment, sweep, listener);

  const auto build = [&](const std::vector<double>& point) {
    LoadedModel rebuilt = with_setting(loaded, overrides, sweep.axes, point);
    Experiment own = swept_experiment(rebuilt, describe);
    return Scenario{std::move(rebuilt.model), std::move(own)};
  };
  const std::set<std::string> names = add_reports_of_corners(experiment, sweep, build);
  sweep.rebuild = [&, data = data_facts(loaded)](const std::vector<double>& point) {
    // No ModelError, which would go on record as this cell's failure.
    if (data_facts(loaded) != data) {
      throw std::runtime_error("a data file of the model has changed since the sweep began");
    }
    Scenario scenario = build(point);
    if (scenario.experiment.replications != experiment.replications) {
      throw ModelError("a sweep cannot vary the number of replications; give it as an option");
    }
    for (const Report& report : scenario.experiment.reports) {
      if (names.contains(report.name)) continue;
      throw ModelError(fmt::format(
          "the sweep has no column for '{}'; set the parameters to this cell's values as well",
          report.name));
    }
    return scenario;
  };
  return run_sweep(loaded.model, experiment, sweep, listener);
}

}  // namespace saltus
