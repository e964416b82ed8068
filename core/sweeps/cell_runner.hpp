#pragma once

#include <saltus/core/experiments/crew.hpp>
#include <saltus/core/sweeps/design.hpp>

namespace saltus::sweeps {

/// A hand for shares of any cell. Its batches hold the values of the design's reports alone.
experiments::Hand cell_runner(const Design& design, experiments::Pulse goes_on);

}  // namespace saltus::sweeps
