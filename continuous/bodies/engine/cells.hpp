#pragma once

#include <array>

#include <cstring>
#include <saltus/continuous/bodies/engine/scene.hpp>

namespace saltus::physics {

/// A cell's index along each axis.
using Cell = std::array<std::int32_t, 3>;

/// A run of layers along one axis. In a periodic grid it may wrap round.
struct Stretch {
  std::int32_t first = 0;
  std::int32_t count = 1;
};
using Stretches = std::array<Stretch, 3>;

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
    if (axes_ == 0) return copy(slots_.data(), 0, out);
    const Slot* slots = slots_.data();
    const Layers x = around(cell, 0), y = around(cell, 1), z = around(cell, 2);
    for (std::size_t k = 0, sides = sides_[2]; k < sides; ++k) {
      out = copy_plane(slots, z[k], x, y, axes_ > 1, out);
    }
    return out;
  }

  /// Those who have come to be around the cell by a step into it along an axis.
  Id* gather_ahead(const Cell& cell, std::size_t axis, bool upward, Id* out) const {
    const std::size_t face = around(cell, axis)[1 + static_cast<std::size_t>(upward)];
    if (axes_ == 1) return copy(slots_.data(), face, out);
    const std::size_t first = axis == 0, second = 2 - axis / 2;
    return copy_plane(slots_.data(), face, around(cell, first), around(cell, second), axes_ > 2,
                      out);
  }

  /// Those within `reach` cells along each axis, once each.
  Id* gather_within(const Cell& cell, const Cell& reach, Id* out) const;
  Id* gather_block(const Stretches& block, Id* out) const;

  /// Asks the memory for what `gather_around` will read.
  [[gnu::always_inline]] void prefetch(const Cell& cell) const {
    const Layers x = around(cell, 0), y = around(cell, 1), z = around(cell, 2);
    for (const std::size_t plane : z) {
      for (const std::size_t row : y) {
        __builtin_prefetch(at(slots_.data(), plane + row + x[1]));
        __builtin_prefetch(at(slots_.data(), plane + row + x[2]));
      }
    }
  }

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

  /// Where the cell's own layer along an axis starts, the one before and the one after; in bytes.
  using Layers = std::array<std::size_t, 3>;
  Layers around(const Cell& cell, std::size_t axis) const {
    const std::uint32_t* offset = &offsets_[axis][cell[axis]];
    return {offset[1], offset[0], offset[2]};
  }

  /// Nine cells, or only the three of the first row.
  [[gnu::always_inline]] Id* copy_plane(const Slot* slots, std::size_t plane, const Layers& columns,
                                        const Layers& rows, bool all_rows, Id* out) const {
#pragma GCC unroll 3
    for (const std::size_t row : rows) {
      const Slot* start = at(slots, plane + row);
      out = copy(start, columns[2], copy(start, columns[1], copy(start, columns[0], out)));
      if (!all_rows) break;
    }
    return out;
  }

  static const Slot* at(const Slot* slots, std::size_t bytes) {
    return reinterpret_cast<const Slot*>(reinterpret_cast<const char*>(slots) + bytes);
  }

  [[gnu::always_inline]] Id* copy(const Slot* slots, std::size_t bytes, Id* out) const {
    const Slot* slot = at(slots, bytes);
    const std::size_t count = slot->count;
    std::memcpy(out, slot, sizeof(Slot));
    if (count > Slot::room) [[unlikely]] {
      for (std::size_t k = Slot::room; k < count; ++k) out[k] = next_[out[k - 1]];
    }
    return out + count;
  }

  Cell counts_{};
  std::size_t axes_ = 0;
  bool periodic_ = false;
  std::array<std::uint32_t, 3> strides_{};
  std::array<std::size_t, 3> sides_{};
  std::array<std::vector<std::uint32_t>, 3> offsets_;  ///< By layer from -1; twice round.
  std::vector<Slot> slots_;
  std::vector<Id> next_;
};

}  // namespace saltus::physics
