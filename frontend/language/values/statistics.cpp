#include <saltus/core/observers/statistic.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

/// All the statistics of one curve share an observer.
struct Observers {
  ExprMap<Statistic> of_curve, with_quantiles;
};

Value reading(const Context& context, std::function<double(const Run&)> read) {
  context.readings->push_back(std::move(read));
  return {placeholder(context.readings->size() - 1)};
}

void require_report(const Term& call, const Context& context) {
  if (context.readings != nullptr) return;
  refuse(call.name, "'{}' covers the whole run, so it stands only in a report, not in {}",
         call.name, context.role);
}

Statistic observer_of(const Term& argument, Detail detail, const Context& context) {
  const Expr curve =
      evaluate_number(argument, {context.translator, context.place, "another statistic"});
  Observers& observers = context.translator.part<Observers>();
  return (detail.quantiles ? observers.with_quantiles : observers.of_curve)
      .try_emplace(curve.fingerprint(), context.translator.model, curve, detail)
      .first->second;
}

/// By observation, so the integral is their sum.
CurveSummary summary_of(const Observed& observed) {
  const Tally& tally = observed.tally();
  return {.integral = tally.sum(),
          .mean = tally.mean(),
          .stdev = tally.stdev(),
          .lowest = tally.lowest(),
          .highest = tally.highest(),
          .time_of_lowest = observed.time_of_lowest(),
          .time_of_highest = observed.time_of_highest()};
}

template <double CurveSummary::* Member>
Value summarise(const Term& call, const Context& context) {
  const Term& argument = *require_arguments(call, {"x"})[0];
  require_report(call, context);
  if (const Observations* tally = find_tally(argument, context.translator)) {
    return reading(context, [x = *tally](const Run& run) { return summary_of(run[x]).*Member; });
  }
  return reading(
      context, [x = observer_of(argument, {}, context)](const Run& run) { return run[x].*Member; });
}

Value call_quantile(const Term& call, const Context& context) {
  const std::vector<const Term*> given = require_arguments(call, {"x", "p"});
  require_report(call, context);
  const double p = evaluate_constant(*given[1], context, "the share of a quantile");
  if (!(p >= 0 && p <= 1)) refuse(given[1]->span, "'p' is {}; it must be from 0 to 1", p);
  if (const Observations* tally = find_tally(*given[0], context.translator)) {
    return reading(context, [x = *tally, p](const Run& run) { return run[x].quantile(p); });
  }
  const Statistic x = observer_of(*given[0], {.quantiles = true}, context);
  return reading(context, [x, p](const Run& run) { return x.quantile(run, p); });
}

Value call_count(const Term& call, const Context& context) {
  const Term& argument = *require_arguments(call, {"label"})[0];
  if (argument.kind != Term::Kind::name || !argument.operands.empty()) {
    refuse(argument.span, "'count' takes an event's label or a tally");
  }
  const Observations* tally = find_tally(argument, context.translator);
  if (tally != nullptr && !context.translator.names.declares_label(argument.name)) {
    if (context.readings == nullptr) return {tally->count};
    return reading(context, [x = *tally](const Run& run) {
      return static_cast<double>(run[x].tally().count());
    });
  }
  const Label label = context.translator.names.label(argument.name);
  if (context.readings == nullptr) return {label.count};
  return reading(context, [label](const Run& run) {
    return static_cast<double>(run.count_since_warmup(label));
  });
}

constexpr Builtin functions[] = {
    {"count", call_count},
    {"quantile", call_quantile},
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
