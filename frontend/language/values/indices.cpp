#include <algorithm>
#include <saltus/core/run.hpp>
#include <saltus/frontend/language/blocks/coder.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

bool all_constant(std::span<const Expr> exprs) {
  return std::all_of(exprs.begin(), exprs.end(),
                     [](const Expr& expr) { return expr.is_constant(); });
}

/// Refuses a bad index, unless parameters rule out the branch that holds it. They then are fixed.
Value refuse_if_reached(const Context& context, Span span, std::string message) {
  Parameters& parameters = context.translator.parameters;
  for (const Assumption* known = context.assumption; known != nullptr; known = known->outer) {
    if (parameters.value_of(known->condition) != 0) continue;
    parameters.fix_if_constant(known->condition);
    return {};
  }
  throw Refusal{span, std::move(message)};
}

/// Not a number, in such a way that the engine says that `name` is read outside its range.
Expr outside(Span name, const Expr& index) {
  return lookup(std::make_shared<Column>(std::string(name), std::vector<double>{}), index);
}

/// The candidate whose test holds. There is at least one.
Value first_that_holds(const std::vector<std::pair<Expr, Value>>& candidates, const Expr& otherwise,
                       Span span) {
  Value result = candidates.back().second;
  if (!result.vector) result.number = otherwise;
  Expr any = 0.0;
  for (const auto& [test, value] : candidates) {
    result = either(test, value, result, span);
    if (result.vector) any = any || test;
  }
  if (!result.vector) return result;
  const std::function<Value(const Value&)> guard = [&](const Value& value) -> Value {
    if (!value.vector) return {select(any, value.number, otherwise)};
    std::vector<Value> items;
    for (const Value& item : value.vector->items) items.push_back(guard(item));
    return vector_of(std::move(items), span);
  };
  return guard(result);
}

// Vectors
// ------------------------------------------------------------------------------------------

bool is_position(double index, std::size_t size) {
  return index >= 1 && index <= static_cast<double>(size) && index == std::floor(index);
}

std::string no_such_entry(Span name, double index, std::size_t size) {
  return fmt::format("'{}' has no entry {}; its indices run from 1 to {}", name, index, size);
}

Span vector_name(const Term& term) {
  return term.kind == Term::Kind::name ? term.name : term.operands[0].span;
}

/// The entries of a vector of constants, or of a full matrix of them; null for any other.
const std::shared_ptr<const Column>& constants_of(const Value& value, Span name) {
  const Vector& vector = *value.vector;
  if (vector.constants) return *vector.constants;
  const auto width = [](const Value& item) { return item.vector ? item.vector->items.size() : 0; };
  const std::vector<Expr> entries = entries_of(value);
  const std::size_t first = width(vector.items[0]);
  const auto fits = [&](const Value& row) {
    return width(row) == first &&
           (first == 0 ? !row.vector
                       : std::none_of(row.vector->items.begin(), row.vector->items.end(),
                                      [](const Value& item) { return item.vector != nullptr; }));
  };
  if (!all_constant(entries) || !std::all_of(vector.items.begin(), vector.items.end(), fits)) {
    return vector.constants.emplace();
  }
  std::vector<double> numbers(entries.size());
  std::transform(entries.begin(), entries.end(), numbers.begin(),
                 [](const Expr& entry) { return entry.value(); });
  return vector.constants.emplace(std::make_shared<Column>(std::string(name), std::move(numbers)));
}

/// A block can say which index was wrong, where a formula can only be undefined.
void check_in_block(const Expr& index, std::size_t size, Span name, const Context& context) {
  if (!context.in_block) return;
  const auto check = [size, name](Run& /*run*/, Frame& /*frame*/, double* values) {
    if (!is_position(values[0], size)) throw ModelError(no_such_entry(name, values[0], size));
    return Flow::go_on;
  };
  context.coder->call(check, {&index, 1}, context.reached());
}

