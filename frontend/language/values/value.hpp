#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <saltus/core/expression/expr.hpp>
#include <saltus/frontend/language/syntax/tree.hpp>
#include <vector>

namespace saltus::language {

struct Vector;

/// What a term stands for.
struct Value {
  Expr number;
  std::shared_ptr<const Vector> vector;  ///< If it is set, `number` means nothing.
  const syntax::Mode* mode = nullptr;    ///< Set when `number` is one of this mode's arms.
};

struct Vector {
  std::vector<Value> items;
  std::size_t entry_count = 0;  ///< Of numbers, at any depth.
  int depth = 1;
  /// Made when first indexed at run time: all entries row by row, or null if that will not do.
  mutable std::optional<std::shared_ptr<const Column>> constants;
};

/// A loop's variable, a function's parameter, or a block's own state.
struct Local {
  Span name;
  Value value;
  bool is_state = false;
  int count = 1;  ///< Of this and the outer ones.
  std::shared_ptr<const Local> outer;
};

/// The local names in sight at one point of one copy of a declaration.
struct Place {
  std::shared_ptr<const Local> locals;
  std::uint64_t copy = 0;  ///< A hash of the indices of the loops that made this copy.
  double copies = 1;       ///< At least so many are made.

  const Local* find(Span name) const;
  Place with(Span name, Value value, bool is_state = false) const;
};

/// A number that is known only as a block or a report is worked out stands in expressions as a
/// variable that no model has.
inline constexpr std::uint32_t first_placeholder = 1U << 31;
inline Variable placeholder(std::size_t index) {
  return {first_placeholder + static_cast<std::uint32_t>(index)};
}
inline bool is_placeholder(Variable variable) { return variable.id >= first_placeholder; }
inline std::uint32_t index_of_placeholder(Variable variable) {
  return variable.id - first_placeholder;
}

/// Refuses one that is past the limits on size or nesting.
Value vector_of(std::vector<Value> items, Span span);

/// Its numbers, row by row.
std::vector<Expr> entries_of(const Value& value);

/// Refuses a vector.
const Expr& as_number(const Value& value, Span span);

/// `if condition then yes else no`, entry by entry.
Value either(const Expr& condition, const Value& yes, const Value& no, Span span);

}  // namespace saltus::language
