#pragma once

#include <saltus/core/sweeps/sweep.hpp>
#include <saltus/frontend/cli/arguments.hpp>

namespace saltus::cli {

/// Throws ModelError for a mistake in them.
Sweep sweep_of(const Arguments::SweepOptions& options);

}  // namespace saltus::cli