Value pick_at_run_time(const Value& value, std::span<const Expr> indices, const Term& term,
                       const Context& context) {
  const std::vector<Value>& items = value.vector->items;
  const Span name = vector_name(term);
  if (items.empty()) refuse(term.span, "'{}' has no entries", name);
  check_in_block(indices[0], items.size(), name, context);
  const std::size_t rank = items[0].vector ? 2 : 1;
  if (const auto& constants = constants_of(value, name); constants && indices.size() == rank) {
    if (rank == 1) return {lookup(constants, indices[0] - 1)};
    const std::size_t width = items[0].vector->items.size();
    const Expr& column = indices[1];
    check_in_block(column, width, name, context);
    const Expr inside = column >= 1 && column <= static_cast<double>(width) &&
                        column == floor(column) && indices[0] == floor(indices[0]);
    return {
        lookup(constants,
               select(inside, (indices[0] - 1) * static_cast<double>(width) + column - 1, -1.0))};
  }
  context.translator.budget.spend(4 * items.size(), term.span);
  std::vector<std::pair<Expr, Value>> candidates;
  Context inner = context;
  for (const Value& item : items) {
    const Expr test = indices[0] == static_cast<double>(candidates.size() + 1);
    const Assumption picked{test, context.reached() && test, context.assumption};
    inner.assumption = &picked;
    candidates.emplace_back(test, pick_from_vector(item, indices.subspan(1), term, inner));
  }
  return first_that_holds(candidates, outside(name, indices[0]), term.span);
}

// Indexed names
// ------------------------------------------------------------------------------------

/// The elements of a symbol, for blocks to look up in constant time.
struct Directory {
  Span name;
  std::size_t rank;
  std::unordered_map<Index, Formula, IndexHash> elements;

  const Formula& operator[](const double* numbers) const {
    const std::span<const double> wanted(numbers, rank);
    const std::optional<Index> index = to_index(wanted);
    const auto found = index ? elements.find(*index) : elements.end();
    if (found == elements.end())
      throw ModelError(fmt::format("there is no '{}'", element_name(name, wanted)));
    return found->second;
  }
};

struct Directories {
  std::unordered_map<const Symbol*, std::shared_ptr<const Directory>> of_symbol;
};

/// Null if an element is a vector.
std::shared_ptr<const Directory> directory_of(Symbol& symbol, Translator& translator) {
  auto& known = translator.part<Directories>().of_symbol;
  if (const auto found = known.find(&symbol); found != known.end()) return found->second;
  auto directory = std::make_shared<Directory>(Directory{symbol.name, symbol.rank});
  for (Element* element : symbol.elements) {
    const Value value = translator.names.value_of(*element);
    if (value.vector) return known[&symbol] = nullptr;
    directory->elements.emplace(element->index, Formula(value.number));
  }
  return known[&symbol] = directory;
}

Value find_at_run_time(Symbol& symbol, std::span<const Expr> indices, const Term& term,
                       const Context& context) {
  Translator& translator = context.translator;
  if (const auto directory = context.in_block ? directory_of(symbol, translator) : nullptr) {
    const auto read = [directory](Run& run, Frame& /*frame*/, double* values) {
      values[0] = run[(*directory)[values]];
      return Flow::go_on;
    };
    return {context.coder->call(read, indices, context.reached()), {}, symbol.mode};
  }
  translator.budget.spend(4 * symbol.elements.size(), term.span);
  std::vector<std::pair<Expr, Value>> candidates;
  for (Element* element : symbol.elements) {
    Expr test = 1.0;
    for (std::size_t k = 0; k < indices.size() && !test.is(0); ++k) {
      const Expr matches = indices[k] == static_cast<double>(element->index[k]);
      if (!matches.is(1)) test = test.is(1) || matches.is(0) ? matches : test && matches;
    }
    if (!test.is(0)) candidates.emplace_back(test, translator.names.value_of(*element));
  }
  if (candidates.empty())
    return refuse_if_reached(context, term.span,
                             fmt::format("no element of '{}' can be '{}'", symbol.name, term.span));
  const Expr& moving = *std::find_if(indices.begin(), indices.end(),
                                     [](const Expr& index) { return !index.is_constant(); });
  return first_that_holds(candidates, outside(symbol.name, moving), term.span);
}

