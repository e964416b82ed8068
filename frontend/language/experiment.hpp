#pragma once

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/frontend/language/load.hpp>

namespace saltus {

/// The experiment that a model file describes.
Experiment experiment_of(const LoadedModel& loaded);

/// Throws ModelFileError if only `until` could end a run, and the experiment has none.
void require_end(const LoadedModel& loaded, const Experiment& experiment);

/// An entry for `Overrides::set` that gives exactly this value.
std::string setting_of(std::string_view name, double value);

}  // namespace saltus
