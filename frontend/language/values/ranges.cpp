#include <bit>
#include <saltus/frontend/language/syntax/walk.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

[[gnu::noinline]] bool reads_locals(const syntax::Range& range, const Place& place) {
  bool found = false;
  const syntax::Visitor visitor{
      .term = [&](const Term& term) { found |= place.find(term.name) != nullptr; }};
  for (const Term& bound : range.bounds) syntax::walk(bound, visitor);
  return found;
}

}  // namespace

Steps evaluate_steps(std::span<const Term> bounds, const Context& context) {
  const Expr from = evaluate_number(bounds[0], context);
  const Expr to = evaluate_number(bounds[1], context);
  const Expr step = bounds.size() > 2 ? evaluate_number(bounds[2], context) : 1.0;
  if (step.is(0)) refuse(bounds[2].span, "a loop's step cannot be 0");
  constexpr double round_off = 1e-9;  // So that 0..0.3 by 0.1 reaches its end.
  const Expr count = floor((to - from) / step + round_off) + 1;
  return {from, step, select(step == 0, not_a_number, count),
          join(bounds[0].span, bounds.back().span)};
}

void unroll(const Steps& steps, Translator& translator, bool counted,
            const std::function<bool(double)>& round) {
  const auto fix = [&](const Expr& expr) {
    return translator.parameters.fix(expr, steps.span, "this range");
  };
  const double count = std::max(fix(steps.count), 0.0);
  const double from = fix(steps.from);
  const double step = fix(steps.step);
  translator.budget.spend_rounds(counted ? count : 0, steps.span);
  for (std::size_t k = 0; static_cast<double>(k) < count; ++k) {
    if (!round(from + static_cast<double>(k) * step)) return;
  }
}

bool for_each_copy(const syntax::Range& range, const Place& place, Translator& translator,
                   bool counted, const std::function<bool(const Place&)>& copy) {
  const Budget::Step nested(translator.budget, range.variable);
  const Steps steps = evaluate_steps(range.bounds, {translator, place, "a loop's range"});
  // Each copy of this loop has as many rounds, so too many are refused before any is made.
  const double copies = (reads_locals(range, place) ? 1 : place.copies) *
                        translator.parameters.value_of(steps.count).value_or(0);
  if (copies > limits::rounds) translator.budget.spend_rounds(copies, steps.span);
  bool whole = true;
  unroll(steps, translator, counted, [&](double value) {
    translator.budget.spend(1, range.variable);
    Place inner = place.with(range.variable, {value});
    inner.copy = mix_key(place.copy, std::bit_cast<std::uint64_t>(value));
    inner.copies = copies;
    return whole = copy(inner);
  });
  return whole;
}

}  // namespace saltus::language
