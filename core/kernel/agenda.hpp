#pragma once

#include <algorithm>
#include <functional>
#include <saltus/core/kernel/component.hpp>
#include <vector>

namespace saltus {

/// What is still to fire in the current instant, by turn and then by arrival.
class Agenda {
 public:
  /// Gives the slot by which to withdraw it.
  std::uint32_t add(Component& component) {
    const auto slot = static_cast<std::uint32_t>(slots_.size());
    slots_.push_back(&component);
    keys_.push_back(static_cast<std::uint64_t>(component.traits().turn) << 32 | slot);
    std::push_heap(keys_.begin(), keys_.end(), std::greater());
    return slot;
  }

  void withdraw(std::uint32_t slot) { slots_[slot] = nullptr; }

  /// Null when nothing is left.
  Component* take() {
    while (!keys_.empty()) {
      Component* next = slots_[static_cast<std::uint32_t>(keys_.front())];
      std::pop_heap(keys_.begin(), keys_.end(), std::greater());
      keys_.pop_back();
      if (keys_.empty()) slots_.clear();
      if (next != nullptr) return next;
    }
    return nullptr;
  }

  /// It may hold only withdrawn entries.
  bool empty() const { return keys_.empty(); }

 private:
  std::vector<std::uint64_t> keys_;
  std::vector<Component*> slots_;
};

}  // namespace saltus
