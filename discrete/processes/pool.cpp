#include <algorithm>
#include <saltus/core/sanitizer.hpp>
#include <saltus/discrete/processes/pool.hpp>

namespace saltus {
namespace {

// Reused blocks would hide a use after free from the sanitizer.
constexpr bool is_pooling = SALTUS_UNDER_ASAN == 0;

}  // namespace

Pool::Pool() : largest_pooled_(is_pooling ? shelves * grain : 0) {}

void* Pool::take_fresh(std::size_t bytes) {
  if (bytes > largest_pooled_) return ::operator new(bytes);
  const std::size_t rounded = (shelf(bytes) + 1) * grain;
  if (unused_bytes_ < rounded) {
    const std::size_t size = largest_pooled_ << std::min<std::size_t>(slabs_.size(), 7);
    slabs_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
    unused_bytes_ = size;
  }
  unused_bytes_ -= rounded;  // From the top down, so that a frame lies behind its later actor.
  return &slabs_.back()[unused_bytes_];
}

void Pool::give_back_unpooled(void* block) noexcept { ::operator delete(block); }

void* Pool::do_allocate(std::size_t bytes, std::size_t alignment) {
  return alignment <= grain ? take(bytes)
                            : std::pmr::new_delete_resource()->allocate(bytes, alignment);
}

void Pool::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  if (alignment <= grain) return give_back(block, bytes);
  std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
}

}  // namespace saltus
