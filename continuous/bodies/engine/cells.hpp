#pragma once

#include <array>
#include <cstring>
#include <saltus/continuous/bodies/engine/scene.hpp>

namespace saltus::physics {

/// A cell's index along each axis.
using Cell = std::array<std::int32_t, 3>;

/// Which bodies are in each cell of a grid. Gathering writes up to `slack` ids past the end that
/// it returns.
class Cells {
 public:
  static constexpr std::size_t slack = 4;

  Cells() = default;

  /// Axes from `axes` on have one cell.
  Cells(const Cell& counts, std::size_t axes, bool periodic, std::size_t bodies);

  void insert(Id id, const Cell& cell) {
    Slot& slot = slots_[index(cell)];
    next_[id] = slot.ids[0];
    slot = {{id, slot.ids[0], slot.ids[1]}, slot.count + 1};
  }
  void erase(Id id, const Cell& cell);

  /// Those in the cell and the cells around it. A periodic grid needs three cells a side.
  Id* gather_around(const Cell& cell, Id* out) const {
    if (axes_ == 0) return copy(slots_[0], out);
    const auto [x, y, z] = std::array{around(cell, 0), around(cell, 1), around(cell, 2)};
    for (std::size_t k = 0; k < sides_[2]; ++k) {
      for (std::size_t j = 0; j < sides_[1]; ++j) {
        const Slot* row = &slots_[y[j] + z[k]];
        for (const std::uint32_t column : x) out = copy(row[column], out);
      }
    }
    return out;
  }

  /// Those who have come to be around the cell by a step into it along an axis.
  Id* gather_ahead(const Cell& cell, std::size_t axis, bool upward, Id* out) const {
    const std::size_t first = axis == 0 ? 1 : 0;
    const std::size_t second = axis == 2 ? 1 : 2;
    const Slot* face = &slots_[around(cell, axis)[upward ? 2 : 1]];
    const auto [u, v] = std::array{around(cell, first), around(cell, second)};
    for (std::size_t k = 0; k < sides_[second]; ++k) {
      for (std::size_t j = 0; j < sides_[first]; ++j) out = copy(face[u[j] + v[k]], out);
    }
    return out;
  }

  /// Those within `reach` cells along each axis, once each.
  Id* gather_within(const Cell& cell, const Cell& reach, Id* out) const;

 private:
  /// The first few ids of a list that `next_` links in full, so that gathering seldom branches.
  struct alignas(16) Slot {
    static constexpr std::uint32_t room = 3;
    Id ids[room] = {nobody, nobody, nobody};
    std::uint32_t count = 0;
  };

  std::uint32_t index(const Cell& cell) const {
    return cell[0] * strides_[0] + cell[1] * strides_[1] + cell[2] * strides_[2];
  }

  /// The offsets of the cell's own layer along an axis, the one before and the one after.
  std::array<std::uint32_t, 3> around(const Cell& cell, std::size_t axis) const {
    const std::uint32_t* offset = &offsets_[axis][cell[axis]];
    return {offset[1], offset[0], offset[2]};
  }

  Id* copy(const Slot& slot, Id* out) const {
    const std::uint32_t count = slot.count;
    std::memcpy(out, &slot, sizeof slot);
    if (count > Slot::room) [[unlikely]] {
      for (std::uint32_t k = Slot::room; k < count; ++k) out[k] = next_[out[k - 1]];
    }
    return out + count;
  }

  Cell counts_{};
  std::size_t axes_ = 0;
  bool periodic_ = false;
  std::array<std::uint32_t, 3> strides_{};
  std::array<std::size_t, 3> sides_{};
  std::array<std::vector<std::uint32_t>, 3> offsets_;  ///< Of each layer, from the one before 0.
  std::vector<Slot> slots_;
  std::vector<Id> next_;
};

}  // namespace saltus::physics
