#include <saltus/core/expression/text.hpp>
#include <saltus/core/run.hpp>
#include <saltus/frontend/language/declarations/translate.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/syntax/parse.hpp>
#include <unordered_set>

namespace saltus::language {
namespace {

using Curve = LoadedModel::Curve;

struct Taken {
  std::unordered_set<std::string> columns, reports;
  std::unordered_set<Span> settings;
};

bool is_global_name(const Term& term, const Context& context) {
  return term.kind == Term::Kind::name && context.place.find(term.name) == nullptr;
}

/// A name is shown with the values of its indices, and anything else as it is written.
std::string caption(const Term& term, const Context& context) {
  if (term.kind != Term::Kind::name) return std::string(term.span);
  std::vector<double> numbers;
  for (const Expr& index : evaluate_indices(term.operands, context)) {
    if (!index.is_constant()) return std::string(term.span);
    numbers.push_back(index.value());
  }
  return element_name(term.name, numbers);
}

void append_curves(const std::string& name, const Value& value, std::vector<Curve>& curves) {
  if (!value.vector) return curves.push_back({name, value.number});
  std::size_t index = 0;
  for (const Value& item : value.vector->items)
    append_curves(fmt::format("{}[{}]", name, ++index), item, curves);
}

/// One curve, or one for each element of an indexed name or each entry of a vector.
std::vector<Curve> curves_of(const syntax::Output& output, const Context& context) {
  Names& names = context.translator.names;
  const Term& term = output.value;
  std::vector<Curve> curves;
  const bool may_be_all = !output.name && is_global_name(term, context) && term.operands.empty();
  if (const Symbol* symbol = may_be_all ? names.find(term.name) : nullptr;
      symbol != nullptr && !symbol->is_facility()) {
    for (Element* element : symbol->elements)
      append_curves(element->name(), names.value_of(*element), curves);
  } else {
    const Value value = evaluate(term, context);
    append_curves(caption(output.name ? *output.name : term, context), value, curves);
  }
  context.translator.budget.spend(curves.size(), term.span);
  return curves;
}

void claim(std::unordered_set<std::string>& taken, const Curve& curve, const syntax::Output& output,
           std::string_view kind) {
  if (taken.insert(curve.name).second) return;
  refuse((output.name ? *output.name : output.value).span, "there is already a {} called '{}'",
         kind, curve.name);
}

std::function<double(const Run&)> reader_of(const Expr& expr,
                                            std::shared_ptr<const Readings> readings) {
  return [formula = Formula(expr), readings = std::move(readings)](const Run& run) {
    const auto value_of = [&](Variable variable) {
      return is_placeholder(variable) ? (*readings)[index_of_placeholder(variable)](run)
                                      : run[variable];
    };
    const auto fill_in = [&](const Expr& node) -> Expr {
      if (!node.is_variable() || !is_placeholder(node.variable())) return node;
      return value_of(node.variable());
    };
    // If the model can slide, only the run knows the blend that a comparison then has.
    const double value = run.instance().program().observable
                             ? run[Rewriter(fill_in)(formula.expr())]
                             : formula.evaluate(value_of);
    if (std::isnan(value)) {
      const std::string cause = why_out_of_range(formula.expr(), value_of);
      if (!cause.empty()) throw ModelError(cause);
    }
    return value;
  };
}

double whole_setting(const Term& term, double value, double least) {
  if (value < least || value > 0x1p53 || value != std::floor(value)) {
    refuse(term.span, "'{}' is {}; it must be a whole number from {} to 2^53", term.label, value,
           least);
  }
  return value;
}

void apply_setting(const Term& term, const Site& site) {
  LoadedModel& loaded = site.translator.loaded;
  const Span name = term.label;
  const double value =
      evaluate_constant(term, site.context("a setting"), fmt::format("'{}'", name));
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds || !std::isfinite(value))
      refuse(term.span, "'{}' is {}; it must be {}", name, value, wanted);
    return value;
  };
  if (name == "until") loaded.until = require(true, "finite");
  if (name == "from") loaded.options.from = require(true, "finite");
  if (name == "warmup") loaded.options.warmup = require(value >= 0, "finite, and 0 or more");
  if (name == "rtol") loaded.options.tolerance.relative = require(value > 0, "finite and above 0");
  if (name == "atol") loaded.options.tolerance.absolute = require(value > 0, "finite and above 0");
  if (name == "seed")
    loaded.options.seed = static_cast<std::uint64_t>(whole_setting(term, value, 0));
  if (name == "replications")
    loaded.replications = static_cast<std::uint64_t>(whole_setting(term, value, 1));
}

}  // namespace

