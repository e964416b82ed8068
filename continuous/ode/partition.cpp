#include <algorithm>
#include <saltus/continuous/ode/partition.hpp>

namespace saltus {
namespace {

using Lists = std::vector<std::vector<std::size_t>>;

constexpr std::size_t longest_chain = 6;
constexpr std::size_t none = ~std::size_t{0};

/// Tarjan's strongly connected components, without recursion. Each follows all that it reads.
Lists strong_components(const Lists& reads) {
  std::vector<std::size_t> order(reads.size(), none), lowest(reads.size()), open;
  std::vector<bool> closed(reads.size());
  std::vector<std::pair<std::size_t, std::size_t>> path;
  Lists components;
  std::size_t count = 0;
  const auto enter = [&](std::size_t node) {
    order[node] = lowest[node] = count++;
    open.push_back(node);
    path.emplace_back(node, 0);
  };
  for (std::size_t root = 0; root < reads.size(); ++root) {
    if (order[root] == none) enter(root);
    while (!path.empty()) {
      const auto [node, edge] = path.back();
      if (edge < reads[node].size()) {
        const std::size_t next = reads[node][edge];
        if (order[next] == none) {
          enter(next);
          continue;
        }
        if (!closed[next]) lowest[node] = std::min(lowest[node], lowest[next]);
        ++path.back().second;
        continue;
      }
      path.pop_back();
      if (lowest[node] != order[node]) continue;
      std::vector<std::size_t>& component = components.emplace_back();
      while (!closed[node]) {
        closed[component.emplace_back(open.back())] = true;
        open.pop_back();
      }
    }
  }
  return components;
}

}  // namespace

Lists partition(const Lists& reads, std::size_t junctions) {
  const auto is_junction = [&](std::size_t node) { return node >= reads.size() - junctions; };
  std::vector<std::size_t> depth(reads.size());
  for (const std::vector<std::size_t>& component : strong_components(reads)) {
    std::size_t upstream = 0;
    for (const std::size_t state : component) {
      for (const std::size_t read : reads[state]) upstream = std::max(upstream, depth[read]);
    }
    if (!std::all_of(component.begin(), component.end(), is_junction)) ++upstream;
    for (const std::size_t state : component) depth[state] = upstream;
  }
  // A state that no other reads may be an observer's, and restarting it must disturb nothing.
  std::vector<bool> is_read(reads.size());
  for (std::size_t state = 0; state < reads.size(); ++state) {
    for (const std::size_t read : reads[state]) is_read[read] = is_read[read] || read != state;
  }
  Lists merged = reads;
  for (std::size_t state = 0; state < reads.size(); ++state) {
    for (const std::size_t read : reads[state]) {
      if (depth[read] > longest_chain && is_read[state]) merged[read].push_back(state);
    }
  }
  Lists blocks = strong_components(merged);
  for (std::vector<std::size_t>& block : blocks) {
    std::erase_if(block, is_junction);
    std::sort(block.begin(), block.end());
  }
  std::erase(blocks, std::vector<std::size_t>());
  return blocks;
}

}  // namespace saltus
