#include "heap_use.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local saltus::HeapUse use;

std::ptrdiff_t size_of(void* block) {
  return static_cast<std::ptrdiff_t>(malloc_usable_size(block));
}

void* counted(void* block) {
  ++use.allocations;
  use.bytes_held += size_of(block);
  use.most_bytes_held = std::max(use.most_bytes_held, use.bytes_held);
  return block;
}

}  // namespace

saltus::HeapUse saltus::heap_use() {
  const HeapUse reading = use;
  use.most_bytes_held = use.bytes_held;
  return reading;
}

// A sanitizer's runtime brings every form of its own, so none can be left to forward by default.
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return counted(std::malloc(size));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  if (void* const block = counted(memalign(static_cast<std::size_t>(alignment), size)))
    return block;
  throw std::bad_alloc();
}

void* operator new(std::size_t size) {
  if (void* const block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  use.bytes_held -= size_of(block);
  std::free(block);
}

void* operator new[](std::size_t size) { return operator new(size); }
void* operator new[](std::size_t size, const std::nothrow_t& tag) noexcept {
  return operator new(size, tag);
}
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
  operator delete(block);
}
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, std::size_t) noexcept { operator delete(block); }
