#pragma once

#include <saltus/core/experiments/plan.hpp>

namespace saltus::experiments {

/// Deals batches of replications out to threads, the caller's among them, and sums them up in
/// order into `results`.
void run_replications(const Plan& plan, Results& results);

}  // namespace saltus::experiments
