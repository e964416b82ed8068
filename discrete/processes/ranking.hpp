#pragma once

#include <cstdint>
#include <memory_resource>
#include <saltus/discrete/processes/wait.hpp>
#include <vector>

namespace saltus {

/// Waits in a heap: the lowest rank first, and of equals the first to come.
class Ranking {
 public:
  struct Entry {
    double rank;
    std::int64_t arrival;
    Wait* wait;

    bool precedes(const Entry& other) const {
      return rank != other.rank ? rank < other.rank : arrival < other.arrival;
    }
  };

  explicit Ranking(std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
      : heap_(memory) {}

  bool empty() const { return heap_.empty(); }
  const Entry& first() const { return heap_.front(); }

  /// In no particular order.
  const std::pmr::vector<Entry>& entries() const { return heap_; }

  bool contains(const Wait& wait) const {
    return wait.heap_index_ < heap_.size() && heap_[wait.heap_index_].wait == &wait;
  }

  void push(Wait& wait, double rank) { insert({rank, ++arrivals_, &wait}); }
  void push_ahead_of_equals(Wait& wait, double rank) { insert({rank, -++arrivals_, &wait}); }
  void remove(Wait& wait) noexcept;

 private:
  void insert(const Entry& entry);
  void place(Entry entry, std::size_t hole) noexcept;

  std::pmr::vector<Entry> heap_;
  std::int64_t arrivals_ = 0;
};

}  // namespace saltus
