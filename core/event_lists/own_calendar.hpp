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
    if constexpr (counts) before_.look(calendar_.search_to_book(notice.time) + newly_sorted());
    tickets_.push_back(calendar_.book(notice.time, std::bit_cast<void*>(notice.serial)));
  }

  void cancel(const Notice& notice) {
    const Calendar::Ticket ticket = tickets_[notice.serial];
    if constexpr (counts) before_.look(calendar_.search_to_cancel(ticket));
    calendar_.cancel(ticket);
  }

  Notice pop() {
    const auto [time, owner] = calendar_.pop();
    if constexpr (counts) before_.look(newly_sorted());
    return {time, std::bit_cast<std::uint64_t>(owner)};
  }

 private:
  static constexpr bool counts = !std::same_as<Before, Probe>;

  std::uint64_t newly_sorted() {
    return calendar_.searches_in_sorting() -
           std::exchange(sorted_, calendar_.searches_in_sorting());
  }

  Before before_;
  Calendar calendar_;
  std::vector<Calendar::Ticket> tickets_;
  std::uint64_t sorted_ = 0;
};

}  // namespace saltus::event_lists
