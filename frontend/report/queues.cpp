#include <saltus/core/observers/observations.hpp>
#include <saltus/discrete/resources/resource.hpp>
#include <saltus/frontend/report/queues.hpp>

namespace saltus {

Queues::Queues(const Run& run)
    : resources(resource_reports(run)),
      stores(store_reports(run)),
      blocked(blocked_processes(run)),
      is_stuck(!run.kernel().has_live_bookings() && !run.kernel().is_stopped()) {
  for (const Observed* observed : run.instance().all<Observed>()) {
    tallies.emplace_back(observed->name(), observed->tally());
  }
}

}  // namespace saltus
