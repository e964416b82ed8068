#pragma once

#include <saltus/continuous/bodies/bodies.hpp>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <unordered_set>

namespace saltus::language {

/// The bodies of a file, as far as they have been declared.
struct Cast {
  /// By where the name stands in the text.
  std::unordered_map<const char*, const syntax::Declaration*> declarations;
  const syntax::Declaration* world_declaration = nullptr;
  std::optional<World> world;

  std::unordered_map<const Element*, Bodies> declared;
  std::size_t next_element = 0;
  bool is_declaring = false;
  bool has_draws = false;
  std::vector<std::pair<std::uint32_t, Span>> places;  ///< By rising id.

  std::vector<Variable> reads;                  ///< Of all their arguments.
  std::unordered_set<std::uint32_t> variables;  ///< That stand for their members.

  /// "ball", "balls", "wall" or "world".
  Span keyword_of(const Element& element) const {
    return declarations.at(element.span.data())->keyword;
  }
};

World& world_of(Translator& translator);

/// Null unless the term names a body, a group or a member of one.
Symbol* body_symbol(const Term& term, const Context& context);

/// The one body, or the group, that an element declares.
const Bodies& bodies_of(Element& element, Translator& translator);

/// The group that a term names by its first indices, which must be known now.
Element& group_element(const Term& term, Symbol& symbol, const Context& context);

bool is_member(const Bodies& group, double index);

/// Counts from 1. Throws ModelError if there is no such member.
Body member_of(const Bodies& group, Span name, double index);

}  // namespace saltus::language
