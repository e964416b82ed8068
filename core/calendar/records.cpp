#include <saltus/core/calendar/records.hpp>

namespace saltus::calendar_detail {

void ChunkPool::grow() {
  const std::size_t count = 8 + chunks_ / 8;
  Chunk* const slab = slabs_.emplace_back(std::make_unique_for_overwrite<Chunk[]>(count)).get();
  for (std::size_t i = count; i-- > 0;) take_back(&slab[i]);
  chunks_ += count;
}

}  // namespace saltus::calendar_detail
