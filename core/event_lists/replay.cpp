#include <saltus/core/event_lists/brown.hpp>
#include <saltus/core/event_lists/henriksen.hpp>
#include <saltus/core/event_lists/own_calendar.hpp>
#include <saltus/core/event_lists/replay.hpp>
#include <saltus/core/event_lists/trees.hpp>

namespace saltus {

std::vector<Replay> replay_on_all(const Bookings& bookings, double budget) {
  using namespace event_lists;
  return {replay<UnsortedArray>("unsorted array", bookings, budget),
          replay<SortedList>("sorted linked list", bookings, budget),
          replay<MultipleLists>("multiple lists", bookings, budget),
          replay<SearchTree>("binary search tree", bookings, budget),
          replay<Heap>("heap", bookings, budget),
          replay<Hybrid>("list-to-heap hybrid", bookings, budget),
          replay<Henriksen>("Henriksen's list", bookings, budget),
          replay<BrownCalendar>("Brown's calendar", bookings, budget),
          replay<OwnCalendar>("Saltus's calendar", bookings, budget)};
}

}  // namespace saltus
