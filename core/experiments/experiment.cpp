#include <saltus/core/experiments/bands.hpp>
#include <saltus/core/experiments/crew.hpp>

namespace saltus {
namespace {

/// A user's name must not repeat that of a table's first column.
void add_name(std::vector<std::string>& header, const std::string& name) {
  header.push_back(name == header.front() ? name + ".value" : name);
}

}  // namespace

Results run_experiment(const Model& model, const Experiment& experiment, const Listener& listener) {
  const experiments::Plan plan(model, experiment, listener);
  Results results;
  results.series.names = series_header(experiment);
  results.replications.names = replications_header(experiment);
  run_replications(plan, results);
  return results;
}

std::vector<std::string> series_header(const Experiment& experiment) {
  std::vector<std::string> header{"time"};
  for (const Recorded& column : experiment.columns) {
    if (experiment.replications == 1) {
      add_name(header, column.name);
      continue;
    }
    for (const std::string_view part : experiments::Bands::parts) {
      header.push_back(column.name + "." + std::string(part));
    }
  }
  return header;
}

std::vector<std::string> replications_header(const Experiment& experiment) {
  std::vector<std::string> header{"replication"};
  for (const Report& report : experiment.reports) add_name(header, report.name);
  return header;
}

}  // namespace saltus
