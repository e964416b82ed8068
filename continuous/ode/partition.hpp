#pragma once

#include <cstddef>
#include <vector>

namespace saltus {

/// Splits states into blocks, given the states that each one reads. States that depend on each
/// other share a block; one that only follows others does not, so it can never disturb them.
/// The far part of a long one-way chain is merged, since each link would step wherever any before
/// it does. Blocks come upstream first, with their states in rising order.
/// The last lists are of `junctions`, which are no states, and only pass on what they read.
std::vector<std::vector<std::size_t>> partition(const std::vector<std::vector<std::size_t>>& reads,
                                                std::size_t junctions = 0);

}  // namespace saltus
