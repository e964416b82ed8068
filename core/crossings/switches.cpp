#include <fmt/core.h>

#include <numbers>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/sliced_boundary.hpp>
#include <saltus/core/crossings/surface.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {
namespace {

constexpr int deepest_stage = static_cast<int>(Stage::slides) - 1;

/// In pieces that are each smooth up to and beyond their edges.
Expr atan2_in_pieces(const Expr& y, const Expr& x) {
  constexpr double pi = std::numbers::pi;
  const Expr half_turn = select(x > 0, 0.0, select(y >= 0, pi, -pi));
  const Expr upright = select(y == 0, 0.0, sign(y) * (pi / 2) - atan(x / y));
  return select((x - y) * (x + y) > 0, atan(y / x) + half_turn, upright);
}

/// In `if h > 1 then sqrt(h - 1)`, round-off or a trial step may find h below 1 while its side
/// still says above. So where `side_of(gap)` knows the sign of a root's argument, that sign holds.
template <class SideOf>
Expr kept_to_its_side(const Expr& value, const SideOf& side_of) {
  if (!value.moves()) return value;
  const Expr sign = sign_between(value, 0.0);
  const bool is_mirrored = sign.op() == Op::negate;
  if (const std::optional<Expr> side = side_of((is_mirrored ? sign.operand(0) : sign).operand(0))) {
    const Expr known = is_mirrored ? -*side : *side;
    return known * max(known * value, 0.0);
  }
  const bool is_scaled = (value.op() == Op::multiply || value.op() == Op::divide) &&
                         !(value.operand(0).moves() && value.operand(1).moves());
  if (!is_scaled && value.op() != Op::select) return value;
  std::vector<Expr> operands;
  for (const Expr& operand : value.operands())
    operands.push_back(kept_to_its_side(operand, side_of));
  return with_operands(value, operands);
}

}  // namespace

Fingerprint Switches::key_of(const Expr& a, const Expr& b) {
  Fingerprint key = a.fingerprint();
  key.absorb(b.fingerprint());
  return key;
}

Expr sign_between(const Expr& left, const Expr& right) {
  if (right.is(0)) {
    if (left.op() == Op::subtract) return sign_between(left.operand(0), left.operand(1));
    return left.op() == Op::negate ? -sign_between(left.operand(0), right) : sign(left);
  }
  const bool swap =
      left.moves() == right.moves() ? right.fingerprint() < left.fingerprint() : right.moves();
  return swap ? -sign_between(right, left) : sign(left - right);
}

Expr expose_comparison(const Expr& node) {
  const std::span<const Expr> operands = node.operands();
  if (node.op() == Op::sign && operands[0].moves()) return sign_between(operands[0], 0.0);
  if (!node.moves()) return node;
  const auto truth = [](const Expr& value) {
    return value.moves() ? sign_between(value, 0.0) : value;
  };
  switch (node.op()) {
    case Op::less:
    case Op::less_equal:
    case Op::equal:
    case Op::not_equal:
      return with_operands(node, std::array{sign_between(operands[0], operands[1]), Expr(0.0)});
    case Op::logical_not: return !truth(operands[0]);
    case Op::logical_and: return truth(operands[0]) && truth(operands[1]);
    case Op::logical_or: return truth(operands[0]) || truth(operands[1]);
    case Op::select: return select(truth(operands[0]), operands[1], operands[2]);
    default: return node;
  }
}

Expr Switches::rewrite(const Expr& expr, const Context& context, Rule rule, Rewriters& kept) {
  const Fingerprint key = key_of(context.active, static_cast<double>(context.use));
  if (const auto known = kept.find(key); known != kept.end()) return (*known->second)(expr);

  const auto visits = std::make_shared<std::size_t>();
  const auto rewriter = std::make_shared<Rewriter>([=, this](const Expr& node) {
    ++*visits;
    return (this->*rule)(node, context);
  });
  const bool takes_shared = rule == &Switches::lower_node && !shared_.empty();
  if (takes_shared) {
    for_each_node({&expr, 1}, [&](const Expr& node) {
      if (const auto found = shared_.find(node.fingerprint()); found != shared_.end()) {
        rewriter->replace(node, found->second->side);
      }
    });
  }
  Expr result = (*rewriter)(expr);
  if (*visits > long_expression && !takes_shared) kept.emplace(key, rewriter);
  return result;
}

Expr Switches::expose(const Expr& expr, const Context& context) {
  return rewrite(expr, context, &Switches::expose_node, exposers_);
}

Expr Switches::expose_node(const Expr& node, const Context& context) {
  if (node.op() == Op::variable && compiler_.info(node.variable()).moves) {
    return Expr(Op::curve, node.variable());
  }
  return node.moves() && !compiler_.is_sliced() ? expose_step(node, context)
                                                : expose_comparison(node);
}

