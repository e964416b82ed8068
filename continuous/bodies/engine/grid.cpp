#include <algorithm>
#include <saltus/continuous/bodies/engine/grid.hpp>

namespace saltus::physics {
namespace {

/// Up to this many spheres, looking at all of them costs less than keeping cells.
constexpr std::size_t few_spheres = 16;

/// Fewer cells would give more candidates; more cells, more crossings.
constexpr double cells_for_each_sphere = 1.8;

/// With fewer periodic cells a side, a neighbour's nearest image could be the wrong one.
constexpr std::int32_t fewest_periodic_cells = 4;

/// Cells are this much wider than their spheres, so that those that nearly touch are neighbours.
constexpr double margin = 1 + 1.25 * skin;

double quantile(std::vector<double>& values, double share) {
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

/// The range of the positions along an axis, without strays.
std::pair<double, double> range_of_most(std::span<const Vector> positions, std::size_t axis) {
  std::vector<double> values;
  values.reserve(positions.size());
  for (const Vector& position : positions) values.push_back(position[axis]);
  const double low = quantile(values, 0.1);
  const double high = quantile(values, 0.9);
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return {std::max(*lowest, low - (high - low) / 4), std::min(*highest, high + (high - low) / 4)};
}

/// The width of a cell: at least that of the median sphere, and of all not much larger.
double fitting_width(const Vector& size, std::vector<double>& radii, double most_cells) {
  const auto cells = [&](double width) {
    double product = 1;
    for (const double side : size.parts) product *= std::max(std::floor(side / width), 1.0);
    return product;
  };
  double width = 2 * margin * quantile(radii, 0.5);
  while (cells(width) > most_cells) width *= 1.02;
  const double widest = 1.5 * width;
  for (const double radius : radii) {
    if (2 * radius <= widest) width = std::max(width, 2 * margin * radius);
  }
  return width;
}

}  // namespace

Grid::Grid(const Space& space, std::span<const Vector> positions, std::vector<double> radii,
           std::size_t bodies) {
  if (!radii.empty() && (space.periodic || positions.size() > few_spheres)) {
    axes_ = space.dimension;
    const double largest = *std::max_element(radii.begin(), radii.end());
    Vector size = space.size;
    for (std::size_t axis = 0; axis < axes_ && !space.periodic; ++axis) {
      const auto [low, high] = range_of_most(positions, axis);
      origin_[axis] = low;
      size[axis] = high - low;
    }
    const auto population = static_cast<double>(positions.size());
    const double width = fitting_width(size, radii, cells_for_each_sphere * population + 1);
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const std::int32_t fewest = space.periodic ? fewest_periodic_cells : 1;
      counts_[axis] = std::max(static_cast<std::int32_t>(size[axis] / width), fewest);
      if (counts_[axis] > 1) widths_[axis] = size[axis] / counts_[axis];
      small_radius_ = std::min(small_radius_, widths_[axis] / 2 / (1 + skin));
    }
    has_small_ = !is_large(*std::min_element(radii.begin(), radii.end()));
    if (is_large(largest)) add_coarse_layer(space, largest, bodies);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool wraps = space.periodic && axis < axes_;
    faces_[axis].push_back(wraps ? 0 : -infinity);
    for (std::int32_t index = 1; index < counts_[axis]; ++index) {
      faces_[axis].push_back(origin_[axis] + index * widths_[axis]);
    }
    faces_[axis].push_back(wraps ? space.size[axis] : infinity);
  }
  fine_ = Cells(counts_, axes_, space.periodic, bodies);
}

void Grid::add_coarse_layer(const Space& space, double radius, std::size_t bodies) {
  has_large_ = true;
  largest_radius_ = radius;
  Cell counts{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double spanned = std::max(std::ceil(2 * margin * radius / widths_[axis]), 1.0);
    counts[axis] = std::max(static_cast<std::int32_t>(counts_[axis] / spanned), 1);
    for (std::int64_t index = 0; index < counts_[axis]; ++index) {
      coarse_index_[axis].push_back(
          static_cast<std::int32_t>(index * counts[axis] / counts_[axis]));
    }
    if (space.periodic && axis < axes_) {
      simple_reach_ = std::min(simple_reach_, space.size[axis] / 2 - 2 * widths_[axis]);
    }
  }
  coarse_ = Cells(counts, axes_, space.periodic, bodies);
}

Cell Grid::cell_of(const Vector& position) const {
  Cell cell{};
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    const double index = (position[axis] - origin_[axis]) / widths_[axis];
    if (index > 0) cell[axis] = static_cast<std::int32_t>(std::min(index, counts_[axis] - 1.0));
  }
  return cell;
}

Id* Grid::gather_both(const Cell& cell, double radius, Id* out) const {
  out = coarse_.gather_within(coarsen(cell), {1, 1, 1}, out);
  if (!is_large(radius)) return fine_.gather_around(cell, out);
  if (!has_small_) return out;
  Cell reach{};
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    const double cells = std::ceil(margin * (radius + small_radius_) / widths_[axis]);
    reach[axis] = static_cast<std::int32_t>(std::min<double>(cells, counts_[axis]));
  }
  return fine_.gather_within(cell, reach, out);
}

}  // namespace saltus::physics
