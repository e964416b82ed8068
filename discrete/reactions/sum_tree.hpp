#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

namespace saltus::reactions {

/// Weights under a binary tree of sums. Each sum is made afresh from its two parts, so that no
/// round-off builds up, and the same weights always give the same bits.
class SumTree {
 public:
  explicit SumTree(std::size_t count) : leaves_(std::bit_ceil(count)), nodes_(2 * leaves_) {}

  double total() const { return nodes_[1]; }

  void set(std::size_t index, double weight) {
    std::size_t node = leaves_ + index;
    nodes_[node] = weight;
    for (; node > 1; node /= 2) nodes_[node / 2] = weight += nodes_[node ^ 1];
  }

  /// Sets the first `count` weights to `weight(index)`.
  template <class Weight>
  void fill(std::size_t count, const Weight& weight) {
    for (std::size_t index = 0; index < count; ++index) nodes_[leaves_ + index] = weight(index);
    for (std::size_t node = leaves_; --node > 0;) {
      nodes_[node] = nodes_[2 * node] + nodes_[2 * node + 1];
    }
  }

  /// The index at which the running sum passes `target`. Round-off may give a later one, whose
  /// weight is 0.
  std::size_t find(double target) const {
    std::size_t node = 1;
    while (node < leaves_) {
      const double left = nodes_[2 * node];
      const bool beyond = target >= left;
      target -= left * static_cast<double>(beyond);
      node = 2 * node + static_cast<std::size_t>(beyond);
    }
    return node - leaves_;
  }

 private:
  std::size_t leaves_;
  std::vector<double> nodes_;  ///< The parts of node `n` are `2 n` and `2 n + 1`.
};

}  // namespace saltus::reactions
