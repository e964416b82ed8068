#include <saltus/core/variables/past.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

using Binary = Expr (*)(const Expr&, const Expr&);

[[gnu::noinline]] const Term& only_argument(const Term& call) {
  return *require_arguments(call, {"x"})[0];
}

template <Expr (*Apply)(const Expr&)>
Value of_one(const Term& call, const Context& context) {
  return {Apply(evaluate_number(only_argument(call), context))};
}

std::pair<Expr, Expr> two_numbers(const Term& call, const Context& context,
                                  const std::vector<std::string_view>& names) {
  const std::vector<const Term*> arguments = require_arguments(call, names);
  return {evaluate_number(*arguments[0], context), evaluate_number(*arguments[1], context)};
}

Value call_atan2(const Term& call, const Context& context) {
  const auto [y, x] = two_numbers(call, context, {"y", "x"});
  return {atan2(y, x)};
}

Value call_mod(const Term& call, const Context& context) {
  const auto [a, divisor] = two_numbers(call, context, {"a", "divisor"});
  return {mod(a, divisor)};
}

Value call_hypot(const Term& call, const Context& context) {
  const auto [a, b] = two_numbers(call, context, {"a", "b"});
  return {hypot(a, b)};
}

Value call_delay(const Term& call, const Context& context) {
  // History is kept of curves, so nothing of a block's or a report's own can be in the arguments.
  const auto [curve, lag] =
      two_numbers(call, {context.translator, context.place, "'delay'"}, {"x", "lag"});
  for (const Expr& leaf : leaves_of(std::array{curve, lag})) {
    if (is_placeholder(leaf.variable()))
      refuse(call.span, "'delay' cannot read a block's own values");
  }
  if (lag.is_constant() && !(lag.value() >= 0)) {
    refuse(call.span, "the lag is {}; it must be 0 or more", lag.value());
  }
  return {blame(call.span,
                [&, &x = curve, &by = lag] { return delay(context.translator.model, x, by); })};
}

Value call_length(const Term& call, const Context& context) {
  const Term& argument = only_argument(call);
  const Value value = evaluate(argument, context);
  if (!value.vector) refuse(argument.span, "'length' takes a vector, but this is a number");
  return {static_cast<double>(value.vector->items.size())};
}

Expr pairwise(Binary combine, std::span<const Expr> terms) {
  if (terms.size() == 1) return terms[0];
  const std::size_t half = terms.size() / 2;
  return combine(pairwise(combine, terms.first(half)), pairwise(combine, terms.subspan(half)));
}

/// In a block, a range that only the run knows becomes a loop.
[[gnu::noinline]] std::optional<Expr> reduce_in_loop(const Term& term, const Context& context,
                                                     Binary combine, double neutral) {
  if (!context.in_block || term.kind != Term::Kind::comprehension) return std::nullopt;
  const Steps steps = evaluate_steps(std::span(term.operands).subspan(1), context);
  if (context.translator.parameters.value_of(steps.count)) return std::nullopt;
  Coder& coder = *context.coder;
  const Variable total = coder.new_local();
  coder.assign(total, neutral);
  const Coder::Jump skip = coder.jump_unless(context.reached());
  compile_loop(term.name, steps, context, [&](const Context& inner) {
    coder.assign(total, combine(total, evaluate_number(term.operands[0], inner)));
  });
  coder.land(skip);
  return total;
}

Value reduce(const Term& call, const Context& context, Binary combine, double neutral) {
  std::vector<Expr> terms;
  for (const Term& argument : call.operands) {
    if (!argument.label.empty())
      refuse(argument.label, "the arguments of '{}' have no names", call.name);
    if (std::optional<Expr> total = reduce_in_loop(argument, context, combine, neutral)) {
      terms.push_back(*std::move(total));
      continue;
    }
    const std::vector<Expr> entries = entries_of(evaluate(argument, context));
    context.translator.budget.spend(entries.size(), call.span);
    terms.insert(terms.end(), entries.begin(), entries.end());
  }
  if (terms.empty() && neutral != 0)
    refuse(call.span, "'{}' has no values to choose from", call.name);
  return {terms.empty() ? Expr(neutral) : pairwise(combine, terms)};
}

Value call_sum(const Term& call, const Context& context) {
  return reduce(call, context, [](const Expr& a, const Expr& b) { return a + b; }, 0);
}
Value call_min(const Term& call, const Context& context) {
  return reduce(call, context, min, infinity);
}
Value call_max(const Term& call, const Context& context) {
  return reduce(call, context, max, -infinity);
}

constexpr Builtin functions[] = {
    {"sin", of_one<sin>},     {"cos", of_one<cos>},    {"tan", of_one<tan>},
    {"asin", of_one<asin>},   {"acos", of_one<acos>},  {"atan", of_one<atan>},
    {"sinh", of_one<sinh>},   {"cosh", of_one<cosh>},  {"tanh", of_one<tanh>},
    {"exp", of_one<exp>},     {"log", of_one<log>},    {"log10", of_one<log10>},
    {"sqrt", of_one<sqrt>},   {"abs", of_one<abs>},    {"sign", of_one<sign>},
    {"floor", of_one<floor>}, {"ceil", of_one<ceil>},  {"round", of_one<round>},
    {"atan2", call_atan2},    {"mod", call_mod},       {"hypot", call_hypot},
    {"delay", call_delay},    {"length", call_length}, {"sum", call_sum},
    {"min", call_min},        {"max", call_max},
};

}  // namespace

std::span<const Builtin> math_functions() { return functions; }

}  // namespace saltus::language
