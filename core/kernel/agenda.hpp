#pragma once

#include <saltus/core/kernel/component.hpp>
#include <utility>
#include <vector>

namespace saltus {

/// What is still to fire in the current instant: by turn, by seniority, and then by arrival.
class Agenda {
 public:
  /// Gives the slot by which to withdraw it.
  std::uint32_t add(Component& component) {
    if (!empty()) return add_to_crowd(component);
    head_ = &component;
    return 0;
  }

  void withdraw(std::uint32_t slot) { (is_crowded_ ? slots_[slot] : head_) = nullptr; }

  /// Null when nothing is left.
  Component* take() { return is_crowded_ ? take_from_heap() : std::exchange(head_, nullptr); }

  /// It may hold only withdrawn entries.
  bool empty() const { return head_ == nullptr; }

 private:
  struct Key {
    std::uint64_t seniority;
    Turn turn;
    std::uint32_t slot;

    bool operator>(const Key& other) const {
      if (turn != other.turn) return turn > other.turn;
      return seniority != other.seniority ? seniority > other.seniority : slot > other.slot;
    }
  };

  std::uint32_t add_to_crowd(Component& component);
  std::uint32_t add_to_heap(Component& component);
  Component* take_from_heap();

  Component* head_ = nullptr;  ///< An only entry, kept out of the heap. In a crowd, just not null.
  bool is_crowded_ = false;
  std::vector<Key> keys_;
  std::vector<Component*> slots_;
};

}  // namespace saltus