void translate(const syntax::Record& record, const Site& site) {
  Translator& translator = site.translator;
  const Context context = site.context("'record'");
  for (const syntax::Output& output : record.columns) {
    translator.diagnostics.attempt([&] {
      for (Curve& curve : curves_of(output, context)) {
        claim(translator.part<Taken>().columns, curve, output, "column");
        translator.loaded.columns.push_back(std::move(curve));
      }
    });
  }
  if (!record.every) return;
  const double gap = evaluate_constant(*record.every, context, "the time between rows");
  if (!(gap > 0 && gap < infinity))
    refuse(record.every->span, "the time between rows is {}; it must be finite and above 0", gap);
  if (const double earlier = translator.loaded.record_every.value_or(gap); earlier != gap) {
    refuse(record.every->span, "rows are {} apart already; all columns share them", earlier);
  }
  translator.loaded.record_every = gap;
}

void translate(const syntax::Report& report, const Site& site) {
  Translator& translator = site.translator;
  for (const syntax::Output& output : report.outputs) {
    translator.diagnostics.attempt([&] {
      const auto readings = std::make_shared<Readings>();
      Context context = site.context("a report");
      context.readings = readings.get();
      for (Curve& curve : curves_of(output, context)) {
        claim(translator.part<Taken>().reports, curve, output, "report");
        translator.loaded.reports.push_back(
            {std::move(curve.name), reader_of(curve.value, readings)});
      }
    });
  }
}

void translate(const syntax::Plot& plot, const Site& site) {
  Names& names = site.translator.names;
  const Context context = site.context("a plot");
  LoadedModel::Plot chart;
  for (const syntax::Output& output : plot.curves) {
    const Term& term = output.value;
    Function* function = is_global_name(term, context) && !names.declares(term.name)
                             ? names.find_function(term.name)
                             : nullptr;
    if (const Observations* tally = find_tally(term, site.translator)) {
      chart.tallies.push_back(*tally);
    } else if (function != nullptr && function->is_table) {
      const Table& table = names.table(*function);
      chart.tables.push_back(
          {caption(output.name ? *output.name : term, context), table.x(), table.y()});
    } else {
      for (Curve& curve : curves_of(output, context)) chart.curves.push_back(std::move(curve));
    }
  }
  if (plot.against) {
    const std::vector<Curve> across = curves_of(*plot.against, context);
    if (across.size() != 1)
      refuse(plot.against->value.span, "a plot is against one curve, but these are {}",
             across.size());
    chart.against = across[0];
  }
  site.translator.loaded.plots.push_back(std::move(chart));
}

void translate(const syntax::Animate& animate, const Site& site) {
  const Context context = site.context("an animation");
  for (const syntax::Output& output : animate.points) {
    std::vector<Curve> point = curves_of(output, context);
    if (point.size() != 2)
      refuse(output.value.span, "'animate' takes points on a plane, as in [x, y]");
    if (const Term& term = output.value;
        !output.name && term.kind == Term::Kind::vector && term.operands.size() == 2) {
      for (std::size_t k = 0; k < 2; ++k) point[k].name = caption(term.operands[k], context);
    }
    site.translator.loaded.animation.push_back({point[0], point[1]});
  }
}

void translate(const syntax::Defaults& defaults, const Site& site) {
  if (site.place.locals || !site.scope.active().is(1))
    refuse(site.keyword, "'run' cannot stand in a loop or a mode");
  match_arguments(defaults.settings, site.keyword,
                  {"until", "from", "seed", "replications", "warmup", "rtol", "atol"});
  for (const Term& setting : defaults.settings) {
    if (!site.translator.part<Taken>().settings.insert(setting.label).second) {
      refuse(setting.label, "'run' is given '{}' twice", setting.label);
    }
    apply_setting(setting, site);
  }
}

void finish_columns(std::string_view replacement, Translator& translator) {
  std::vector<Curve>& columns = translator.loaded.columns;
  if (!replacement.empty()) {
    const Source source("--record", fmt::format("record {}", replacement));
    Diagnostics diagnostics(source);
    const syntax::Declarations parsed = parse_file(diagnostics);
    const auto* record =
        parsed.size() == 1 ? std::get_if<syntax::Record>(&parsed[0].form) : nullptr;
    if (record == nullptr || record->every)
      throw ModelFileError(
          fmt::format("cannot record '{}': list the columns, as in x,y", replacement));
    columns.clear();
    std::unordered_set<std::string> taken;
    for (const syntax::Output& output : record->columns) {
      diagnostics.attempt([&] {
        for (Curve& curve : curves_of(output, {translator, {}, "'record'"})) {
          claim(taken, curve, output, "column");
          columns.push_back(std::move(curve));
        }
      });
    }
    diagnostics.throw_if_any();
  }
  if (!columns.empty()) return;
  for (const Element* element : translator.names.elements()) {
    const Symbol::Kind kind = element->symbol->kind;
    if (kind == Symbol::Kind::state || kind == Symbol::Kind::mode) {
      columns.push_back(
          {translator.model.name(element->value.number.variable()), element->value.number});
    }
  }
}

}  // namespace saltus::language
