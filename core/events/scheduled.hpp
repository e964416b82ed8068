#pragma once

#include <memory>
#include <saltus/core/amount.hpp>
#include <saltus/core/kernel/component.hpp>
#include <vector>

namespace saltus {

/// Names one booking of a plain event. It is harmless to keep after that has fired.
struct EventId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  ///< 0 names nothing.
};

/// The plain events of a run, in a pool, so that booking one allocates nothing in steady state.
class ScheduledEvents {
 public:
  ScheduledEvents();
  ~ScheduledEvents();

  EventId book(Kernel& kernel, const Time& due, Action action);
  bool cancel(Kernel& kernel, EventId id);
  bool move(Kernel& kernel, EventId id, const Time& due);

 private:
  class Event;

  Event* find(EventId id) const;

  std::vector<std::unique_ptr<Event>> events_;
  std::vector<Event*> free_;
};

}  // namespace saltus
