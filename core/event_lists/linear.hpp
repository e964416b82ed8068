#pragma once

#include <algorithm>
#include <list>
#include <saltus/core/event_lists/event_list.hpp>
#include <utility>
#include <vector>

namespace saltus::event_lists {

/// Books at once, and looks at every entry to find the first.
template <class Before>
class UnsortedArray {
 public:
  explicit UnsortedArray(Before before) : before_(before) {}

  void book(const Notice& notice) { notices_.push_back(notice); }

  void cancel(const Notice& notice) {
    const auto place = std::ranges::find(notices_, notice.serial, &Notice::serial);
    before_.look(static_cast<std::uint64_t>(place - notices_.begin()) + 1);
    take(*place);
  }

  Notice pop() {
    before_.look();  // The first candidate needs no comparing.
    return take(*std::min_element(notices_.begin(), notices_.end(), before_));
  }

 private:
  Notice take(Notice& place) {
    const Notice taken = std::exchange(place, notices_.back());
    notices_.pop_back();
    return taken;
  }

  Before before_;
  std::vector<Notice> notices_;
};

/// Pops at once, and searches from its head for a booking's place.
template <class Before>
class SortedList {
 public:
  explicit SortedList(Before before) : before_(before) {}

  void book(const Notice& notice) { notices_.insert(place_of(notice), notice); }

  /// False if it is not here.
  bool cancel(const Notice& notice) {
    const auto place = place_of(notice);
    if (place == notices_.end() || place->serial != notice.serial) return false;
    notices_.erase(place);
    return true;
  }

  Notice pop() {
    const Notice taken = first();
    notices_.pop_front();
    return taken;
  }

  const Notice& first() const { return notices_.front(); }
  bool empty() const { return notices_.empty(); }
  std::size_t size() const { return notices_.size(); }

 private:
  auto place_of(const Notice& notice) {
    return std::ranges::find_if(notices_,
                                [&](const Notice& other) { return !before_(other, notice); });
  }

  Before before_;
  std::list<Notice> notices_;
};

/// About sqrt(n) sorted lists. A booking joins the shortest, and a pop compares their heads.
template <class Before>
class MultipleLists {
 public:
  explicit MultipleLists(Before before) : before_(before), lists_(1, List(before)) {}

  void book(const Notice& notice) {
    List& shortest = *std::ranges::min_element(lists_, {}, &List::size);
    (shortest.size() > lists_.size() ? lists_.emplace_back(before_) : shortest).book(notice);
  }

  void cancel(const Notice& notice) {
    for (List& list : lists_) {
      if (list.cancel(notice)) return;
    }
  }

  Notice pop() {
    const auto leads = [this](const List& a, const List& b) {
      return !a.empty() && (b.empty() || before_(a.first(), b.first()));
    };
    return std::ranges::min_element(lists_, leads)->pop();
  }

 private:
  using List = SortedList<Before>;

  Before before_;
  std::vector<List> lists_;
};

}  // namespace saltus::event_lists