Expr Switches::expose_step(const Expr& node, const Context& context) {
  if (node.is_variable()) return node;
  const Expr& x = node.operand(0);
  switch (node.op()) {
    case Op::floor:
    case Op::ceil: {
      const Expr step = anchor(x, nullptr, context);
      const Expr above = sign_between(x, step);
      return node.op() == Op::floor ? step - (above < 0) : step + (above > 0);
    }
    case Op::round: {
      const Expr step = anchor(x + 0.5, nullptr, context);
      const Expr above = sign_between(x, step - 0.5);
      return step - select(step > 0, above < 0, above <= 0);
    }
    case Op::mod: {
      const Expr& divisor = node.operand(1);
      const Expr step = anchor(x / divisor, nullptr, context);
      const Expr above = sign_between(x, divisor * step) * expose_comparison(sign(divisor));
      return x - divisor * (step - (above < 0));
    }
    case Op::rank: {
      const Expr step = anchor(x, node.column(), context);
      return step - (sign_between(x, lookup(node.column(), step)) < 0);
    }
    case Op::lookup:
      throw ModelError(
          fmt::format("the index '{}' varies continuously; round it first", compiler_.text(x)));
    case Op::atan2: return expose(atan2_in_pieces(x, node.operand(1)), context);
    default: return expose_comparison(node);
  }
}

Expr Switches::lower(const Expr& exposed, const Context& context) {
  return rewrite(exposed, context, &Switches::lower_node, lowerers_);
}

Expr Switches::lower_node(const Expr& node, const Context& context) {
  if (node.op() == Op::sign && node.operand(0).moves()) return side(node.operand(0), context);
  if (!node.moves() || node.is_variable() || compiler_.is_sliced()) return node;
  const Expr& a = node.operands().front();
  const Expr& b = node.operands().back();
  const auto side_between = [&](const Expr& left, const Expr& right) {
    return lower(sign_between(left, right), context);
  };
  const auto steering_side = [&](const Expr& gap) -> std::optional<Expr> {
    if (context.use != Use::derivative) return std::nullopt;
    for (const Expr& active : {context.active, Expr(1.0)}) {
      const auto found = boundaries_.find(key_of(gap, active));
      if (found != boundaries_.end() && found->second->traits.early) return found->second->side;
    }
    return std::nullopt;
  };
  switch (node.op()) {
    case Op::abs: return side_between(a, 0.0) * a;
    // On the boundary the steady operand is taken, as round-off cannot have carried it across.
    case Op::min: return select(b.moves() ? side_between(a, b) <= 0 : side_between(a, b) < 0, a, b);
    case Op::max: return select(b.moves() ? side_between(a, b) >= 0 : side_between(a, b) > 0, a, b);
    case Op::hypot: return sqrt(square(a) + square(b));
    case Op::power: return b.moves() ? exp(b * log(a)) : pow(kept_to_its_side(a, steering_side), b);
    case Op::sqrt: return sqrt(kept_to_its_side(a, steering_side));
    default: return node;
  }
}

Expr Switches::side(const Expr& gap, const Context& context) {
  Boundary::Plan*& plan = boundaries_[key_of(gap, context.active)];
  if (plan == nullptr) {
    const Expr watched = select(context.active, gap, not_a_number);
    const bool sliced = compiler_.is_sliced();
    Binding binding =
        sliced ? compiler_.bind({watched, compiler_.rate_of(gap)}) : compiler_.bind({watched});
    const Variable variable = compiler_.add_variable("side");
    const Stage stage{depths_[variable.id] = depth_of(binding)};
    Boundary::Plan made{
        std::move(binding), variable, gap, {.stage = stage, .passive = true, .ticks = true}};
    plan = plans_[variable.id] = sliced ? &compiler_.add<SlicedBoundary>(std::move(made))
                                        : &compiler_.add<Surface>(std::move(made));
  }
  plan->traits.passive &= context.use == Use::observer;
  plan->traits.early |= context.use == Use::derivative;
  return plan->side;
}

std::uint8_t Switches::depth_of(const Binding& binding) const {
  int depth = static_cast<int>(Stage::crossings);
  for (const Variable variable : binding.variables) {
    if (const auto inner = depths_.find(variable.id); inner != depths_.end()) {
      depth = std::max(depth, inner->second + 1);
    }
  }
  return static_cast<std::uint8_t>(std::min(depth, deepest_stage));
}

Expr Switches::condition(const Expr& expr, const Context& context) {
  const Expr exposed = expose(expr, context);
  return lower(exposed.moves() ? sign_between(exposed, 0.0) != 0 : exposed, context);
}

Expr Switches::quantity(const Expr& expr, const Context& context) {
  const Expr exposed = expose(expr, context);
  return lower(blend ? blend(exposed) : exposed, context);
}

Boundary::Plan& Switches::share(const Expr& exposed_sign) {
  Boundary::Plan* plan = plan_of(lower(exposed_sign, {.use = Use::derivative}).variable());
  lowerers_.clear();
  return *(shared_[exposed_sign.fingerprint()] = plan);
}

Boundary::Plan* Switches::plan_of(Variable side) const {
  const auto found = plans_.find(side.id);
  return found == plans_.end() ? nullptr : found->second;
}

}  // namespace saltus
