#pragma once

#include <saltus/core/expression/rewrite.hpp>

namespace saltus {

/// What each state reads, as a graph for `partition`. The nodes of a long expression become
/// junctions, so that a sum that many states share costs each of them one edge.
class Dependencies {
 public:
  /// `states` gives each state's index by its variable's id.
  explicit Dependencies(const std::unordered_map<std::uint32_t, std::size_t>& states)
      : states_(states), reads_(states.size()) {}

  void add(std::size_t state, std::size_t read) { reads_[state].push_back(read); }
  void add(std::size_t state, const Expr& expr);

  /// The states' lists, and then the junctions'.
  const std::vector<std::vector<std::size_t>>& reads() const { return reads_; }

 private:
  /// False if the node is neither a variable nor a junction.
  bool link(std::size_t reader, const Expr& node);

  const std::unordered_map<std::uint32_t, std::size_t>& states_;
  std::vector<std::vector<std::size_t>> reads_;
  ExprMap<std::size_t> junctions_;
};

}  // namespace saltus
