#pragma once

#include <saltus/core/sweeps/sweep.hpp>
#include <saltus/frontend/language/experiment.hpp>

namespace saltus {

/// What tells a model file, as it was loaded, from another: its text and data, what was set, and
/// the version of this build.
Facts facts_of(const LoadedModel& loaded, const Overrides& overrides);

/// The experiment that a model file describes, with what is said beside it.
using Describe = std::function<Experiment(const LoadedModel&)>;

/// Sweeps a model file. If an axis fixes its structure, each cell loads the text anew. A model with
/// no report gives the last values of its columns.
SweepResults run_sweep(const LoadedModel& loaded, const Overrides& overrides,
                       const Describe& describe, Sweep sweep, const SweepListener& listener = {});

}  // namespace saltus
