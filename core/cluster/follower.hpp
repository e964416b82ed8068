#pragma once

#include <saltus/core/cluster/cluster.hpp>
#include <saltus/core/experiments/crew.hpp>

namespace saltus::experiments {

/// Runs the shares of `work` that the cluster's leader orders, until it says that all is over.
void follow(Cluster& cluster, Work& work, std::size_t threads);

}  // namespace saltus::experiments