[[gnu::noinline]] Value refuse_missing(const Symbol& symbol, std::span<const double> wanted,
                                       const Term& term, const Context& context) {
  if (symbol.is_incomplete) throw Refusal{};
  std::string message = fmt::format("there is no '{}'", element_name(symbol.name, wanted));
  if (symbol.elements.empty()) {
    message += "; the loop that declares it is empty";
  } else {
    const auto [first, last] =
        std::minmax_element(symbol.elements.begin(), symbol.elements.end(),
                            [](const Element* a, const Element* b) { return a->index < b->index; });
    message +=
        fmt::format("; the elements run from '{}' to '{}'", (*first)->name(), (*last)->name());
  }
  return {refuse_if_reached(context, term.span, std::move(message)).number, {}, symbol.mode};
}

[[gnu::noinline]] Value find_now(Symbol& symbol, std::span<const Expr> indices, const Term& term,
                                 const Context& context) {
  std::array<double, limits::indices> numbers{};
  std::transform(indices.begin(), indices.end(), numbers.begin(),
                 [](const Expr& index) { return index.value(); });
  const std::span<const double> wanted(numbers.data(), indices.size());
  const std::optional<Index> index = to_index(wanted);
  Element* element = index ? symbol.find(*index) : nullptr;
  return element != nullptr ? context.translator.names.value_of(*element, term.span)
                            : refuse_missing(symbol, wanted, term, context);
}

}  // namespace

std::vector<Expr> evaluate_indices(std::span<const Term> indices, const Context& context) {
  std::vector<Expr> values;
  values.reserve(indices.size());
  for (const Term& index : indices) {
    values.push_back(
        context.translator.parameters.fix_if_constant(evaluate_number(index, context)));
  }
  return values;
}

Index constant_index(const syntax::Reference& reference, const Context& context) {
  if (reference.operands.size() > limits::indices) {
    refuse(reference.span, "a name can have at most {} indices", limits::indices);
  }
  std::array<double, limits::indices> numbers{};
  for (std::size_t k = 0; k < reference.operands.size(); ++k) {
    numbers[k] = evaluate_constant(reference.operands[k], context, "this index");
  }
  const std::span<const double> given(numbers.data(), reference.operands.size());
  if (const std::optional<Index> index = to_index(given)) return *index;
  refuse(reference.span, "there can be no '{}'; indices are whole numbers, up to 2^31 in size",
         element_name(reference.name, given));
}

Value pick_from_vector(const Value& value, std::span<const Expr> indices, const Term& term,
                       const Context& context) {
  if (indices.empty()) return value;
  if (!value.vector) refuse(term.span, "'{}' has too many indices here", vector_name(term));
  if (!indices[0].is_constant()) return pick_at_run_time(value, indices, term, context);
  const std::vector<Value>& items = value.vector->items;
  const double index = indices[0].value();
  if (!is_position(index, items.size())) {
    return refuse_if_reached(context, term.span,
                             no_such_entry(vector_name(term), index, items.size()));
  }
  return pick_from_vector(items[static_cast<std::size_t>(index) - 1], indices.subspan(1), term,
                          context);
}

Value pick_from_symbol(Symbol& symbol, std::span<const Expr> indices, const Term& term,
                       const Context& context) {
  if (symbol.rank > limits::indices) throw Refusal{};
  if (indices.size() < symbol.rank) {
    refuse(term.span, "'{}' needs {} {}", symbol.name, symbol.rank,
           symbol.rank == 1 ? "index" : "indices");
  }
  const std::span<const Expr> own = indices.first(symbol.rank);
  return pick_from_vector(all_constant(own) ? find_now(symbol, own, term, context)
                                            : find_at_run_time(symbol, own, term, context),
                          indices.subspan(symbol.rank), term, context);
}

void assign_by_index(Symbol& symbol, std::vector<Expr> indices, const Expr& value,
                     const Context& context) {
  const auto assign = [directory = directory_of(symbol, context.translator)](
                          Run& run, Frame& /*frame*/, double* values) {
    run.set((*directory)[values].inputs()[0], values[directory->rank]);
    return Flow::go_on;
  };
  indices.push_back(value);
  context.coder->call(assign, indices);
}

}  // namespace saltus::language
