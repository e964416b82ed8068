#include <algorithm>
#include <array>
#include <list>
#include <numbers>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>
#include <utility>

// The functions on the path of the recursion stay out of line and hold few locals, so that the
// deepest expression allowed fits on the stack, also under sanitizers.

namespace saltus::language {
namespace {

using Kind = Term::Kind;
using syntax::Operator;

bool is_bare_name(const Term& term) { return term.kind == Kind::name && term.operands.empty(); }

bool is_value_name(Span name, const Context& context) {
  return context.place.find(name) != nullptr || context.translator.names.declares(name) ||
         name == "pi";
}

[[gnu::noinline]] void combine(Expr& total, Operator operation, const Expr& next) {
  using Rule = Expr (*)(Expr, Expr);
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it must be a `Rule`.
  constexpr Rule power = [](Expr base, Expr exponent) { return pow(base, exponent); };
  // clang-format off
  static constexpr std::array<Rule, 13> rules = {
      operator+, operator-, operator*, operator/, power, operator<, operator<=, operator>,
      operator>=, operator==, operator!=, operator&&, operator||};
  // clang-format on
  total = rules[static_cast<std::size_t>(operation)](total, next);
}

/// A context that narrows, one condition at a time.
class Narrowing {
 public:
  explicit Narrowing(Context context) : context_(std::move(context)) {}

  const Context& context() const { return context_; }

  void assume(const Expr& condition) {
    const Expr reached = context_.reached();
    assumptions_.push_back(
        {condition, reached.is(1) ? condition : reached && condition, context_.assumption});
    context_.assumption = &assumptions_.back();
  }

  /// Replaces the last condition by its opposite.
  void assume_otherwise() {
    context_.assumption = assumptions_.back().outer;
    assume(!assumptions_.back().condition);
  }

