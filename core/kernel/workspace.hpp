#pragma once

#include <saltus/core/expression/interval.hpp>
#include <saltus/core/expression/series.hpp>
#include <tuple>
#include <vector>

namespace saltus {

/// Scratch arrays that all components of a run share, which keeps them in the cache.
/// An array lasts until the next request for its type.
class Workspace {
 public:
  template <class Item>
  Item* take(std::size_t count) {
    auto& [items, size] = std::get<Array<Item>>(arrays_);
    if (size < count) [[unlikely]] {
      items.resize(size = count);
    }
    return items.data();
  }

 private:
  template <class Item>
  struct Array {
    std::vector<Item> items;
    std::size_t size = 0;
  };

  std::tuple<Array<double>, Array<Row<double>>, Array<Interval>, Array<Row<Interval>>,
             Array<std::size_t>>
      arrays_;
};

}  // namespace saltus
