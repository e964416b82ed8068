#include <fmt/core.h>

#include <saltus/frontend/language/experiment.hpp>

namespace saltus {

Experiment experiment_of(const LoadedModel& loaded) {
  Experiment experiment{.options = loaded.options,
                        .until = loaded.until.value_or(infinity),
                        .replications = loaded.replications,
                        .gap = loaded.record_every};
  for (const auto& [name, value] : loaded.reports) experiment.reports.push_back({name, value});
  for (const auto& [name, value] : loaded.columns) experiment.columns.push_back({name, value});
  return experiment;
}

void require_end(const LoadedModel& loaded, const Experiment& experiment) {
  if (loaded.needs_until && experiment.until == infinity) throw ModelFileError(loaded.until_error);
}

std::string setting_of(std::string_view name, double value) {
  if (std::isinf(value)) return fmt::format("{}={}/0", name, value > 0 ? 1 : -1);
  return fmt::format("{}={}", name, value);
}

}  // namespace saltus
