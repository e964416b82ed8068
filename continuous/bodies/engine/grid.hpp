#pragma once

#include <saltus/continuous/bodies/engine/cells.hpp>
#include <saltus/core/numbers.hpp>
#include <span>

namespace saltus::physics {

/// Finds the spheres that one can meet while both stay in their cells. It covers where most of
/// them are, and unless it is periodic its outer cells have no end. Spheres too large for the
/// cells are kept in a second, coarser layer.
class Grid {
 public:
  Grid() = default;

  /// Fitted to the positions of those present, and the radii of all who may be.
  Grid(const Space& space, std::span<const Vector> positions, std::vector<double> radii,
       std::size_t bodies);

  Cell cell_of(const Vector& position) const;

  /// How many axes have more than one cell, at most.
  std::size_t axes() const { return axes_; }

  /// Where the cells with this index begin, and those with the index before it end.
  double face(std::size_t axis, std::int32_t index) const { return faces_[axis][index]; }
  std::int32_t count(std::size_t axis) const { return counts_[axis]; }

  /// Whether a neighbour may lie across a periodic edge.
  bool wraps_near(const Cell& cell) const {
    const auto is_outer = [&](std::size_t axis) {
      return static_cast<std::uint32_t>(cell[axis] - first_inner_[axis]) >= inner_counts_[axis];
    };
    return (is_outer(0) ? 1 : 0) + (is_outer(1) ? 1 : 0) + (is_outer(2) ? 1 : 0) > 0;
  }

  /// Whether neighbours are never more than a few diameters apart.
  bool is_close() const { return is_close_; }

  bool is_large(double radius) const { return radius > small_radius_; }

  /// Whether `gather_ahead` serves a sphere of this size.
  bool looks_ahead(double radius) const { return looks_ahead_ && !is_large(radius); }

  /// Spheres that touch at over this distance may meet at an image that is not now the nearest.
  double simple_reach() const { return simple_reach_; }
  double largest_radius() const { return largest_radius_; }

  void insert(Id id, const Cell& cell, double radius) {
    is_large(radius) ? coarse_.insert(id, coarsen(cell)) : fine_.insert(id, cell);
  }
  void erase(Id id, const Cell& cell, double radius) {
    is_large(radius) ? coarse_.erase(id, coarsen(cell)) : fine_.erase(id, cell);
  }

  Id* gather(const Cell& cell, double radius, Id* out) const {
    return has_large_ ? gather_both(cell, radius, out) : fine_.gather_around(cell, out);
  }

  /// Includes all who are new neighbours after a step along an axis.
  Id* gather_ahead(const Cell& cell, std::size_t axis, bool upward, Id* out) const {
    if (has_large_) out = gather_large_ahead(cell, axis, upward, out);
    return fine_.gather_ahead(cell, axis, upward, out);
  }

  Id* gather_small(const Cell& cell, Id* out) const { return fine_.gather_around(cell, out); }
  [[gnu::always_inline]] void prefetch(const Cell& cell) const { fine_.prefetch(cell); }

 private:
  /// How one layer of fine cells lies among the coarse ones.
  struct Outlook {
    std::int32_t own;
    Stretch around;                ///< Where the large neighbours of a small sphere are.
    std::array<Stretch, 2> ahead;  ///< The new ones, after a step down or up into the layer.
  };

  Cell coarsen(const Cell& cell) const {
    return {outlooks_[0][cell[0]].own, outlooks_[1][cell[1]].own, outlooks_[2][cell[2]].own};
  }
  Id* gather_both(const Cell& cell, double radius, Id* out) const;
  Id* gather_large_ahead(const Cell& cell, std::size_t axis, bool upward, Id* out) const;
  Stretches large_around(const Cell& cell) const;
  std::int32_t cells_to_small(std::size_t axis, double radius) const;
  void add_coarse_layer(const Space& space, std::span<const double> radii, std::size_t bodies);

  std::size_t axes_ = 0;
  Cell counts_{1, 1, 1};
  Cell first_inner_{};
  std::array<std::uint32_t, 3> inner_counts_{};
  bool is_close_ = false;
  Vector origin_;
  Vector widths_{infinity, infinity, infinity};
  double small_radius_ = infinity;
  double largest_small_ = 0;
  bool looks_ahead_ = true;
  bool has_large_ = false;
  double largest_radius_ = 0;
  double simple_reach_ = infinity;
  std::array<std::vector<double>, 3> faces_;
  std::array<std::vector<Outlook>, 3> outlooks_;
  Cells fine_;
  Cells coarse_;
};

}  // namespace saltus::physics
