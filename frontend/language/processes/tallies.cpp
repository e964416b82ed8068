#include <saltus/core/observers/notes.hpp>
#include <saltus/core/observers/observations.hpp>
#include <saltus/discrete/processes/scheduler.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>

namespace saltus::language {
namespace {

struct Tallies {
  struct Table {
    Notes notes;
    std::vector<std::string> columns;
  };

  std::unordered_map<Span, Observations> by_name;
  std::unordered_map<Span, Table> tables;
};

std::vector<std::string> columns_of(const syntax::Note& note) {
  std::vector<std::string> columns;
  for (const Term& column : note.columns) {
    const Span name = column.label.empty() ? column.span : column.label;
    if (name == "time") refuse(name, "every note has a column 'time' already");
    if (std::find(columns.begin(), columns.end(), name) != columns.end()) {
      refuse(name, "'{}' has a column '{}' already", note.table, name);
    }
    columns.emplace_back(name);
  }
  return columns;
}

}  // namespace

// A tally keeps quantiles or a histogram only if the file asks for them.
void find_tallies(const syntax::Declarations& declarations, Translator& translator) {
  std::vector<Span> names;
  std::unordered_map<Span, Detail> details;
  const auto at_declaration = [&](const syntax::Declaration& declaration) {
    const auto* plot = std::get_if<syntax::Plot>(&declaration.form);
    if (plot == nullptr) return;
    for (const syntax::Output& curve : plot->curves) details[curve.value.span].histogram = true;
  };
  const auto at_statement = [&](const syntax::Statement& statement) {
    const auto* tally = std::get_if<syntax::Tally>(&statement.form);
    if (tally == nullptr) return;
    for (const syntax::Definition& observation : tally->observations) {
      names.push_back(observation.target.name);
    }
  };
  const auto at_term = [&](const Term& term) {
    if (term.kind != Term::Kind::call || term.name != "quantile") return;
    for (const Term& argument : term.operands) details[argument.name].quantiles = true;
  };
  syntax::walk(declarations, {at_declaration, at_statement, at_term});
  for (const Span name : names) {
    translator.part<Tallies>().by_name.try_emplace(name, translator.model, std::string(name),
                                                   details[name]);
  }
}

const Observations* find_tally(const Term& term, Translator& translator) {
  if (term.kind != Term::Kind::name || !term.operands.empty()) return nullptr;
  const auto& tallies = translator.part<Tallies>().by_name;
  const auto found = tallies.find(term.name);
  return found == tallies.end() ? nullptr : &found->second;
}

void compile(const syntax::Tally& tally, Context& context) {
  for (const auto& [target, term] : tally.observations) {
    const Observations* observations = find_tally(target, context.translator);
    if (observations == nullptr) {
      refuse(target.span, "a tally cannot have an index; give each its own name, or use 'note'");
    }
    const auto add = [handle = *observations](Run& run, Frame& /*frame*/, double* values) {
      run[handle].add(values[0]);
      return Flow::go_on;
    };
    const Coder::Temporaries temporaries(*context.coder);
    context.coder->hand(add, evaluate_number(term, context));
  }
}

void compile(const syntax::Note& note, Context& context) {
  Translator& translator = context.translator;
  auto& tables = translator.part<Tallies>().tables;
  const std::vector<std::string> columns = columns_of(note);
  auto table = tables.find(note.table);
  if (table == tables.end()) {
    const Notes notes(translator.model, std::string(note.table), columns);
    table = tables.emplace(note.table, Tallies::Table{notes, columns}).first;
  }
  const auto fits = [](const Term& column, const std::string& name) {
    return column.label.empty() || column.label == name;
  };
  const std::vector<std::string>& usual = table->second.columns;
  if (!std::equal(note.columns.begin(), note.columns.end(), usual.begin(), usual.end(), fits)) {
    refuse(note.table, "'{}' has other columns on line {}; all its notes must have the same",
           note.table, translator.source->locate(table->first).line);
  }
  const Coder::Temporaries temporaries(*context.coder);
  std::vector<Expr> row;
  row.reserve(columns.size());
  for (const Term& column : note.columns) row.push_back(evaluate_number(column, context));
  const auto add = [notes = table->second.notes, width = row.size()](Run& run, Frame& /*frame*/,
                                                                     double* values) {
    Scheduler::of(run).count_step("adds notes");
    run[notes].add(std::span<const double>(values, width));
    return Flow::go_on;
  };
  context.coder->call(add, row);
}

}  // namespace saltus::language
