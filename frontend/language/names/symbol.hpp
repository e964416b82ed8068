#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <saltus/core/expression/table.hpp>
#include <saltus/frontend/language/limits.hpp>
#include <saltus/frontend/language/values/value.hpp>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace saltus::language {

/// Unused places are 0.
using Index = std::array<std::int32_t, limits::indices>;

struct IndexHash {
  std::size_t operator()(const Index& index) const noexcept;
};

/// Nothing if a number is not whole, or is too large.
std::optional<Index> to_index(std::span<const double> numbers);

/// "x", "x[3]" or "x[1,2]"
std::string element_name(Span name, std::span<const double> indices);
std::string element_name(Span name, const Index& index, std::size_t rank);

struct Symbol;

/// One declared value: `x`, or `x[3]`.
struct Element {
  enum class Progress : std::uint8_t { waiting, under_way, done, failed };

  Symbol* symbol;
  Index index;
  Span span;
  const syntax::Term* definition;  ///< Null for a mode.
  const syntax::Mode* mode;
  Place place;
  Progress progress = Progress::waiting;
  Value value;

  std::string name() const;
};

/// A name among the values, with all its elements.
struct Symbol {
  enum class Kind : std::uint8_t { param, state, let, mode, resource, store, body };

  Kind kind;
  Span name;  ///< Where it is first declared.
  std::size_t rank;
  const syntax::Mode* mode = nullptr;
  std::vector<Element*> elements;
  std::unordered_map<Index, Element*, IndexHash> by_index;
  /// The top-level declarations that give it elements, and may still have to be written out.
  std::vector<std::size_t> units;
  bool is_incomplete = false;  ///< One of them had an error.

  Element* find(const Index& index) const {
    const auto found = by_index.find(index);
    return found == by_index.end() ? nullptr : found->second;
  }

  bool is_facility() const { return kind == Kind::resource || kind == Kind::store; }

  /// "a parameter", "a state" and so on.
  std::string_view description() const;
};

/// `let f(x) = body`, or `let f = table(...)`.
struct Function {
  Span name;
  std::vector<Span> parameters;
  const syntax::Term* body;
  bool is_table = false;
  std::optional<Table> table;
  int calls_under_way = 0;
};

}  // namespace saltus::language
