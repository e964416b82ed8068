#include <saltus/core/observers/statistic.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

/// All the statistics of one curve share an observer.
struct Observers {
  ExprMap<Statistic> of_curve;
};

Value reading(const Context& context, std::function<double(const Run&)> read) {
  context.readings->push_back(std::move(read));
  return {placeholder(context.readings->size() - 1)};
}

Expr observed_curve(const Term& call, const Term& argument, const Context& context) {
  if (context.readings == nullptr) {
    refuse(call.name, "'{}' covers the whole run, so it stands only in a report, not in {}",
           call.name, context.role);
  }
  return evaluate_number(argument, {context.translator, context.place, "another statistic"});
}

template <double CurveSummary::* Member>
Value summarise(const Term& call, const Context& context) {
  const Expr curve = observed_curve(call, *require_arguments(call, {"x"})[0], context);
  auto& observers = context.translator.part<Observers>().of_curve;
  const Statistic statistic =
      observers.try_emplace(curve.fingerprint(), context.translator.model, curve).first->second;
  return reading(context, [statistic](const Run& run) { return run[statistic].*Member; });
}

Value call_count(const Term& call, const Context& context) {
  const Term& argument = *require_arguments(call, {"label"})[0];
  if (argument.kind != Term::Kind::name || !argument.operands.empty()) {
    refuse(argument.span, "'count' takes an event's label");
  }
  const Label label = context.translator.names.label(argument.name);
  if (context.readings == nullptr) return {label.count};
  return reading(context, [label](const Run& run) {
    return static_cast<double>(run.count_since_warmup(label));
  });
}

constexpr Builtin functions[] = {
    {"count", call_count},
    {"mean", summarise<&CurveSummary::mean>},
    {"stdev", summarise<&CurveSummary::stdev>},
    {"integral", summarise<&CurveSummary::integral>},
    {"lowest", summarise<&CurveSummary::lowest>},
    {"highest", summarise<&CurveSummary::highest>},
    {"time_of_lowest", summarise<&CurveSummary::time_of_lowest>},
    {"time_of_highest", summarise<&CurveSummary::time_of_highest>},
};

}  // namespace

std::span<const Builtin> statistic_functions() { return functions; }

}  // namespace saltus::language
