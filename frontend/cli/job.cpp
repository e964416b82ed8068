#include <saltus/frontend/cli/job.hpp>

namespace saltus::cli {
namespace {

Experiment experiment_of(const LoadedModel& loaded) {
  Experiment experiment{.options = loaded.options,
                        .until = loaded.until.value_or(infinity),
                        .replications = loaded.replications,
                        .gap = loaded.record_every,
                        .keeps_tables = false};
  for (const auto& report : loaded.reports)
    experiment.reports.push_back({report.name, report.value});
  for (const auto& column : loaded.columns)
    experiment.columns.push_back({column.name, column.value});
  return experiment;
}

}  // namespace

Job load_job(const Arguments& arguments) {
  Job job{.loaded = load_model(arguments.model, arguments.overrides)};
  job.experiment = experiment_of(job.loaded);
  for (const auto& change : arguments.changes) change(job.experiment);
  return job;
}

}  // namespace saltus::cli
