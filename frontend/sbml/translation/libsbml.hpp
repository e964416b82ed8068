#pragma once

#include <fmt/core.h>
#include <sbml/Model.h>
#include <sbml/SBMLDocument.h>
#include <sbml/math/ASTNode.h>

#include <string>
#include <vector>

// libSBML's classes are written `::Model`, `::Event` and so on, apart from our own of those names.
LIBSBML_CPP_NAMESPACE_USE

namespace saltus::sbml {

namespace limits {

/// XML elements inside one another.
inline constexpr std::size_t nesting = 1000;
/// Of one operator, with those of the operators around it.
inline constexpr int operands = 10'000;
/// Parts of a formula inside one another, with its rules and functions written out.
inline constexpr int depth = 2000;
/// Names, numbers and operations in all, with functions written out.
inline constexpr std::size_t terms = 5'000'000;
/// Elements, with submodels written out.
inline constexpr std::size_t elements = 200'000;
/// Submodels inside one another.
inline constexpr int submodel_depth = 100;

}  // namespace limits

/// A function that no file can name: the rate of its first argument over that of its second.
inline constexpr const char* relative_rate = "relative rate";

/// Why a file is refused, and where. Line 0 is nowhere in particular.
struct Refusal {
  unsigned line, column;
  std::string message;
};

template <class... Values>
[[noreturn]] void refuse(const ::SBase* place, fmt::format_string<const Values&...> format,
                         const Values&... values) {
  throw Refusal{place == nullptr ? 0 : place->getLine(), place == nullptr ? 0 : place->getColumn(),
                fmt::format(format, values...)};
}

/// A `ListOf...` as a range.
template <class List>
auto items(List* list) {
  std::vector<decltype(list->get(0U))> all;
  all.reserve(list->size());
  for (unsigned i = 0; i < list->size(); ++i) all.push_back(list->get(i));
  return all;
}

/// Whether an optional element is there and has a formula. One without says nothing.
inline bool has_math(const ::SBase* element) {
  return element != nullptr && element->getMath() != nullptr;
}

}  // namespace saltus::sbml
