#include <algorithm>
#include <cmath>
#include <saltus/frontend/report/recording/sketch.hpp>

namespace saltus::page {

void Sketch::add(std::span<const double> row) {
  for (const double cell : row) cells_.push_back(cell);
  if (cells_.size() > most_rows_held * width_) thin(most_rows_held / 2);
}

void Sketch::extend(std::span<const double> row) {
  const auto is_level_with = [&](std::size_t rows_back) {
    if (cells_.size() < rows_back * width_) return false;
    return std::equal(row.begin() + 1, row.end(), &cells_[cells_.size() - rows_back * width_ + 1]);
  };
  if (!is_level_with(1)) return add(row);
  double& last_position = cells_[cells_.size() - width_];
  if (is_level_with(2)) {
    last_position = row[0];
  } else if (last_position != row[0]) {
    add(row);
  }
}

void Sketch::thin(std::size_t most_rows) {
  const std::size_t rows = size();
  if (rows <= most_rows) return;
  const std::size_t stretches = std::max<std::size_t>(most_rows / (2 * width_), 1);
  // A power of two, so that each stretch of a later thinning is made of whole ones of this.
  const double even_share = (at(rows - 1, 0) - at(0, 0)) / static_cast<double>(stretches);
  stretch_ = even_share > 0 ? std::exp2(std::floor(std::log2(even_share)) + 1) : 1;

  std::vector<double> kept;
  for (std::size_t first = 0, end = 1; first < rows; first = end++) {
    const double limit = end_of_stretch(at(first, 0));
    while (end < rows && !(at(end, 0) >= limit)) ++end;
    keep_extremes(first, end, kept);
  }
  const std::vector<double> before = distances();
  cells_.swap(kept);
  const std::vector<double> after = distances();
  for (std::size_t i = 0; i < before.size(); ++i) is_envelope_ |= after[i] < 0.8 * before[i];
}

double Sketch::end_of_stretch(double position) const {
  if (stretch_ == 0) return position;
  return at(0, 0) + stretch_ * (std::floor((position - at(0, 0)) / stretch_) + 1);
}

void Sketch::keep_extremes(std::size_t first, std::size_t end, std::vector<double>& kept) const {
  std::vector<std::size_t> chosen{first, end - 1};
  for (std::size_t column = 1; column < width_; ++column) {
    std::size_t lowest = first;
    std::size_t highest = first;
    for (std::size_t index = first; index < end; ++index) {
      const double value = at(index, column);
      if (value < at(lowest, column) || std::isnan(at(lowest, column))) lowest = index;
      if (value > at(highest, column) || std::isnan(at(highest, column))) highest = index;
    }
    chosen.insert(chosen.end(), {lowest, highest});
  }
  std::sort(chosen.begin(), chosen.end());
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  for (const std::size_t index : chosen) {
    for (const double cell : row(index)) kept.push_back(cell);
  }
}

/// How far each value travels, up and down.
std::vector<double> Sketch::distances() const {
  std::vector<double> sums(width_ - 1);
  for (std::size_t column = 1; column < width_; ++column) {
    for (std::size_t cell = width_ + column; cell < cells_.size(); cell += width_) {
      const double step = std::abs(cells_[cell] - cells_[cell - width_]);
      if (std::isfinite(step)) sums[column - 1] += step;
    }
  }
  return sums;
}

std::vector<double> Sketch::column(std::size_t index) const {
  std::vector<double> values(size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = at(i, index);
  return values;
}

}  // namespace saltus::page
