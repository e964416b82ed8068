#include <algorithm>
#include <saltus/continuous/bodies/engine/cells.hpp>

namespace saltus::physics {

// A grid that is not periodic wraps round through one empty layer, so it needs no test for edges.
Cells::Cells(const Cell& counts, std::size_t axes, bool periodic, std::size_t bodies)
    : counts_(counts), axes_(axes), periodic_(periodic), next_(bodies) {
  std::uint32_t stride = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int32_t layers = counts[axis] + (axis < axes && !periodic ? 1 : 0);
    for (std::int32_t layer = -1; layer <= counts[axis] * (periodic ? 2 : 1); ++layer) {
      offsets_[axis].push_back(sizeof(Slot) * ((layer + layers) % layers) * stride);
    }
    sides_[axis] = axis < axes ? 3 : 1;
    strides_[axis] = stride;
    stride *= layers;
  }
  slots_.resize(stride);
}

void Cells::erase(Id id, const Cell& cell) {
  Slot& slot = slots_[index(cell)];
  Id first = slot.ids[0];
  Id* link = &first;
  while (*link != id) link = &next_[*link];
  *link = next_[id];
  for (Id& cached : slot.ids) {
    cached = first;
    if (first != nobody) first = next_[first];
  }
  --slot.count;
}

Id* Cells::gather_within(const Cell& cell, const Cell& reach, Id* out) const {
  Stretches block;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int32_t count = counts_[axis];
    const std::int32_t low = cell[axis] - std::min(reach[axis], count);
    const std::int32_t high = cell[axis] + std::min(reach[axis], count);
    const std::int32_t first = periodic_ ? low + (low < 0 ? count : 0) : std::max(low, 0);
    block[axis] = {
        first, periodic_ ? std::min(high - low + 1, count) : std::min(high, count - 1) - first + 1};
  }
  return gather_block(block, out);
}

Id* Cells::gather_block(const Stretches& block, Id* out) const {
  const std::uint32_t* columns = &offsets_[0][block[0].first + 1];
  const std::uint32_t* rows = &offsets_[1][block[1].first + 1];
  const std::uint32_t* planes = &offsets_[2][block[2].first + 1];
  const auto [width, height, depth] = Cell{block[0].count, block[1].count, block[2].count};
  const Slot* slots = slots_.data();
  for (std::int32_t k = 0; k < depth; ++k) {
    for (std::int32_t j = 0; j < height; ++j) {
      const Slot* row = at(slots, planes[k] + rows[j]);
      for (std::int32_t i = 0; i < width; ++i) out = copy(row, columns[i], out);
    }
  }
  return out;
}

}  // namespace saltus::physics
