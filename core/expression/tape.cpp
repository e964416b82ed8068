#include <algorithm>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/core/expression/tape.hpp>
#include <tuple>

namespace saltus {

Tape::Tape(std::span<const Expr> inputs, std::span<const Expr> outputs) {
  struct Place {
    std::uint32_t index = 0;
    std::uint32_t depth = 0;
    bool moving = false;
  };
  ExprMap<Place> places;
  for (const Expr& input : inputs) {
    places[input.fingerprint()] = {.index = register_count_++, .moving = input.moves()};
  }
  first_constant_ = register_count_;

  std::vector<std::pair<const Expr*, Place*>> pending;
  const auto place_node = [&](const Expr& node) {
    Place& place = places[node.fingerprint()];
    if (node.is_constant()) {
      place.index = register_count_++;
      constants_.push_back(node.value());
      return;
    }
    for (const Expr& operand : node.operands()) {
      const Place& below = places.at(operand.fingerprint());
      place.depth = std::max(place.depth, below.depth + 1);
      place.moving |= below.moving;
    }
    pending.emplace_back(&node, &place);
  };
  for (const Expr& output : outputs) {
    walk(output, [&](const Expr& node) { return places.contains(node.fingerprint()); }, place_node);
  }

  // Like operations side by side make the dispatch predictable and independent of each other.
  std::stable_sort(pending.begin(), pending.end(), [](const auto& a, const auto& b) {
    return std::tuple(a.second->moving, a.second->depth, a.first->op()) <
           std::tuple(b.second->moving, b.second->depth, b.first->op());
  });
  for (const auto& [node, place] : pending) {
    const std::span<const Expr> operands = node->operands();
    const auto operand = [&](std::size_t i) {
      return places.at(operands[std::min(i, operands.size() - 1)].fingerprint()).index;
    };
    place->index = register_count_++;
    code_.push_back(
        {node->op(), place->index, operand(0), operand(1), operand(2), node->column().get()});
    if (node->column()) columns_.push_back(node->column());
    if (!place->moving) ++first_moving_;
  }
  for (const Expr& output : outputs) outputs_.push_back(places.at(output.fingerprint()).index);
}

}  // namespace saltus
