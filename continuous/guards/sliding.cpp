#include <fmt/core.h>

#include <saltus/continuous/guards/sliding.hpp>
#include <saltus/core/crossings/surface.hpp>
#include <saltus/core/crossings/switches.hpp>

namespace saltus {
namespace {

struct Slide {
  Expr sign;
  Variable sliding;
  Expr weight;  ///< The share of the upper side, at which the gap does not move.
};

Expr on_side(const Expr& expr, const Expr& sign, double side) {
  return Rewriter().replace(sign, side)(expr);
}

class Slides {
 public:
  ExprMap<Slide> by_sign;

  std::vector<const Slide*> within(const Expr& expr) const {
    std::vector<const Slide*> found;
    for (const Expr& sign : SignFinder()(expr)) {
      if (const auto slide = by_sign.find(sign.fingerprint()); slide != by_sign.end()) {
        found.push_back(&slide->second);
      }
    }
    return found;
  }

  /// Blending is linear, so it goes down through sums, and each term pays for its own slides only.
  Expr blend(const Expr& root) const {
    ExprMap<bool> slides;
    const auto has_slide = [&](const Expr& node) { return slides.at(node.fingerprint()); };
    for_each_node({&root, 1}, [&](const Expr& node) {
      const std::span<const Expr> operands = node.operands();
      slides[node.fingerprint()] = by_sign.contains(node.fingerprint()) ||
                                   std::any_of(operands.begin(), operands.end(), has_slide);
    });
    const auto is_linear = [&](const Expr& node) {
      switch (node.op()) {
        case Op::negate:
        case Op::add:
        case Op::subtract: return true;
        case Op::multiply: return !has_slide(node.operand(0)) || !has_slide(node.operand(1));
        case Op::divide: return !has_slide(node.operand(1));
        case Op::select: return !has_slide(node.operand(0));
        default: return false;
      }
    };
    Rewriter rewriter;
    ExprMap<bool> seen;
    const auto stops_here = [&](const Expr& node) {
      if (!seen.emplace(node.fingerprint(), true).second) return true;
      if (has_slide(node) && is_linear(node)) return false;
      rewriter.replace(node, has_slide(node) ? blend_term(node) : node);
      return true;
    };
    walk(root, stops_here, [](const Expr&) {});
    return rewriter(root);
  }

 private:
  /// The code grows as a power of the slides that one term may be in at once.
  Expr blend_term(const Expr& term) const {
    const std::vector<const Slide*> slides = within(term);
    const std::size_t at_once = slides.size() <= 3 ? slides.size() : (slides.size() <= 10 ? 2 : 1);
    Expr blended = mix(term, slides, at_once);
    if (at_once == slides.size()) return blended;
    std::vector<Expr> flags;
    flags.reserve(slides.size());
    for (const Slide* slide : slides) flags.emplace_back(slide->sliding);
    return select(sum(flags) > static_cast<double>(at_once), not_a_number, blended);
  }

  static Expr mix(const Expr& term, std::span<const Slide* const> slides, std::size_t at_once) {
    Expr result = term;
    for (std::size_t i = 0; i < slides.size() && at_once > 0; ++i) {
      const Slide& slide = *slides[i];
      const Expr upper = mix(on_side(term, slide.sign, 1), slides.first(i), at_once - 1);
      const Expr lower = mix(on_side(term, slide.sign, -1), slides.first(i), at_once - 1);
      result = select(slide.sliding, lower + slide.weight * (upper - lower), result);
    }
    return result;
  }
};

/// Ends a slide once one side's flow points away. The surface itself starts it.
class Slider final : public Component {
 public:
  struct Plan {
    Binding binding;  ///< Whether it slides, lets go upward or downward, or meets a coupled slide.
    Variable side;
  };

  Slider(Instance& instance, const Plan& plan)
      : Component({.stage = Stage::slides}),
        inputs_(instance, *this, plan.binding),
        side_(instance.claim(plan.side)) {}

