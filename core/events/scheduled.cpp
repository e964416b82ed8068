#include <saltus/core/events/scheduled.hpp>
#include <saltus/core/kernel/kernel.hpp>

namespace saltus {

class ScheduledEvents::Event final : public Component {
 public:
  Event(ScheduledEvents& pool, std::uint32_t index)
      : Component({.turn = Turn::scheduled}), id{index, 1}, pool_(pool) {}

  Action release() {
    if (++id.generation == 0) ++id.generation;
    pool_.free_.push_back(this);
    return std::exchange(action, nullptr);
  }

  void fire(Kernel& kernel) override {
    if (const Action taken = release()) taken(kernel.run());
  }

  Description describe() const override { return {"event", "scheduled event"}; }

  EventId id;
  Action action;

 private:
  ScheduledEvents& pool_;
};

ScheduledEvents::ScheduledEvents() = default;
ScheduledEvents::~ScheduledEvents() = default;

EventId ScheduledEvents::book(Kernel& kernel, const Time& due, Action action) {
  if (free_.empty()) {
    const auto index = static_cast<std::uint32_t>(events_.size());
    free_.push_back(events_.emplace_back(std::make_unique<Event>(*this, index)).get());
  }
  Event& event = *free_.back();
  free_.pop_back();
  event.action = std::move(action);
  kernel.book(event, due);
  return event.id;
}

ScheduledEvents::Event* ScheduledEvents::find(EventId id) const {
  const bool live = id.index < events_.size() && events_[id.index]->id.generation == id.generation;
  return live ? events_[id.index].get() : nullptr;
}

bool ScheduledEvents::cancel(Kernel& kernel, EventId id) {
  Event* event = find(id);
  if (event == nullptr) return false;
  kernel.cancel(*event);
  event->release();
  return true;
}

bool ScheduledEvents::move(Kernel& kernel, EventId id, const Time& due) {
  Event* event = find(id);
  if (event != nullptr) kernel.book(*event, due);
  return event != nullptr;
}

}  // namespace saltus
