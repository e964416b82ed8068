#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace saltus {

/// A first-in, first-out buffer that allocates only at a new peak, which `std::deque` does not.
template <class Item>
class Ring {
 public:
  Ring() = default;
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() {
    while (!empty()) std::destroy_at(&at(first_++));
    if (room_ > 0) std::allocator<Item>().deallocate(items_, room_);
  }

  bool empty() const { return first_ == end_; }

  void push(Item&& item) {
    if (end_ - first_ == room_) [[unlikely]] {
      grow();
    }
    std::construct_at(&at(end_), std::move(item));
    ++end_;
  }

  Item pop() {
    Item item = std::move(at(first_));
    std::destroy_at(&at(first_++));
    return item;
  }

 private:
  Item& at(std::size_t position) { return items_[position & (room_ - 1)]; }

  [[gnu::noinline]] void grow() {
    Ring larger;
    larger.items_ = std::allocator<Item>().allocate(room_ == 0 ? 8 : 2 * room_);
    larger.room_ = room_ == 0 ? 8 : 2 * room_;
    while (!empty()) std::construct_at(larger.items_ + larger.end_++, pop());
    std::swap(items_, larger.items_);
    std::swap(room_, larger.room_);
    first_ = 0;
    end_ = std::exchange(larger.end_, 0);
  }

  Item* items_ = nullptr;
  std::size_t room_ = 0;  ///< A power of two.
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

}  // namespace saltus
