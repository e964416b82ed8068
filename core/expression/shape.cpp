#include <algorithm>
#include <saltus/core/expression/pulses.hpp>
#include <saltus/core/expression/shape.hpp>

namespace saltus {
namespace {

enum Choice : char { no, yes, undecided };

/// 0 and 1 stay in the shape, where they simplify it; not-a-number marks a branch as idle.
bool is_lifted(const Expr& node) {
  if (node.is_variable()) return true;
  return node.is_constant() && !node.is(0) && !node.is(1) && !std::isnan(node.value());
}

/// Degrees settle within a round a state, unless some state feeds back into itself.
bool integrates_exactly(const Series& series, std::size_t states, std::size_t moving) {
  if (states == 0 || states > max_degree) return false;
  std::vector<std::size_t> degrees(series.row_count());
  std::fill_n(degrees.begin(), moving, 1);
  for (std::size_t round = 0; round <= Series::unbounded; ++round) {
    series.spread_degrees(degrees.data());
    for (std::size_t i = 0; i < states; ++i) {
      degrees[i] = series.degree(i, degrees.data()) + 1;
      if (degrees[i] > max_degree) return false;
    }
  }
  return true;
}

}  // namespace

Shape::Shape(std::vector<Expr> slots, std::vector<Expr> outputs, std::size_t state_count)
    : state_count_(state_count),
      moving_count_(static_cast<std::size_t>(std::count_if(
          slots.begin(), slots.end(), [](const Expr& slot) { return slot.moves(); }))),
      tape_(slots, outputs),
      slots_(std::move(slots)),
      outputs_(std::move(outputs)) {
  ExprMap<bool> known;
  for_each_node(outputs_, [&](const Expr& node) {
    if (node.op() != Op::select || !node.moves()) return;
    const Expr& condition = node.operand(0);
    if (known.emplace(condition.fingerprint(), true).second) branches_.push_back(condition);
  });
  conditions_ = Tape(slots_, branches_);
}

const Variant& Shape::find(double* registers, std::unique_ptr<Variant>& spare) const {
  conditions_.run(registers);
  const auto choice = [&](std::size_t branch) {
    const double condition = registers[conditions_.output(branch)];
    if (std::isnan(condition)) return undecided;
    return condition != 0 ? yes : no;
  };
  const auto fits = [&](const Variant& variant) {
    std::size_t branch = 0;
    while (branch < branches_.size() && variant.choices[branch] == choice(branch)) ++branch;
    return branch == branches_.size();
  };
  for (const auto& slot : variants_) {
    const Variant* variant = slot.load(std::memory_order_acquire);
    if (variant == nullptr) break;
    if (fits(*variant)) return *variant;
  }
  if (spare && fits(*spare)) return *spare;

  std::string choices;
  for (std::size_t branch = 0; branch < branches_.size(); ++branch)
    choices.push_back(choice(branch));
  std::unique_ptr<Variant> variant = specialise(std::move(choices));
  const std::lock_guard lock(building_);
  if (built_.size() == most_shared_variants) return *(spare = std::move(variant));
  variants_[built_.size()].store(variant.get(), std::memory_order_release);
  return *built_.emplace_back(std::move(variant));
}

std::unique_ptr<Variant> Shape::specialise(std::string choices) const {
  ExprMap<double> decided;
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    decided[branches_[i].fingerprint()] =
        choices[i] == undecided ? not_a_number : static_cast<double>(choices[i]);
  }
  // Only the selects are decided: the same condition may also serve as a number.
  ExprMap<Expr> taken;
  for_each_node(outputs_, [&](const Expr& node) {
    std::vector<Expr> operands;
    for (const Expr& operand : node.operands()) operands.push_back(taken.at(operand.fingerprint()));
    if (node.op() == Op::select && node.moves()) {
      operands[0] = decided.at(node.operand(0).fingerprint());
    }
    taken.emplace(node.fingerprint(), with_operands(node, operands));
  });

  auto variant = std::make_unique<Variant>();
  variant->choices = std::move(choices);
  for (const Expr& output : outputs_) variant->outputs.push_back(taken.at(output.fingerprint()));
  variant->tape = Tape(slots_, variant->outputs);
  variant->series = Series(slots_, variant->outputs);
  if (state_count_ > 0) {
    variant->pulses = Tape(slots_, pulses_in(variant->outputs, state_count_));
    variant->integrates_exactly = integrates_exactly(variant->series, state_count_, moving_count_);
  }
  variant->register_count =
      std::max(variant->series.tape().register_count(), variant->pulses.register_count());
  return variant;
}

Binding ShapeLibrary::bind(std::span<const Expr> outputs, std::span<const Variable> states) {
  // The key describes the nodes by their order of first use, and the leaves by their kind alone.
  Fingerprint key;
  ExprMap<std::uint64_t> numbers;
  std::vector<Expr> leaves;
  const auto number = [&](const Expr& node) {
    numbers.emplace(node.fingerprint(), numbers.size());
    key.absorb(static_cast<std::uint64_t>(node.op()));
    if (is_lifted(node)) return leaves.push_back(node);
    if (node.is_constant()) key.absorb(node.fingerprint());
    if (node.column()) key.absorb(node.column()->fingerprint);
    for (const Expr& operand : node.operands()) key.absorb(numbers.at(operand.fingerprint()));
  };
  key.absorb(states.size());
  for (const Variable state : states) number(Expr(Op::curve, state));
  for (const Expr& output : outputs) {
    walk(output, [&](const Expr& node) { return numbers.contains(node.fingerprint()); }, number);
    key.absorb(~numbers.at(output.fingerprint()));
  }
  std::stable_sort(leaves.begin(), leaves.end(),
                   [](const Expr& a, const Expr& b) { return a.op() > b.op(); });

  std::shared_ptr<const Shape>& shape = shapes_[key];
  if (!shape) {
    Rewriter lift;
    std::vector<Expr> slots;
    for (const Expr& leaf : leaves) {
      const Variable slot{static_cast<std::uint32_t>(slots.size())};
      lift.replace(leaf, slots.emplace_back(leaf.moves() ? Op::curve : Op::variable, slot));
    }
    std::vector<Expr> lifted;
    for (const Expr& output : outputs) lifted.push_back(lift(output));
    shape = std::make_shared<Shape>(std::move(slots), std::move(lifted), states.size());
  }
  Binding binding{.shape = shape};
  for (const Expr& leaf : leaves) {
    if (leaf.is_constant()) {
      binding.constants.push_back(leaf.value());
    } else {
      binding.variables.push_back(leaf.variable());
    }
  }
  return binding;
}

}  // namespace saltus
