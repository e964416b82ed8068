#include <fmt/core.h>

#include <saltus/core/experiments/facts.hpp>
#include <saltus/core/experiments/plan.hpp>
#include <saltus/core/sweeps/design.hpp>

namespace saltus::sweeps {
namespace {

/// Fewer may well show too small a spread by chance, and stop at once.
constexpr std::uint64_t fewest_for_precision = 20;

Variable variable_named(const Model& model, const std::string& name) {
  using Kind = VariableInfo::Kind;
  const std::vector<VariableInfo>& known = model.symbols().variables;
  for (std::uint32_t id = 0; id < known.size(); ++id) {
    const bool is_settable = known[id].kind == Kind::parameter || known[id].kind == Kind::state;
    if (is_settable && known[id].name == name) return {id};
  }
  throw ModelError(fmt::format("cannot vary '{}': the model has no such parameter", name));
}

void check(const Precision& precision, const std::vector<Report>& reports) {
  if (!(precision.half_width > 0 && precision.half_width < infinity)) {
    throw ModelError(
        fmt::format("a precision is {}; it must be finite and above 0", precision.half_width));
  }
  if (precision.report.empty() || std::ranges::count(reports, precision.report, &Report::name) > 0)
    return;
  throw ModelError(fmt::format("cannot seek a precision for '{}': the model has no such report",
                               precision.report));
}

std::string listed(const std::vector<double>& numbers) {
  std::string text;
  for (const double number : numbers) text += fmt::format("{}{}", text.empty() ? "" : ",", number);
  return text;
}

}  // namespace

Design::Design(const Model& swept, const Experiment& given, const Sweep& asked)
    : model(swept),
      sweep(asked),
      experiment(given),
      cells(count_cells(sweep.axes)),
      fewest_replications(given.replications) {
  if (experiment.reports.empty()) throw ModelError("a sweep needs a report to take from each run");
  experiment.columns.clear();
  experiment.intervals.reset();
  experiment.gap.reset();
  experiment.keeps_tables = false;
  for (const Precision& precision : sweep.precisions) check(precision, experiment.reports);
  if (!sweep.precisions.empty()) {
    if (sweep.most_replications < std::max<std::uint64_t>(given.replications, 2)) {
      throw ModelError(
          fmt::format("the most replications, {}, must be 2 or more, and no fewer "
                      "than the {} to start with",
                      sweep.most_replications, given.replications));
    }
    experiment.replications = sweep.most_replications;
    fewest_replications = std::max(fewest_replications, fewest_for_precision);
    if (is_paired()) fewest_replications += fewest_replications % 2;
    fewest_replications = std::min(fewest_replications, sweep.most_replications);
  }
  program = experiments::Plan(model, experiment, {}).program;
  if (!sweep.baseline.empty()) baseline = cell_at(sweep.axes, sweep.baseline);
  if (sweep.rebuild) return;
  for (const Axis& axis : sweep.axes) variables.push_back(variable_named(model, axis.name));
}

std::uint64_t Design::replications_needed(std::uint64_t completed,
                                          const std::vector<Estimate>& estimates) const {
  // The spread so far is only a guess: bound the leap, and do not creep up on the goal either.
  constexpr double least_growth = 1.1, most_growth = 4;
  double growth = 1;
  for (const Precision& precision : sweep.precisions) {
    for (const Estimate& estimate : estimates) {
      if (!precision.report.empty() && precision.report != estimate.name) continue;
      const double wanted =
          precision.half_width * (precision.is_relative ? std::abs(estimate.value) : 1);
      // Wilson's interval has width even if a rare event has yet to be seen.
      const double reached = std::max(estimate.half_width, (estimate.high - estimate.low) / 2);
      if (reached <= wanted) continue;
      const double ratio = reached / wanted;
      growth = std::max({growth, least_growth, ratio < 2 ? ratio * ratio : most_growth});
    }
  }
  if (growth == 1) return completed;
  const auto needed =
      static_cast<std::uint64_t>(std::ceil(growth * static_cast<double>(completed)));
  return is_paired() ? needed + needed % 2 : needed;
}

Facts Design::facts() const {
  Facts all = experiments::facts_of(model, experiment);
  for (const Axis& axis : sweep.axes) {
    constexpr std::size_t longest = 80;
    std::string values = listed(axis.values);
    if (values.size() > longest) values = values.substr(0, 32) + "... " + digest(values);
    all.push_back(fmt::format("vary {} = {}", axis.name, values));
  }
  if (baseline) all.push_back("baseline = " + listed(sweep.baseline));
  for (const auto& [report, half_width, is_relative] : sweep.precisions) {
    all.push_back(fmt::format("precision of {} = {}{}", report.empty() ? "all" : report, half_width,
                              is_relative ? " of the mean" : ""));
  }
  all.push_back(fmt::format("replications at first = {}", fewest_replications));
  return all;
}

}  // namespace saltus::sweeps
