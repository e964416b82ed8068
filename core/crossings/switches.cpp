#include <fmt/core.h>

#include <numbers>
#include <saltus/core/compiler.hpp>
#include <saltus/core/crossings/sliced_boundary.hpp>
#include <saltus/core/crossings/surface.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {
namespace {

/// How far toward the next step a staircase goes before it is anchored there. It is no round
/// number, so that it does not coincide with a model's own thresholds.
constexpr double reach = 0.7390851332151607;

constexpr int deepest_stage = static_cast<int>(Stage::slides) - 1;

Fingerprint key_of(const Expr& a, const Expr& b) {
  Fingerprint key = a.fingerprint();
  key.absorb(b.fingerprint());
  return key;
}

/// sign(left - right), with the two in an order that does not depend on how they were written.
Expr sign_between(const Expr& left, const Expr& right) {
  if (right.is(0)) {
    if (left.op() == Op::subtract) return sign_between(left.operand(0), left.operand(1));
    return left.op() == Op::negate ? -sign_between(left.operand(0), right) : sign(left);
  }
  const bool swap =
      left.moves() == right.moves() ? right.fingerprint() < left.fingerprint() : right.moves();
  return swap ? -sign_between(right, left) : sign(left - right);
}

/// Keeps a variable at the step nearest to a moving position. The position's staircase is then that
/// step, less one while the position is below it: an ordinary comparison.
class AnchorKeeper final : public Component {
 public:
  struct Plan {
    Binding binding;  ///< Whether the position is within reach of the step.
    Formula nearest;
    Variable place;
    Stage stage;
  };

  AnchorKeeper(Instance& instance, const Plan& plan)
      : Component({.stage = plan.stage, .passive = true}),
        inputs_(instance, *this, plan.binding),
        place_(instance.claim(plan.place)),
        plan_(plan),
        instance_(instance) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    bool passing = false;
    const auto nearest = [&](bool in_passing) {
      return plan_.nearest.evaluate([&](Variable variable) {
        Track& track = instance_.track(variable);
        passing |= track.passing_wave == kernel.wave();
        return in_passing && track.passing_wave == kernel.wave() ? track.passing
                                                                 : kernel.value(track);
      });
    };
    const double step = nearest(false);
    if (inputs_.evaluate(kernel)[inputs_.shape().tape().output(0)] == 0 && std::isfinite(step)) {
      kernel.hold(place_, step);
    }
    // A position that holds another staircase may be somewhere else for this instant alone.
    if (!passing) return;
    place_.passing = nearest(true);
    place_.passing_wave = kernel.wave();
  }

  Description describe() const override { return {"staircase", instance_.name(plan_.place)}; }

 private:
  Inputs inputs_;
  Track& place_;
  const Plan& plan_;
  const Instance& instance_;
};

/// For each knot, how far down and up its reach goes; and the points halfway between knots.
std::array<std::shared_ptr<const Column>, 3> ranges_of(const Column& knots) {
  std::vector<double> lower{-infinity}, upper, halfway;
  for (std::size_t i = 1; i < knots.values.size(); ++i) {
    const double left = knots.values[i - 1], right = knots.values[i];
    upper.push_back(left + reach * (right - left));
    lower.push_back(right - reach * (right - left));
    halfway.push_back(left + (right - left) / 2);
  }
  upper.push_back(infinity);
  return {std::make_shared<Column>(knots.name, lower), std::make_shared<Column>(knots.name, upper),
          std::make_shared<Column>(knots.name, halfway)};
}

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

Expr Switches::anchor(const Expr& position, const std::shared_ptr<const Column>& knots,
                      const Context& context) {
  Fingerprint key = key_of(position, context.active);
  if (knots) key.absorb(knots->fingerprint);
  const Context watching{context.active, std::min(context.use, Use::guard)};
  if (const auto known = anchors_.find(key); known != anchors_.end()) {
    lower(known->second.inside, watching);
    return known->second.place;
  }
  const Variable place = compiler_.add_variable(knots ? "row of " + knots->name : "step");
  const Expr smooth = lower(position, watching);
  Expr low = place - reach, high = place + reach, nearest = round(smooth);
  if (knots) {
    auto& ranges = knot_ranges_[knots->fingerprint];
    if (!ranges[0]) ranges = ranges_of(*knots);
    low = lookup(ranges[0], place);
    high = lookup(ranges[1], place);
    nearest = rank(ranges[2], smooth) + 1;
  }
  const Expr inside = sign_between(position, low) > 0 && sign_between(position, high) < 0;
  anchors_[key] = {place, inside};
  Binding binding = compiler_.bind({lower(inside, watching)});
  const std::uint8_t depth = depths_[place.id] = depth_of(binding);
  compiler_.add<AnchorKeeper>({std::move(binding), Formula(nearest), place, Stage{depth}});
  return place;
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
