#include <algorithm>
#include <saltus/core/data/csv.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

/// Each file is read once, however many copies a loop makes of the call.
struct Matrices {
  std::unordered_map<Span, Value> by_file;
};

Span text_of(const Term* term) {
  if (term == nullptr) return {};
  if (term->kind != Term::Kind::text)
    refuse(term->span, "expected text in double quotes, as in \"{}\"", term->span);
  return term->name;
}

std::filesystem::path file_of(const Term& term, const Translator& translator) {
  const Span name = text_of(&term);
  std::filesystem::path path = std::filesystem::path(translator.source->name()).parent_path() /
                               std::u8string(name.begin(), name.end());
  std::vector<std::filesystem::path>& known = translator.loaded.data_files;
  if (std::ranges::find(known, path) == known.end()) known.push_back(path);
  return path;
}

bool is_word(const Term* term, std::string_view word,
             const std::vector<std::string_view>& choices) {
  if (term == nullptr) return false;
  const bool is_bare = term->kind == Term::Kind::text || term->span == term->name;
  if (!is_bare || std::find(choices.begin(), choices.end(), term->name) == choices.end()) {
    refuse(term->span, "expected {}, but found '{}'", list_choices(choices), term->span);
  }
  return term->name == word;
}

Value call_matrix(const Term& call, const Context& context) {
  const Term& file = *require_arguments(call, {"file"})[0];
  auto& known = context.translator.part<Matrices>().by_file;
  if (const auto found = known.find(text_of(&file)); found != known.end()) return found->second;
  const std::filesystem::path path = file_of(file, context.translator);
  std::vector<Value> rows;
  for (const std::vector<double>& numbers : blame(file.span, [&] { return read_matrix(path); })) {
    context.translator.budget.spend(numbers.size(), call.span);
    std::vector<Value> row;
    row.reserve(numbers.size());
    for (const double number : numbers) row.push_back({number});
    rows.push_back(vector_of(std::move(row), call.span));
  }
  return known[file.name] = vector_of(std::move(rows), call.span);
}

Value call_table(const Term& call, const Context& /*context*/) {
  refuse(call.name,
         "a table needs a name of its own: write let data = table(...), and then data(t)");
}

constexpr Builtin functions[] = {{"matrix", call_matrix}, {"table", call_table}};

}  // namespace

std::span<const Builtin> data_functions() { return functions; }

Table read_table(const Term& call, Span name, Translator& translator) {
  const std::vector<const Term*> given =
      match_arguments(call.operands, call.name, {"file", "x", "y", "between", "outside"});
  if (given[0] == nullptr) refuse(call.span, "'table' needs a file, as in table(\"data.csv\")");
  Table::Options options;
  if (is_word(given[3], "step", {"linear", "step"})) options.between = Table::Between::step;
  if (given[4] != nullptr) {
    options.outside = is_word(given[4], "hold", {"hold", "repeat"}) ? Table::Outside::hold
                                                                    : Table::Outside::repeat;
  }
  return blame(given[0]->span, [&] {
    auto [x, y] =
        read_columns(file_of(*given[0], translator), text_of(given[1]), text_of(given[2]));
    return Table(std::string(name), std::move(x), std::move(y), options);
  });
}

}  // namespace saltus::language
