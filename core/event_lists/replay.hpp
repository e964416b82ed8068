#pragma once

#include <saltus/core/comparison/stopwatch.hpp>
#include <saltus/core/event_lists/bookings.hpp>
#include <stdexcept>

namespace saltus {

/// What one event list made of a run's bookings. An event is one booking and its removal.
struct Replay {
  std::string list;
  double mean_search = not_observed;  ///< The entries that it looks at for an event.
  double seconds = not_observed;      ///< CPU time for an event.
  double share = 1;                   ///< Of the steps; less than all if the budget ran out.
};

/// On each textbook list, and last on the simulations' own. `budget` is in CPU seconds a list, of
/// which timing takes as much again.
std::vector<Replay> replay_on_all(const Bookings& bookings, double budget = 1);

/// Throws `std::logic_error` if the list pops another notice than the run did.
void take_step(event_lists::EventList auto& list, const Bookings::Step& step) {
  switch (step.verb) {
    case Bookings::Verb::book: list.book(step.notice); return;
    case Bookings::Verb::cancel: list.cancel(step.notice); return;
    case Bookings::Verb::pop:
      if (list.pop().serial == step.notice.serial) return;
      throw std::logic_error("an event list popped out of order");
  }
}

/// Once with a `CountingProbe`, and then against the clock with a plain one.
template <template <class Before> class List>
Replay replay(std::string name, const Bookings& bookings, double budget = 1) {
  if (bookings.steps.empty()) return {std::move(name)};
  constexpr std::size_t steps_between_clocks = 1024;
  std::uint64_t looks = 0;
  List<event_lists::CountingProbe> counted({&looks});
  Tally to_book, to_remove;
  std::size_t taken = 0;
  const Stopwatch spent;
  for (const Bookings::Step& step : bookings.steps) {
    take_step(counted, step);
    Tally& searches = step.verb == Bookings::Verb::book ? to_book : to_remove;
    searches.add(static_cast<double>(std::exchange(looks, 0)));
    if (++taken % steps_between_clocks == 0 && spent.seconds() > budget) break;
  }

  const double seconds = mean_seconds([&] {
    List<event_lists::Probe> timed(event_lists::Probe{});
    for (const auto& step : std::span(bookings.steps).first(taken)) take_step(timed, step);
  });
  return {std::move(name), to_book.mean() + (to_remove.count() > 0 ? to_remove.mean() : 0),
          2 * seconds / static_cast<double>(taken),
          static_cast<double>(taken) / static_cast<double>(bookings.steps.size())};
}

}  // namespace saltus
