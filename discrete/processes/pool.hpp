#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <new>
#include <utility>
#include <vector>

namespace saltus {

/// The memory of one run's processes. Blocks are kept by size and reused, so that a run in steady
/// state allocates nothing. It is for one thread.
class Pool final : public std::pmr::memory_resource {
 public:
  /// Every block is aligned to this.
  static constexpr std::size_t grain = 16;

  Pool();

  [[gnu::always_inline]] void* take(std::size_t bytes) {
    if (bytes > shelves * grain || free_[shelf(bytes)] == nullptr) [[unlikely]] {
      return take_fresh(bytes);
    }
    Link*& first = free_[shelf(bytes)];
    return std::exchange(first, first->next);
  }

  [[gnu::always_inline]] void give_back(void* block, std::size_t bytes) noexcept {
    if (bytes > largest_pooled_) [[unlikely]] {
      return give_back_unpooled(block);
    }
    Link*& first = free_[shelf(bytes)];
    first = new (block) Link{first};
  }

  template <class Object, class... Arguments>
  Object* make(Arguments&&... arguments) {
    return new (take(sizeof(Object))) Object(std::forward<Arguments>(arguments)...);
  }

  template <class Object>
  void destroy(Object* object) noexcept {
    object->~Object();
    give_back(object, sizeof(Object));
  }

 private:
  struct Link {
    Link* next;
  };

  static constexpr std::size_t shelves = 512;
  static constexpr std::size_t shelf(std::size_t bytes) { return (bytes - 1) / grain; }

  void* take_fresh(std::size_t bytes);
  static void give_back_unpooled(void* block) noexcept;

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::size_t largest_pooled_;
  std::array<Link*, shelves> free_{};
  std::size_t unused_bytes_ = 0;  ///< At the start of the last slab.
  std::vector<std::unique_ptr<std::byte[]>> slabs_;
};

}  // namespace saltus
