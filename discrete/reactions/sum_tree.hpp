#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace saltus::reactions {

/// Weights under a tree of sums, eight to a node. Each sum is made afresh from its parts, so that
/// no round-off builds up, and the same weights always give the same bits.
class SumTree {
 public:
  static constexpr std::size_t fan = 8;

  /// With fewer than two weights it is empty, and of no use.
  explicit SumTree(std::size_t count) {
    while (count > 1) {
      count = (count + fan - 1) / fan;
      levels_.emplace_back(count);
    }
  }

  /// Takes effect at `total`. Neighbours that are set in a row share one climb to the root.
  void set(std::size_t index, double weight) {
    if (index / fan != open_leaf_) climb();
    open_leaf_ = index / fan;
    levels_[0][open_leaf_].weights[index % fan] = weight;
  }

  double total() {
    climb();
    return total_;
  }

  /// Sets the first `count` weights to `weight(index)`.
  template <class Weight>
  void fill(std::size_t count, const Weight& weight) {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      for (std::size_t index = 0; index < count; ++index) {
        levels_[level][index / fan].weights[index % fan] =
            level == 0 ? weight(index) : levels_[level - 1][index].add_up();
      }
      count = levels_[level].size();
    }
    open_leaf_ = none;
    total_ = levels_.back()[0].add_up();
  }

  /// The index at which the running sum passes `target`. Round-off may give a later one, whose
  /// weight is 0. `closing_in` hears first which `fan` weights it is among, and may fetch ahead.
  template <class Hint>
  std::size_t find(double target, const Hint& closing_in) const {
    std::size_t index = 0;
    for (std::size_t level = levels_.size(); level-- > 0;) {
      index = std::min(index, levels_[level].size() - 1);
      const Node& node = levels_[level][index];
      __builtin_prefetch(&node.starts);
      __builtin_prefetch(&node.weights);
      if (level == 0) closing_in(index * fan);
      std::size_t part = 0;
#pragma GCC unroll 8
      for (std::size_t i = 1; i < fan; ++i) part += target >= node.starts[i] ? 1 : 0;
      target -= node.starts[part];
      index = index * fan + part;
    }
    return index;
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct alignas(64) Node {
    std::array<double, fan> weights{};
    std::array<double, fan> starts{};  ///< The sum of the weights before each.

    double add_up() {
      double sum = weights[0];
#pragma GCC unroll 8
      for (std::size_t i = 1; i < fan; ++i) {
        starts[i] = sum;
        sum += weights[i];
      }
      return sum;
    }
  };

  void climb() {
    if (open_leaf_ == none) return;
    std::size_t index = std::exchange(open_leaf_, none);
    double sum = levels_[0][index].add_up();
    for (auto level = levels_.begin() + 1; level != levels_.end(); ++level, index /= fan) {
      Node& node = (*level)[index / fan];
      node.weights[index % fan] = sum;
      sum = node.add_up();
    }
    total_ = sum;
  }

  std::vector<std::vector<Node>> levels_;  ///< From the leaves to the root.
  std::size_t open_leaf_ = none;           ///< Its sums are out of date.
  double total_ = 0;
};

}  // namespace saltus::reactions
