#pragma once

#include <memory_resource>

namespace saltus {

/// The heap, but it asks the system to back blocks of several megabytes with large pages. A big
/// model's events land all over its memory, and would otherwise each miss the address cache.
std::pmr::memory_resource* large_page_resource();

}  // namespace saltus
