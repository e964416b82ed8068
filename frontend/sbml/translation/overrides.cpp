#include <sbml/math/L3Parser.h>
#include <sbml/math/L3ParserSettings.h>

#include <algorithm>
#include <saltus/core/data/cells.hpp>
#include <saltus/core/run.hpp>
#include <saltus/frontend/sbml/translation/overrides.hpp>

namespace saltus::sbml {
namespace {

using Kind = Symbol::Kind;

/// `S` or `[S]`.
struct Name {
  explicit Name(std::string_view text)
      : is_concentration(text.starts_with('[') && text.ends_with(']')),
        word(data::trimmed(is_concentration ? text.substr(1, text.size() - 2) : text)) {}

  Symbol& in(const SymbolTable& symbols) const {
    Symbol& symbol = symbols.at(word, nullptr);
    if (is_concentration && symbol.kind != Kind::species) {
      refuse(nullptr, "'{}' is not a species, so it has no concentration", word);
    }
    return symbol;
  }

  bool is_concentration;
  std::string word;
};

/// `log` is the natural one, as in a model file of our own.
std::unique_ptr<::ASTNode> parse(const std::string& formula, const SymbolTable& symbols) {
  ::L3ParserSettings settings;
  settings.setModel(&symbols.model());
  settings.setParseLog(L3P_PARSE_LOG_AS_LN);
  settings.setParseUnits(false);
  std::unique_ptr<::ASTNode> node(SBML_parseL3FormulaWithSettings(formula.c_str(), &settings));
  if (!node) refuse(nullptr, "'{}' is not a formula", formula);
  return node;
}

/// Splits at the commas that stand outside brackets.
std::vector<std::string_view> entries_of(std::string_view list) {
  std::vector<std::string_view> entries;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= list.size(); ++i) {
    if (i < list.size())
      depth += static_cast<int>(list[i] == '(') - static_cast<int>(list[i] == ')');
    if (i < list.size() && (list[i] != ',' || depth != 0)) continue;
    entries.push_back(data::trimmed(list.substr(start, i - start)));
    start = i + 1;
  }
  return entries;
}

/// A formula in which species are written as in a column's name.
Expr column_of(std::string_view text, const SymbolTable& symbols, Values& values) {
  const auto is_in_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '[' || c == ']';
  };
  Mathematics::Bindings bindings;
  std::string formula;
  while (!text.empty()) {
    const auto length = std::find_if_not(text.begin(), text.end(), is_in_name) - text.begin();
    const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
    text.remove_prefix(word.size());
    const Name name(word);
    if (!name.is_concentration && symbols.find(name.word) == nullptr) {
      formula += word == "t" ? "time" : word;
      continue;
    }
    const std::string stand_in = fmt::format("_{}_", bindings.size());
    bindings[stand_in] = values.quantity(name.in(symbols), name.is_concentration);
    formula += stand_in;
  }
  return values.math(*parse(formula, symbols), Era::running, bindings);
}

void record_named(std::string_view record, const SymbolTable& symbols, Values& values,
                  LoadedModel& loaded) {
  if (const std::size_t every = record.rfind(" every "); every != std::string_view::npos) {
    const Expr gap = column_of(record.substr(every + 7), symbols, values);
    if (!gap.is_constant()) refuse(nullptr, "what follows 'every' must be a number");
    loaded.record_every = gap.value();
    record = record.substr(0, every);
  }
  for (const std::string_view entry : entries_of(record)) {
    const std::size_t sign = entry.find_first_of("=<>!");
    const bool is_named =
        sign < entry.size() && entry[sign] == '=' && !entry.substr(sign).starts_with("==");
    loaded.columns.push_back(
        {std::string(data::trimmed(is_named ? entry.substr(0, sign) : entry)),
         column_of(is_named ? entry.substr(sign + 1) : entry, symbols, values)});
  }
}

void record_all(const SymbolTable& symbols, Values& values, LoadedModel& loaded) {
  for (const bool species : {true, false}) {
    for (const Symbol& symbol : symbols.all()) {
      if ((symbol.kind == Kind::species) != species || symbol.kind == Kind::reaction) continue;
      if (symbol.name.empty() || !symbol.varies()) continue;
      const bool per_size = symbol.means_concentration && symbol.compartment->has_value();
      loaded.columns.push_back({symbol.spelled(per_size), values.quantity(symbol, per_size)});
    }
  }
}

/// Says which option a refusal is about, unless it points into the file.
void for_option(const std::string& what, const std::function<void()>& work) {
  try {
    work();
  } catch (Refusal& refusal) {
    if (refusal.line == 0) refusal.message = fmt::format("cannot {}: {}", what, refusal.message);
    throw;
  }
}

}  // namespace

void apply_setting(std::string_view setting, SymbolTable& symbols) {
  const std::size_t sign = setting.find('=');
  const std::string_view left = data::trimmed(setting.substr(0, sign));
  for_option(fmt::format("set '{}'", left), [&] {
    if (sign == std::string_view::npos) refuse(nullptr, "write it as name=value");
    const Name name(left);
    Symbol& symbol = name.in(symbols);
    if (symbol.kind == Kind::reaction) refuse(nullptr, "it is a reaction");
    if (symbol.definition != nullptr) refuse(nullptr, "a rule gives its value");
    symbol.setting = parse(std::string(setting.substr(sign + 1)), symbols);
    const std::unique_ptr<::List> words(symbol.setting->getListOfNodes(
        [](const ::ASTNode* node) { return static_cast<int>(node->getType() == AST_NAME); }));
    for (const void* word : *words)
      symbols.at(static_cast<const ::ASTNode*>(word)->getName(), nullptr);
    symbol.starts_as_concentration = name.is_concentration;
  });
}

void choose_columns(const std::string& record, const SymbolTable& symbols, Values& values,
                    LoadedModel& loaded) {
  if (record.empty()) {
    record_all(symbols, values, loaded);
  } else {
    for_option(fmt::format("record '{}'", record),
               [&] { record_named(record, symbols, values, loaded); });
  }
  for (const auto& [name, value] : loaded.columns) {
    loaded.reports.push_back({name, [formula = Formula(value)](const Run& run) {
                                const bool may_slide =
                                    static_cast<bool>(run.instance().program().observable);
                                return may_slide ? run[formula.expr()] : run[formula];
                              }});
  }
}

}  // namespace saltus::sbml
