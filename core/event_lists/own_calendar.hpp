#pragma once

#include <bit>
#include <saltus/core/calendar/calendar.hpp>
#include <saltus/core/event_lists/event_list.hpp>

namespace saltus::event_lists {

/// The `Calendar` that simulations run on. Notices must come in the order of their serials.
template <class Before>
class OwnCalendar {
 public:
  explicit OwnCalendar(Before before) : before_(before) {}

  void book(const Notice& notice) {
    tickets_.push_back(calendar_.book(notice.time, std::bit_cast<void*>(notice.serial)));
  }

  void cancel(const Notice& notice) { calendar_.cancel(tickets_[notice.serial]); }

  Notice pop() {
    const auto [time, owner] = calendar_.pop();
    return {time, std::bit_cast<std::uint64_t>(owner)};
  }

 private:
  Before before_;
  Calendar calendar_;
  std::vector<Calendar::Ticket> tickets_;
};

}  // namespace saltus::event_lists
