#include <algorithm>
#include <saltus/frontend/language/blocks/coder.hpp>
#include <saltus/frontend/language/bodies/cast.hpp>

namespace saltus::language {
namespace {

/// In the order of `Coordinate`, and then the speed.
const std::vector<std::string_view> ball_members{"x",  "y",  "z",       "vx",
                                                 "vy", "vz", "present", "speed"};
constexpr std::size_t speed = 7;

bool is_world(const Term& term, const Context& context) {
  if (term.kind != Term::Kind::name || term.span != "world" ||
      context.place.find("world") != nullptr)
    return false;
  const Cast& cast = context.translator.part<Cast>();
  return cast.world_declaration != nullptr ||
         (!cast.declarations.empty() && !context.translator.names.declares("world"));
}

Expr noted(Expr member, Translator& translator) {
  for (const Expr& leaf : leaves_of({&member, 1}))
    translator.part<Cast>().variables.insert(leaf.variable().id);
  return member;
}

Variable world_member(const Term& term, Translator& translator) {
  World& world = world_of(translator);
  if (term.name == "kinetic") return world.kinetic();
  if (term.name == "hits") return world.hits();
  if (term.name == "pressure") return blame(term.span, [&] { return world.pressure(); });
  refuse(term.name, "the world has no '{}'; it has 'kinetic', 'hits' and 'pressure'", term.name);
}

/// One member of a ball that may be chosen only at run time.
class Member {
 public:
  Member(const Term& term, Symbol& symbol, const Context& context)
      : term_(term),
        symbol_(symbol),
        context_(context),
        which_(static_cast<std::size_t>(
            std::find(ball_members.begin(), ball_members.end(), term.name) -
            ball_members.begin())) {
    const Term& owner = term.operands[0];
    if (symbol.elements.empty())
      pick_from_symbol(symbol, evaluate_indices(owner.operands, context), owner, context);
    if (symbol.elements.empty())
      refuse(owner.span, "the loop that declares '{}' is empty", owner.name);
    const Span keyword = context.translator.part<Cast>().keyword_of(*symbol.elements[0]);
    if (keyword != "ball" && keyword != "balls")
      refuse(term.span, "'{}' is a {}, and has no members", owner.name, keyword);
    if (which_ == ball_members.size()) {
      refuse(term.name, "a ball has no '{}'; it has {}", term.name, list_choices(ball_members));
    }
    std::vector<Expr> indices = evaluate_indices(owner.operands, context);
    if (keyword == "ball") {
      choice_ = pick_from_symbol(symbol, indices, owner, context).number;
      slot_ = bodies_of(*symbol.elements[0], context.translator).first().slot;
      return;
    }
    if (indices.size() != symbol.rank + 1) {
      refuse(owner.span, "'{0}' is a group; name one of its balls, as in {0}[{1}1]", owner.name,
             symbol.rank > 0 ? "..., " : "");
    }
    choice_ = indices.back();
    group_ = bodies_of(group_element(owner, symbol, context), context.translator);
  }

  Expr value() const {
    Translator& translator = context_.translator;
    if (choice_.is_constant() && (!group_ || is_member(*group_, choice_.value())))
      return curve(body(choice_.value()));
    if (context_.in_block) {
      const auto read = [body = finder(), which = which_](Run& run, Frame& /*frame*/,
                                                          double* values) {
        const BallState ball = run[body(values[0])];
        const auto [x, y, z] = ball.velocity;
        const std::array all{ball.position[0],
                             ball.position[1],
                             ball.position[2],
                             x,
                             y,
                             z,
                             ball.present ? 1.0 : 0.0,
                             std::sqrt(x * x + y * y + z * z)};
        values[0] = all.at(which);
        return Flow::go_on;
      };
      if (!choice_.is_constant() || context_.assumption != nullptr)
        return context_.coder->call(read, {&choice_, 1}, context_.reached());
    }
    if (choice_.is_constant())
      return curve(blame(term_.span, [&] { return body(choice_.value()); }));
    Expr picked = not_a_number;
    const auto offer = [&](double choice) {
      translator.budget.spend(4, term_.span);
      picked = select(choice_ == choice, curve(body(choice)), picked);
    };
    for (std::size_t k = 1; group_ && k <= group_->size(); ++k) offer(static_cast<double>(k));
    for (std::size_t k = 0; !group_ && k < symbol_.elements.size(); ++k)
      offer(bodies_of(*symbol_.elements[k], translator).first().id);
    return picked;
  }

