#include <algorithm>
#include <saltus/continuous/bodies/engine/cells.hpp>

namespace saltus::physics {

// A grid that is not periodic wraps round through one empty layer, so it needs no test for edges.
Cells::Cells(const Cell& counts, std::size_t axes, bool periodic, std::size_t bodies)
    : counts_(counts), axes_(axes), periodic_(periodic), next_(bodies) {
  std::uint32_t stride = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int32_t layers = counts[axis] + (axis < axes && !periodic ? 1 : 0);
    for (std::int32_t layer = -1; layer <= counts[axis]; ++layer) {
      offsets_[axis].push_back((layer + layers) % layers * stride * sizeof(Slot));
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
  Cell first{}, sizes{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int32_t count = counts_[axis];
    const std::int32_t low = cell[axis] - std::min(reach[axis], count);
    const std::int32_t high = cell[axis] + std::min(reach[axis], count);
    first[axis] = periodic_ ? low + (low < 0 ? count : 0) : std::max(low, 0);
    sizes[axis] =
        periodic_ ? std::min(high - low + 1, count) : std::min(high, count - 1) - first[axis] + 1;
  }
  const auto layer = [&](std::size_t axis, std::int32_t step) {
    const std::int32_t at = first[axis] + step;
    return at < counts_[axis] ? at : at - counts_[axis];
  };
  for (std::int32_t k = 0; k < sizes[2]; ++k) {
    for (std::int32_t j = 0; j < sizes[1]; ++j) {
      const Slot* row = &slots_[index({0, layer(1, j), layer(2, k)})];
      for (std::int32_t i = 0; i < sizes[0]; ++i) out = copy(row + layer(0, i), 0, out);
    }
  }
  return out;
}

}  // namespace saltus::physics
