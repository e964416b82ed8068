#pragma once

#include <saltus/core/statistics/tally.hpp>
#include <saltus/discrete/resources/station.hpp>
#include <saltus/discrete/resources/store.hpp>

namespace saltus {

/// What the resources, stores, tallies and processes of one run say of themselves at its end.
struct Queues {
  Queues() = default;
  explicit Queues(const Run& run);

  bool empty() const {
    return resources.empty() && stores.empty() && tallies.empty() && blocked.empty();
  }

  std::vector<ResourceReport> resources;
  std::vector<StoreReport> stores;
  std::vector<std::pair<std::string, Tally>> tallies;
  std::vector<Blocked> blocked;
  bool is_stuck = false;  ///< Nothing was left to happen, so the blocked would never go on.
};

}  // namespace saltus