  std::function<void(const Expr&)> writer() const {
    if (which_ == speed)
      refuse(term_.span, "'{}' cannot be assigned; assign 'vx', 'vy' or 'vz'", term_.span);
    const auto write = [body = finder(), which = static_cast<Coordinate>(which_)](
                           Run& run, Frame& /*frame*/, double* values) {
      set(run, body(values[0]), which, values[1]);
      return Flow::go_on;
    };
    return [write, coder = context_.coder, choice = context_.coder->snapshot(choice_)](
               const Expr& value) { coder->call(write, std::array{choice, value}); };
  }

 private:
  /// From the choice to the ball, in a form that outlives the translation.
  std::function<Body(double)> finder() const {
    return [group = group_, slot = slot_, name = symbol_.name](double choice) {
      return group ? member_of(*group, name, choice)
                   : Body{slot, static_cast<std::uint32_t>(choice)};
    };
  }
  Body body(double choice) const { return finder()(choice); }

  Expr curve(Body ball) const {
    World& world = world_of(context_.translator);
    return noted(blame(term_.span,
                       [&] {
                         return which_ == speed
                                    ? world.speed(ball)
                                    : Expr(world.coordinate(ball, static_cast<Coordinate>(which_)));
                       }),
                 context_.translator);
  }

  const Term& term_;
  Symbol& symbol_;
  const Context& context_;
  std::size_t which_;
  Expr choice_;  ///< Its number in the group; with no group, its id.
  std::optional<Bodies> group_;
  std::uint32_t slot_ = 0;
};

}  // namespace

bool is_member(const Bodies& group, double index) {
  return index >= 1 && index <= static_cast<double>(group.size()) && index == std::floor(index);
}

Body member_of(const Bodies& group, Span name, double index) {
  if (is_member(group, index)) return group[static_cast<std::size_t>(index) - 1];
  throw ModelError(
      fmt::format("'{}' has no ball {}; it has {}, numbered from 1", name, index, group.size()));
}

Element& group_element(const Term& term, Symbol& symbol, const Context& context) {
  syntax::Reference outer = term;
  outer.operands.resize(symbol.rank);
  Element* element = symbol.find(constant_index(outer, context));
  if (element == nullptr) refuse(term.span, "there is no such group as in '{}'", term.span);
  return *element;
}

Symbol* body_symbol(const Term& term, const Context& context) {
  if (term.kind != Term::Kind::name || context.place.find(term.name) != nullptr) return nullptr;
  Symbol* symbol = context.translator.names.find(term.name);
  return symbol != nullptr && symbol->kind == Symbol::Kind::body ? symbol : nullptr;
}

std::optional<Value> body_member(const Term& term, const Context& context) {
  if (is_world(term.operands[0], context))
    return Value{noted(world_member(term, context.translator), context.translator)};
  Symbol* symbol = body_symbol(term.operands[0], context);
  return symbol != nullptr ? std::optional(Value{Member(term, *symbol, context).value()})
                           : std::nullopt;
}

std::function<void(const Expr&)> body_writer(const Term& term, const Context& context) {
  if (is_world(term.operands[0], context)) refuse(term.span, "'{}' cannot be assigned", term.span);
  Symbol* symbol = body_symbol(term.operands[0], context);
  return symbol != nullptr ? Member(term, *symbol, context).writer() : nullptr;
}

}  // namespace saltus::language
