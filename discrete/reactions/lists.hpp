#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace saltus::reactions {

/// Numbered lists that lie end to end in memory.
template <class Item>
class Lists {
 public:
  using Entries = std::vector<std::pair<std::uint32_t, Item>>;

  Lists() = default;

  /// Deals each item to the list of its number, in order.
  Lists(std::size_t count, const Entries& entries) : starts_(count + 2), items_(entries.size()) {
    for (const auto& entry : entries) ++starts_[entry.first + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [list, item] : entries) items_[starts_[list + 1]++] = item;
  }

  std::span<const Item> operator[](std::size_t list) const {
    return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Item> items_;
};

}  // namespace saltus::reactions
