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

  bool has_large() const { return has_large_; }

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

  /// The new neighbours after a step along an axis, in a grid with no large spheres.
  Id* gather_ahead(const Cell& cell, std::size_t axis, bool upward, Id* out) const {
    return fine_.gather_ahead(cell, axis, upward, out);
  }

 private:
  bool is_large(double radius) const { return radius > small_radius_; }
  Cell coarsen(const Cell& cell) const {
    return {coarse_index_[0][cell[0]], coarse_index_[1][cell[1]], coarse_index_[2][cell[2]]};
  }
  Id* gather_both(const Cell& cell, double radius, Id* out) const;
  void add_coarse_layer(const Space& space, double radius, std::size_t bodies);

  std::size_t axes_ = 0;
  Cell counts_{1, 1, 1};
  Vector origin_;
  Vector widths_{infinity, infinity, infinity};
  double small_radius_ = infinity;
  bool has_small_ = true;
  bool has_large_ = false;
  double largest_radius_ = 0;
  double simple_reach_ = infinity;
  std::array<std::vector<double>, 3> faces_;
  std::array<std::vector<std::int32_t>, 3> coarse_index_;
  Cells fine_;
  Cells coarse_;
};

}  // namespace saltus::physics
