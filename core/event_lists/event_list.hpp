#pragma once

#include <compare>
#include <concepts>
#include <cstdint>

/// The event lists of the textbooks, for study. No simulation runs on them.
namespace saltus::event_lists {

/// One booking. Of equal times, the first booked comes first.
struct Notice {
  double time;
  std::uint64_t serial;  ///< Counts the bookings from 0.

  auto operator<=>(const Notice&) const = default;
};

/// A list looks at its entries through a probe. This one costs nothing, and is the one timed.
struct Probe {
  void look(std::uint64_t /*entries*/ = 1) const {}

  /// Whether `a` comes before `b`.
  bool operator()(const Notice& a, const Notice& b) const {
    return a.time < b.time || (a.time == b.time && a.serial < b.serial);
  }
};

struct CountingProbe {
  std::uint64_t* looks;

  void look(std::uint64_t entries = 1) const { *looks += entries; }
  bool operator()(const Notice& a, const Notice& b) const {
    look();
    return Probe()(a, b);
  }
};

/// `cancel` is given a pending notice, and `pop`, which removes the first, a list that has one.
template <class List>
concept EventList = requires(List list, const Notice& notice) {
  list.book(notice);
  list.cancel(notice);
  { list.pop() } -> std::same_as<Notice>;
};

}  // namespace saltus::event_lists
