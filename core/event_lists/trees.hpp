#pragma once

#include <queue>
#include <saltus/core/event_lists/linear.hpp>
#include <set>

namespace saltus::event_lists {

/// A balanced binary search tree.
template <class Before>
class SearchTree {
 public:
  explicit SearchTree(Before before) : notices_(before) {}

  void book(const Notice& notice) { notices_.insert(notice); }
  void cancel(const Notice& notice) { notices_.erase(notices_.find(notice)); }
  Notice pop() { return notices_.extract(notices_.begin()).value(); }

 private:
  std::set<Notice, Before> notices_;
};

/// A binary heap. It cannot be searched, so a cancelled notice waits in a second heap until it
/// reaches the top of both.
template <class Before>
class Heap {
 public:
  explicit Heap(Before before) : booked_(After{before}), cancelled_(After{before}) {}

  void book(const Notice& notice) { booked_.push(notice); }
  void cancel(const Notice& notice) { cancelled_.push(notice); }

  Notice pop() {
    while (!cancelled_.empty() && cancelled_.top().serial == booked_.top().serial) {
      cancelled_.pop();
      booked_.pop();
    }
    const Notice first = booked_.top();
    booked_.pop();
    return first;
  }

  std::size_t size() const { return booked_.size() - cancelled_.size(); }

 private:
  struct After {
    Before before;
    bool operator()(const Notice& a, const Notice& b) const { return before(b, a); }
  };

  std::priority_queue<Notice, std::vector<Notice>, After> booked_, cancelled_;
};

/// A sorted list while it is short, and a heap while it is long. The two thresholds lie apart, so
/// that a size near either does not convert it back and forth.
template <class Before>
class Hybrid {
 public:
  explicit Hybrid(Before before) : list_(before), heap_(before) {}

  void book(const Notice& notice) {
    if (list_.size() == longest_list) {
      while (!list_.empty()) heap_.book(list_.pop());
    }
    is_heap() ? heap_.book(notice) : list_.book(notice);
  }

  void cancel(const Notice& notice) {
    if (!list_.cancel(notice)) heap_.cancel(notice);
  }

  Notice pop() {
    if (heap_.size() <= smallest_heap) {
      while (is_heap()) list_.book(heap_.pop());
    }
    return is_heap() ? heap_.pop() : list_.pop();
  }

 private:
  static constexpr std::size_t longest_list = 15, smallest_heap = 5;

  bool is_heap() const { return heap_.size() > 0; }

  SortedList<Before> list_;
  Heap<Before> heap_;
};

}  // namespace saltus::event_lists
