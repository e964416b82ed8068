#pragma once

#include <algorithm>
#include <list>
#include <saltus/core/event_lists/event_list.hpp>
#include <vector>

namespace saltus::event_lists {

/// Henriksen's list (1977): a sorted list with an index of pointers into it. A binary search finds
/// the nearest pointer past a booking, and a walk back from there finds its place. Every fourth
/// step of the walk pulls the next earlier pointer along, so the index gathers where bookings fall.
template <class Before>
class Henriksen {
 public:
  explicit Henriksen(Before before) : before_(before) {}

  void book(const Notice& notice) { notices_.insert(place_of(notice), notice); }

  void cancel(const Notice& notice) {
    const Place place = place_of(notice);
    if (const std::size_t past = pointers_from(notice); past > 0 && index_[past - 1] == place) {
      index_.erase(index_.begin() + static_cast<std::ptrdiff_t>(past - 1));
    }
    notices_.erase(place);
  }

  Notice pop() {
    if (!index_.empty() && index_.back() == notices_.begin()) index_.pop_back();
    const Notice first = notices_.front();
    notices_.pop_front();
    return first;
  }

 private:
  using Place = std::list<Notice>::iterator;
  static constexpr int steps_to_a_pull = 4;

  /// How many pointers are at the notice or past it.
  std::size_t pointers_from(const Notice& notice) const {
    const auto is_past = [&](Place place) { return !before_(*place, notice); };
    return static_cast<std::size_t>(std::ranges::partition_point(index_, is_past) - index_.begin());
  }

  /// The first entry that is not before the notice.
  Place place_of(const Notice& notice) {
    std::size_t earlier = pointers_from(notice);
    auto place = earlier == 0 ? notices_.end() : index_[earlier - 1];
    for (int steps = 1; place != notices_.begin() && !before_(*std::prev(place), notice); ++steps) {
      --place;
      if (steps % steps_to_a_pull != 0) continue;
      if (earlier == index_.size()) index_.emplace_back();
      index_[earlier++] = place;
    }
    return place;
  }

  Before before_;
  std::list<Notice> notices_;
  std::vector<Place> index_;  ///< The latest first.
};

}  // namespace saltus::event_lists
