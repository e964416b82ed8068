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
    if (empty()) {
      lone_ = &component;
      return 0;
    }
    if (lone_ != nullptr) add_to_heap(*std::exchange(lone_, nullptr));
    return add_to_heap(component);
  }

  void withdraw(std::uint32_t slot) { (lone_ != nullptr ? lone_ : slots_[slot]) = nullptr; }

  /// Null when nothing is left.
  Component* take() { return keys_.empty() ? std::exchange(lone_, nullptr) : take_from_heap(); }

  /// It may hold only withdrawn entries.
  bool empty() const { return lone_ == nullptr && keys_.empty(); }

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

  std::uint32_t add_to_heap(Component& component);
  Component* take_from_heap();

  Component* lone_ = nullptr;  ///< An only entry is kept out of the heap.
  std::vector<Key> keys_;
  std::vector<Component*> slots_;
};

}  // namespace saltus