 private:
  Context context_;
  std::list<Assumption> assumptions_;
};

void check_all_names(std::span<const Term> terms, const Context& context) {
  for (const Term& term : terms) check_names(term, context);
}

/// `and` and `or`. What constants have made needless is left out, so it may index past an end.
[[gnu::noinline]] Value evaluate_logic(const Term& term, const Context& context) {
  const Operator operation = term.operands[1].joined_by;
  const bool is_and = operation == Operator::both;
  Narrowing narrowing(context);
  std::optional<Expr> total;
  for (std::span<const Term> rest = term.operands; !rest.empty(); rest = rest.subspan(1)) {
    const Expr next = evaluate_number(rest[0], narrowing.context());
    if (next.is_constant() && (is_and ? next.is(0) : std::abs(next.value()) > 0)) {
      check_all_names(rest.subspan(1), context);
      return {is_and ? 0.0 : 1.0};
    }
    if (total) {
      combine(*total, operation, next);
    } else {
      total = next;
    }
    if (rest.size() > 1) narrowing.assume(is_and ? next : !next);
  }
  return {total.value_or(0.0)};
}

[[gnu::noinline]] Value evaluate_equality(const Term& term, const Context& context) {
  const bool arm_first =
      is_bare_name(term.operands[0]) && !is_value_name(term.operands[0].name, context);
  const Term& first = term.operands[arm_first ? 1 : 0];
  const Term& second = term.operands[arm_first ? 0 : 1];
  const Value known = evaluate(first, context);
  Value result{as_number(known, first.span)};
  combine(result.number, term.operands[1].joined_by,
          as_number(evaluate_for_mode(second, context, known.mode), second.span));
  return result;
}

[[gnu::noinline]] Value evaluate_arithmetic(const Term& term, const Context& context) {
  Expr total = evaluate_number(term.operands[0], context);
  for (std::size_t k = 1; k < term.operands.size(); ++k) {
    combine(total, term.operands[k].joined_by, evaluate_number(term.operands[k], context));
  }
  return {std::move(total)};
}

[[gnu::noinline]] Value evaluate_conditional(const Term& term, const Context& context,
                                             const syntax::Mode* mode) {
  Narrowing narrowing(context);
  std::vector<std::pair<Expr, Value>> choices;
  std::span<const Term> rest = term.operands;
  for (; rest.size() > 1; rest = rest.subspan(2)) {
    Expr condition = evaluate_number(rest[0], narrowing.context());
    if (condition.is(0)) {
      check_names(rest[1], context);
    } else if (condition.is_constant() && !std::isnan(condition.value())) {
      check_all_names(rest.subspan(2), context);
      rest = rest.subspan(1);
      break;
    } else {
      narrowing.assume(condition);
      choices.emplace_back(std::move(condition),
                           evaluate_for_mode(rest[1], narrowing.context(), mode));
      narrowing.assume_otherwise();
    }
  }
  Value result = evaluate_for_mode(rest[0], narrowing.context(), mode);
  for (; !choices.empty(); choices.pop_back()) {
    result = either(choices.back().first, choices.back().second, result, term.span);
  }
  return result;
}

[[gnu::noinline]] Value evaluate_name(const Term& term, const Context& context) {
  const std::vector<Expr> indices = evaluate_indices(term.operands, context);
  if (const Local* local = context.place.find(term.name)) {
    return pick_from_vector(local->value, indices, term, context);
  }
  if (Symbol* symbol = context.translator.names.find(term.name)) {
    if (symbol->is_facility()) {
      refuse(term.span, "'{0}' is {1}, not a number; name a member, such as {0}.{2}", term.span,
             symbol->description(), symbol->kind == Symbol::Kind::store ? "size" : "queue");
    }
    if (symbol->kind == Symbol::Kind::body) {
      refuse(term.span, "'{0}' is a body, not a number; name a member, such as {0}.{1}", term.span,
             term.name == "world" ? "kinetic" : "x");
    }
    return pick_from_symbol(*symbol, indices, term, context);
  }
  if (term.name != "pi") refuse_unknown_name(term, context);
  return pick_from_vector({std::numbers::pi}, indices, term, context);
}

[[gnu::noinline]] Value evaluate_vector(const Term& term, const Context& context) {
  std::vector<Value> items;
  items.reserve(term.operands.size());
  for (const Term& operand : term.operands) items.push_back(evaluate(operand, context));
  return vector_of(std::move(items), term.span);
}

[[gnu::noinline]] Value evaluate_comprehension(const Term& term, const Context& context) {
  std::vector<Value> items;
  Context inner = context;
  const Steps steps = evaluate_steps(std::span(term.operands).subspan(1), context);
  unroll(steps, context.translator, true, [&](double value) {
    inner.place = context.place.with(term.name, {value});
    items.push_back(evaluate(term.operands[0], inner));
    return true;
  });
  if (items.empty()) check_names(term, context);
  return vector_of(std::move(items), term.span);
}

[[gnu::noinline]] Value evaluate_index(const Term& term, const Context& context) {
  const Value whole = evaluate(term.operands[0], context);
  return pick_from_vector(whole, evaluate_indices(std::span(term.operands).subspan(1), context),
                          term, context);
}

[[gnu::noinline]] Value evaluate_member(const Term& term, const Context& context) {
  if (std::optional<Value> value = evaluate_facility_member(term, context))
    return std::move(*value);
  if (std::optional<Value> value = body_member(term, context)) return std::move(*value);
  check_names(term.operands[0], context);
  refuse(term.name, "'{}' has no member '{}'", term.operands[0].span, term.name);
}

[[gnu::noinline]] Value evaluate_prefixed(const Term& term, const Context& context) {
  const Expr operand = evaluate_number(term.operands[0], context);
  return {term.kind == Kind::negative ? -operand : !operand};
}

[[gnu::noinline]] Value evaluate_literal(const Term& term) {
  if (term.kind == Kind::text)
    refuse(term.span, "text can only name a file or a column, in 'table' and 'matrix'");
  return {term.kind == Kind::clock ? Expr(clock_time) : Expr(term.number)};
}

}  // namespace

Value evaluate(const Term& term, const Context& context) {
  const Budget::Step step(context.translator.budget, term.span);
  switch (term.kind) {
    case Kind::number:
    case Kind::text:
    case Kind::clock: return evaluate_literal(term);
    case Kind::name: return evaluate_name(term, context);
    case Kind::vector: return evaluate_vector(term, context);
    case Kind::comprehension: return evaluate_comprehension(term, context);
    case Kind::index: return evaluate_index(term, context);
    case Kind::member: return evaluate_member(term, context);
    case Kind::call: return evaluate_call(term, context);
    case Kind::negative:
    case Kind::opposite: return evaluate_prefixed(term, context);
    case Kind::conditional: return evaluate_conditional(term, context, nullptr);
    case Kind::chain: break;
  }
  switch (term.operands[1].joined_by) {
    case Operator::both:
    case Operator::either: return evaluate_logic(term, context);
    case Operator::equal:
    case Operator::not_equal: return evaluate_equality(term, context);
    default: return evaluate_arithmetic(term, context);
  }
}

[[gnu::noinline]] Expr evaluate_number(const Term& term, const Context& context) {
  return as_number(evaluate(term, context), term.span);
}

Value evaluate_for_mode(const Term& term, const Context& context, const syntax::Mode* mode) {
  if (mode != nullptr && term.kind == Kind::conditional)
    return evaluate_conditional(term, context, mode);
  if (mode == nullptr || !is_bare_name(term)) return evaluate(term, context);
  struct ArmNumbers : std::unordered_map<const syntax::Mode*, std::unordered_map<Span, double>> {};
  auto& numbers = context.translator.part<ArmNumbers>()[mode];
  if (numbers.empty()) {
    for (const syntax::Arm& arm : mode->arms) numbers.try_emplace(arm.name, numbers.size());
  }
  if (numbers.contains(term.name)) return {numbers.at(term.name), {}, mode};
  if (is_value_name(term.name, context)) return evaluate(term, context);
  std::vector<std::string_view> arms(mode->arms.size());
  std::ranges::transform(mode->arms, arms.begin(), &syntax::Arm::name);
  refuse(term.span, "mode '{}' has no arm '{}'; it can be {}", mode->target.name, term.name,
         list_choices(arms));
}

double evaluate_constant(const Term& term, const Context& context, std::string_view what) {
  return context.translator.parameters.fix(evaluate_number(term, context), term.span, what);
}

void check_names(const Term& term, const Context& context) {
  const Budget::Step step(context.translator.budget, term.span);
  std::span<const Term> operands = term.operands;
  if (term.kind == Kind::name && !is_value_name(term.name, context) &&
      find_tally(term, context.translator) == nullptr &&
      context.translator.names.mode_with_arm(term.name).empty()) {
    refuse_unknown_name(term, context);
  } else if (term.kind == Kind::call) {
    check_function(term, context);
    if (term.name == "count") return;
  } else if (term.kind == Kind::member && operands[0].span == "world") {
    return;
  } else if (term.kind == Kind::comprehension) {
    const auto inner = std::make_unique<Context>(context);
    inner->place = context.place.with(term.name, {});
    check_names(operands[0], *inner);
    operands = operands.subspan(1);
  }
  check_all_names(operands, context);
}

void refuse_unknown_name(const Term& term, const Context& context) {
  const Names& names = context.translator.names;
  const Span name = term.name;
  if (names.declares_function(name))
    refuse(name, "'{0}' is a function; call it, as in {0}(t)", name);
  if (names.declares_label(name))
    refuse(name, "'{0}' is a label; for its firings, write count({0})", name);
  if (find_tally(term, context.translator) != nullptr)
    refuse(name, "'{0}' is a tally; write count({0}), or in a report mean({0})", name);
  if (const Span mode = names.mode_with_arm(name); !mode.empty()) {
    refuse(name, "'{0}' is an arm of the mode '{1}'; to test for it, write {1} == {0}", name, mode);
  }
  std::vector<std::string_view> known = names.value_names();
  for (const Local* local = context.place.locals.get(); local != nullptr;
       local = local->outer.get()) {
    known.push_back(local->name);
  }
  known.emplace_back("pi");
  std::string hint = did_you_mean(name, known);
  if (name == "time") hint = "; the clock is 't'";
  if (name == "e") hint = "; for a power of Euler's number, write exp(x)";
  if (hint.empty()) hint = "; declare it with 'state', 'param' or 'let'";
  refuse(name, "unknown name '{}'{}", name, hint);
}

}  // namespace saltus::language
