#pragma once

#include <span>
#include <vector>

namespace saltus::page {

/// Rows to draw, in bounded memory. Each is a position, such as a time, and some values. Positions
/// never fall; a jump is two rows at one position.
class Sketch {
 public:
  explicit Sketch(std::size_t values = 1) : width_(1 + values) {}

  void add(std::span<const double> row);
  void add(std::initializer_list<double> row) { add(std::span(row)); }

  /// As `add`, but a level stretch keeps only its ends.
  void extend(std::span<const double> row);

  /// If there are more rows than that, cuts the positions into equal stretches and keeps the first
  /// and last row of each, and the rows with each value's lowest and highest.
  void thin(std::size_t most_rows);

  /// Up to there, thinning will keep only the ends and the extremes of the rows from `position` on.
  double end_of_stretch(double position) const;

  std::size_t width() const { return width_; }
  std::size_t size() const { return cells_.size() / width_; }
  std::span<const double> row(std::size_t index) const {
    return std::span(cells_).subspan(index * width_, width_);
  }
  std::vector<double> column(std::size_t index) const;

  /// Whether thinning took out whole swings, so that what is left is their envelope.
  bool is_envelope() const { return is_envelope_; }

 private:
  static constexpr std::size_t most_rows_held = 32'000;

  double at(std::size_t row, std::size_t column) const { return cells_[row * width_ + column]; }
  void keep_extremes(std::size_t first, std::size_t end, std::vector<double>& kept) const;
  std::vector<double> distances() const;

  std::size_t width_;
  std::vector<double> cells_;
  double stretch_ = 0;  ///< As the last thinning had it.
  bool is_envelope_ = false;
};

}  // namespace saltus::page
