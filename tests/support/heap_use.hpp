#pragma once

#include <cstddef>

namespace saltus {

/// What this thread has done with plain `new` and `delete`. Subtract two readings.
struct HeapUse {
  std::size_t allocations = 0;
  std::ptrdiff_t bytes_held = 0;
  std::ptrdiff_t most_bytes_held = 0;  ///< Since the last reading.
};

HeapUse heap_use();

}  // namespace saltus
