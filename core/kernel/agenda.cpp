#include <algorithm>
#include <functional>
#include <saltus/core/kernel/agenda.hpp>

namespace saltus {

std::uint32_t Agenda::add_to_crowd(Component& component) {
  if (!std::exchange(is_crowded_, true)) add_to_heap(*head_);
  return add_to_heap(component);
}

std::uint32_t Agenda::add_to_heap(Component& component) {
  const auto slot = static_cast<std::uint32_t>(slots_.size());
  slots_.push_back(&component);
  keys_.push_back({component.seniority(), component.traits().turn, slot});
  std::push_heap(keys_.begin(), keys_.end(), std::greater());
  return slot;
}

Component* Agenda::take_from_heap() {
  while (is_crowded_) {
    Component* next = slots_[keys_.front().slot];
    std::pop_heap(keys_.begin(), keys_.end(), std::greater());
    keys_.pop_back();
    if (keys_.empty()) {
      slots_.clear();
      head_ = nullptr;
      is_crowded_ = false;
    }
    if (next != nullptr) return next;
  }
  return nullptr;
}

}  // namespace saltus
