#include <algorithm>
#include <saltus/frontend/language/limits.hpp>
#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <saltus/frontend/language/values/value.hpp>
#include <utility>

namespace saltus::language {
namespace {

void append_entries(const Value& value, std::vector<Expr>& entries) {
  if (!value.vector) return entries.push_back(value.number);
  for (const Value& item : value.vector->items) append_entries(item, entries);
}

}  // namespace

const Local* Place::find(Span name) const {
  const Local* local = locals.get();
  while (local != nullptr && local->name != name) local = local->outer.get();
  return local;
}

Place Place::with(Span name, Value value, bool is_state) const {
  const int count = locals ? locals->count + 1 : 1;
  if (count > limits::nesting) {
    refuse(name, "more than {} local names are in use here, which is the limit", limits::nesting);
  }
  return {std::make_shared<Local>(Local{name, std::move(value), is_state, count, locals}), copy};
}

Value vector_of(std::vector<Value> items, Span span) {
  Vector vector{std::move(items)};
  for (const Value& item : vector.items) {
    vector.entry_count += item.vector ? std::max<std::size_t>(item.vector->entry_count, 1) : 1;
    if (item.vector) vector.depth = std::max(vector.depth, item.vector->depth + 1);
  }
  if (vector.entry_count > limits::entries || vector.depth > limits::nesting) {
    refuse(span, "this vector has {} entries, nested {} deep; the limits are {} and {}",
           vector.entry_count, vector.depth, limits::entries, limits::nesting);
  }
  return {.vector = std::make_shared<Vector>(std::move(vector))};
}

std::vector<Expr> entries_of(const Value& value) {
  std::vector<Expr> entries;
  append_entries(value, entries);
  return entries;
}

const Expr& as_number(const Value& value, Span span) {
  if (value.vector)
    refuse(span, "this is a vector, but one number is needed; pick it with an index");
  return value.number;
}

Value either(const Expr& condition, const Value& yes, const Value& no, Span span) {
  if (!yes.vector && !no.vector) {
    return {select(condition, yes.number, no.number), {}, yes.mode == no.mode ? yes.mode : nullptr};
  }
  if (!yes.vector || !no.vector || yes.vector->items.size() != no.vector->items.size()) {
    refuse(span, "the values to choose from must all be numbers, or vectors of one length");
  }
  std::vector<Value> items;
  items.reserve(yes.vector->items.size());
  for (std::size_t k = 0; k < yes.vector->items.size(); ++k) {
    items.push_back(either(condition, yes.vector->items[k], no.vector->items[k], span));
  }
  return vector_of(std::move(items), span);
}

}  // namespace saltus::language