  void predict(Kernel& kernel, Change /*change*/) override {
    const double* registers = inputs_.evaluate(kernel);
    const auto holds = [&](std::size_t i) {
      return registers[inputs_.shape().tape().output(i)] > 0;
    };
    if (!holds(0)) return;
    if (holds(3)) {
      kernel.fail(Failure::invalid,
                  fmt::format("at t = {} the state would slide along '{}' and a coupled surface at "
                              "once, which has no single meaning. Use a mode to say what happens",
                              kernel.now(), describe().name));
    }
    if (holds(1) || holds(2))
      static_cast<Surface*>(side_.writer)->let_go(kernel, holds(1) ? 1 : -1);
  }

  Description describe() const override { return {"slide", side_.writer->describe().name}; }

  Description explain(Kernel& /*kernel*/) override {
    return {"switch", describe().name, "the state slides along it where both sides point at it"};
  }

 private:
  Inputs inputs_;
  Track& side_;
};

}  // namespace

std::vector<Expr> SignFinder::operator()(const Expr& exposed) {
  std::vector<Expr> signs;
  ExprMap<bool> has_sign;
  const auto is_known = [&](const Expr& node) {
    return free_of_signs_.contains(node.fingerprint()) || has_sign.contains(node.fingerprint());
  };
  walk(exposed, is_known, [&](const Expr& node) {
    bool found = node.op() == Op::sign && node.operand(0).moves();
    if (found) signs.push_back(node);
    for (const Expr& operand : node.operands()) {
      const auto below = has_sign.find(operand.fingerprint());
      found |= below != has_sign.end() && below->second;
    }
    has_sign[node.fingerprint()] = found;
  });
  if (has_sign.size() > Switches::long_expression) {
    std::erase_if(has_sign, [](const auto& entry) { return entry.second; });
    free_of_signs_.merge(has_sign);
  }
  return signs;
}

bool moves_with(const Expr& gap, Variable state) {
  bool found = false;
  ExprMap<bool> seen;
  walk(
      gap,
      [&](const Expr& node) {
        return !node.moves() || !seen.emplace(node.fingerprint(), true).second;
      },
      [&](const Expr& node) { found |= node.is_variable() && node.variable().id == state.id; });
  return found;
}

void allow_sliding(Compiler& compiler, std::span<const Expr> signs) {
  Switches& switches = compiler.switches();
  const auto slides = std::make_shared<Slides>();
  std::vector<std::pair<Slide*, Variable>> sides;
  for (const Expr& sign : signs) {
    const auto [place, is_new] = slides->by_sign.try_emplace(sign.fingerprint());
    if (!is_new) continue;
    Boundary::Plan& surface = switches.share(sign);
    surface.is_relay = true;
    surface.sliding = compiler.add_variable("sliding");
    place->second = {sign, *surface.sliding};
    sides.emplace_back(&place->second, surface.side);
  }
  for (const auto& [slide, side] : sides) {
    const Switches::Context context{slide->sliding, Switches::Use::guard};
    const Expr speed = switches.expose(compiler.rate_of(slide->sign.operand(0)), context);
    const Expr upper = on_side(speed, slide->sign, 1);
    const Expr lower = on_side(speed, slide->sign, -1);
    // Where both sides' flows lie along the surface, any share will do: this makes it a half.
    constexpr double next_to_nothing = 1e-300;
    slide->weight = (lower + next_to_nothing) / (lower - upper + 2 * next_to_nothing);
    Expr coupled;
    for (const Slide* other : slides->within(speed)) {
      if (other != slide) coupled = coupled + other->sliding;
    }
    compiler.add<Slider>({compiler.bind({slide->sliding, switches.condition(upper > 0, context),
                                         switches.condition(lower < 0, context), coupled}),
                          side});
  }
  switches.blend = [slides](const Expr& exposed) { return slides->blend(exposed); };
  compiler.program().observable = [slides,
                                   &symbols = compiler.program().symbols](const Expr& expr) {
    const Expr exposed = Rewriter(expose_comparison)(mark_curves(expr, symbols));
    return slides->within(exposed).empty() ? expr : slides->blend(exposed);
  };
}

}  // namespace saltus
