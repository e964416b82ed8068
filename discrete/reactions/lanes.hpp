#pragma once

#include <saltus/discrete/reactions/plan.hpp>

namespace saltus::reactions {

/// Sets `Program::run_together`, if the CPU has AVX2, the network is small, and its jumps only
/// change counts.
void offer_lanes(Program& program, const NetworkPlan& plan);

}  // namespace saltus::reactions
