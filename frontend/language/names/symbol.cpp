#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <saltus/frontend/language/names/symbol.hpp>

namespace saltus::language {

std::size_t IndexHash::operator()(const Index& index) const noexcept {
  // Neighbours along the first index stay neighbours in the table, which the cache likes.
  std::size_t hash = 0;
  for (auto part = index.rbegin(); part != index.rend(); ++part) {
    hash = hash * 0x9e3779b1 + static_cast<std::uint32_t>(*part);
  }
  return hash;
}

std::optional<Index> to_index(std::span<const double> numbers) {
  Index index{};
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (!(std::abs(numbers[k]) < 0x1p31)) return std::nullopt;
    index[k] = static_cast<std::int32_t>(numbers[k]);
    if (index[k] != numbers[k]) return std::nullopt;
  }
  return index;
}

std::string element_name(Span name, std::span<const double> indices) {
  std::string text(name);
  for (const double& index : indices)
    text += fmt::format("{}{}", &index == indices.data() ? '[' : ',', index);
  return indices.empty() ? text : text + ']';
}

std::string element_name(Span name, const Index& index, std::size_t rank) {
  std::array<double, limits::indices> numbers{};
  std::copy(index.begin(), index.end(), numbers.begin());
  return element_name(name, std::span(numbers).first(rank));
}

std::string Element::name() const { return element_name(symbol->name, index, symbol->rank); }

std::string_view Symbol::description() const {
  constexpr std::string_view descriptions[] = {"a parameter", "a state", "a 'let'", "a mode",
                                               "a resource",  "a store", "a body"};
  return descriptions[static_cast<std::size_t>(kind)];
}

}  // namespace saltus::language
