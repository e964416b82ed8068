#include <memory>
#include <saltus/core/kernel/large_pages.hpp>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace saltus {
namespace {

class LargePages final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* block = std::pmr::new_delete_resource()->allocate(bytes, alignment);
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = std::size_t{1} << 21;
    void* first = block;
    if (std::size_t rest = bytes; bytes >= 4 * page && std::align(page, page, first, rest)) {
      madvise(first, rest - rest % page, MADV_HUGEPAGE);  // Only a hint, so it may fail.
    }
#endif
    return block;
  }

  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

std::pmr::memory_resource* large_page_resource() {
  static LargePages resource;
  return &resource;
}

}  // namespace saltus
