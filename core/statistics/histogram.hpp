#pragma once

#include <vector>

namespace saltus {

/// Equal bins that find their own range. Their width is the least power of two at which the data
/// fit, and their edges are multiples of it, so the order of adding and merging does not move them.
class Histogram {
 public:
  /// Holds the values from `low` up to, but not including, `high`.
  struct Bin {
    double low, high, weight;
    bool operator==(const Bin&) const = default;
  };

  Histogram() = default;

  /// From 4 to a million; by default 64. Spread data fill at least half as many.
  explicit Histogram(int most_bins);

  void add(double value, double weight = 1);
  void merge(const Histogram& other);

  /// From the lowest bin that holds anything to the highest.
  std::vector<Bin> bins() const;

  /// The weight of infinite values and of NaN, which no bin holds.
  double unplaced() const { return unplaced_; }

 private:
  void cover(double low, double high, double least_width);

  std::vector<double> weights_;
  double first_ = 0;  // the first bin's low edge, in widths
  double width_ = 0x1p-1022;
  double unplaced_ = 0;
  int most_bins_ = 64;
};

}  // namespace saltus
