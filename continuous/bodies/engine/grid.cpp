#include <algorithm>
#include <saltus/continuous/bodies/engine/grid.hpp>

namespace saltus::physics {
namespace {

/// Up to this many spheres, looking at all of them costs less than keeping cells.
constexpr std::size_t few_spheres = 16;

/// Fewer cells would give more candidates; more cells, more crossings.
constexpr double cells_for_each_sphere = 2.4;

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
  const double fitting_all = 2 * margin * *std::max_element(radii.begin(), radii.end());
  return fitting_all < 1.25 * width ? std::max(width, fitting_all) : width;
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
    const double smallest = *std::min_element(radii.begin(), radii.end());
    const double widest = *std::max_element(widths_.parts, widths_.parts + axes_);
    is_close_ = space.periodic && widest < 8 * smallest && !is_large(largest);
    if (is_large(largest)) add_coarse_layer(space, radii, bodies);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool wraps = space.periodic && axis < axes_;
    first_inner_[axis] = wraps ? 1 : 0;
    inner_counts_[axis] = wraps && has_large_ ? 0 : counts_[axis] - 2 * first_inner_[axis];
    faces_[axis].push_back(wraps ? 0 : -infinity);
    for (std::int32_t index = 1; index < counts_[axis]; ++index) {
      faces_[axis].push_back(origin_[axis] + index * widths_[axis]);
    }
    faces_[axis].push_back(wraps ? space.size[axis] : infinity);
  }
  fine_ = Cells(counts_, axes_, space.periodic, bodies);
}

void Grid::add_coarse_layer(const Space& space, std::span<const double> radii, std::size_t bodies) {
  has_large_ = true;
  double smallest_large = infinity;
  for (const double radius : radii) {
    largest_radius_ = std::max(largest_radius_, radius);
    if (is_large(radius)) smallest_large = std::min(smallest_large, radius);
    if (!is_large(radius)) largest_small_ = std::max(largest_small_, radius);
  }
  Cell counts{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t fine = counts_[axis];
    const double spanned = std::max(std::ceil(2 * margin * largest_radius_ / widths_[axis]), 1.0);
    const std::int32_t coarse = std::max(static_cast<std::int32_t>(counts_[axis] / spanned), 1);
    // Layers are counted from one turn back, so that none is negative.
    const auto layer_of = [&](std::int64_t index) {
      if (!space.periodic) index = std::clamp<std::int64_t>(index, 0, fine - 1);
      return static_cast<std::int32_t>((index + fine) * coarse / fine);
    };
    const auto stretch = [&](std::int64_t low, std::int64_t high) {
      return Stretch{layer_of(low) % coarse, std::min(layer_of(high) - layer_of(low) + 1, coarse)};
    };
    const std::int32_t near = cells_to_small(axis, smallest_large * (1 - skin));  // It may shrink.
    const std::int32_t far = cells_to_small(axis, largest_radius_);
    for (std::int64_t index = 0; index < fine; ++index) {
      outlooks_[axis].push_back(
          {layer_of(index) % coarse,
           stretch(index - far, index + far),
           {stretch(index - far, index - near), stretch(index + near, index + far)}});
    }
    counts[axis] = coarse;
    if (space.periodic && axis < axes_) {
      simple_reach_ = std::min(simple_reach_, space.size[axis] / 2 - 2 * widths_[axis]);
      // With fewer, a pair may go from one image to another and stay neighbours.
      looks_ahead_ &= fine >= 2 * far + 2;
    }
  }
  coarse_ = Cells(counts, axes_, space.periodic, bodies);
}

/// How many fine cells away a small sphere may be, and touch a large one of this radius.
std::int32_t Grid::cells_to_small(std::size_t axis, double radius) const {
  const double cells = std::ceil(margin * (radius + largest_small_) / widths_[axis]);
  return static_cast<std::int32_t>(std::min<double>(cells, counts_[axis]));
}

Cell Grid::cell_of(const Vector& position) const {
  Cell cell{};
  for (std::size_t axis = 0; axis < axes_; ++axis) {
    const double index = (position[axis] - origin_[axis]) / widths_[axis];
    if (index > 0) cell[axis] = static_cast<std::int32_t>(std::min(index, counts_[axis] - 1.0));
  }
  return cell;
}

Stretches Grid::large_around(const Cell& cell) const {
  return {outlooks_[0][cell[0]].around, outlooks_[1][cell[1]].around, outlooks_[2][cell[2]].around};
}

Id* Grid::gather_large_ahead(const Cell& cell, std::size_t axis, bool upward, Id* out) const {
  Stretches block = large_around(cell);
  block[axis] = outlooks_[axis][cell[axis]].ahead[upward ? 1 : 0];
  return coarse_.gather_block(block, out);
}

Id* Grid::gather_both(const Cell& cell, double radius, Id* out) const {
  if (!is_large(radius))
    return fine_.gather_around(cell, coarse_.gather_block(large_around(cell), out));
  out = coarse_.gather_within(coarsen(cell), {1, 1, 1}, out);
  if (largest_small_ == 0) return out;
  const Cell reach{cells_to_small(0, radius), cells_to_small(1, radius), cells_to_small(2, radius)};
  return fine_.gather_within(cell, reach, out);
}

}  // namespace saltus::physics
