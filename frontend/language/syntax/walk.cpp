#include <saltus/frontend/language/syntax/walk.hpp>

namespace saltus::language::syntax {
namespace {

class Walker {
 public:
  explicit Walker(const Visitor& visitor) : visitor_(visitor) {}

  void into(const Declaration& node) const {
    visitor_.declaration(node);
    std::visit([this](const auto& form) { into(form); }, node.form);
  }

  void into(const Statement& node) const {
    visitor_.statement(node);
    std::visit([this](const auto& form) { into(form); }, node.form);
  }

  void into(const Term& node) const {
    visitor_.term(node);
    for (const Term& operand : node.operands) into(operand);
  }

  template <class Node>
  void into(const std::vector<Node>& nodes) const {
    for (const Node& node : nodes) into(node);
  }

 private:
  template <class Node>
  void into(const std::optional<Node>& node) const {
    if (node) into(*node);
  }

  template <class... Nodes>
  void each(const Nodes&... nodes) const {
    (into(nodes), ...);
  }

  void into(const Definition& node) const { each(node.target, node.value); }
  void into(const States& node) const { each(node.definitions); }
  void into(const Derivative& node) const { each(node.target, node.value); }

  void into(const Assignment& node) const { each(node.targets, node.values); }
  void into(const If& node) const {
    for (std::size_t k = 0; k < node.branches.size(); ++k) {
      if (k < node.conditions.size()) into(node.conditions[k]);
      into(node.branches[k]);
    }
  }
  void into(const While& node) const { each(node.condition, node.body); }
  void into(const For& node) const { each(node.range.bounds, node.body); }
  void into(const Stop& /*node*/) const {}
  void into(const Start& node) const { each(node.arguments); }
  void into(const Wait& node) const { each(node.value, node.timeout); }
  void into(const Seize& node) const {
    each(node.resource, node.arguments, node.body, node.otherwise);
  }
  void into(const Release& node) const { each(node.resource, node.arguments); }
  void into(const Put& node) const { each(node.store, node.values); }
  void into(const Take& node) const { each(node.store); }
  void into(const Tally& node) const { each(node.observations); }
  void into(const Note& node) const { each(node.columns); }

  void into(const Params& node) const { each(node.definitions); }
  void into(const Function& node) const { each(node.body); }
  void into(const Lets& node) const { each(node.values, node.functions); }
  void into(const Arm& node) const { each(node.body); }
  void into(const Mode& node) const { each(node.target, node.arms); }
  void into(const Repeat& node) const { each(node.range.bounds, node.body); }
  void into(const Check& node) const { each(node.condition); }
  void into(const Defaults& node) const { each(node.settings); }
  void into(const Event& node) const { each(node.trigger, node.from, node.body, node.settle); }
  void into(const Process& node) const { each(node.body); }
  void into(const Facility& node) const { each(node.target, node.arguments); }
  void into(const Species& node) const { each(node.coefficient, node.state); }
  void into(const Reaction& node) const {
    each(node.consumed, node.produced, node.rate, node.body);
  }
  void into(const Body& node) const { each(node.target, node.arguments); }
  void into(const Output& node) const { each(node.name, node.value); }
  void into(const Record& node) const { each(node.columns, node.every); }
  void into(const Plot& node) const { each(node.curves, node.against); }
  void into(const Animate& node) const { each(node.points); }
  void into(const Report& node) const { each(node.outputs); }

  const Visitor& visitor_;
};

}  // namespace

void walk(const Declaration& declaration, const Visitor& visitor) {
  Walker(visitor).into(declaration);
}
void walk(const Declarations& declarations, const Visitor& visitor) {
  Walker(visitor).into(declarations);
}
void walk(const Block& block, const Visitor& visitor) { Walker(visitor).into(block); }
void walk(const Term& term, const Visitor& visitor) { Walker(visitor).into(term); }

}  // namespace saltus::language::syntax
