#pragma once

#include <saltus/frontend/language/declarations/translate.hpp>

// What the rest of the translator needs to know of `world`, `ball`, `balls`, `wall` and `hit`.
// The value of a body's name is its id, which only a member or a `hit` may read.

namespace saltus::language {

/// Finds their declarations, before any name is worked out.
void note_bodies(const syntax::Declarations& declarations, Translator& translator);

/// Declares it, after all bodies that come before it in the file.
Value define_body(const Element& element, Translator& translator);

/// Nothing unless the term is a member of a body or of the world.
std::optional<Value> body_member(const Term& term, const Context& context);

/// For such a member, what has a block assign it; else null.
std::function<void(const Expr&)> body_writer(const Term& term, const Context& context);

/// False unless the event is a `when hit(...)`.
bool translate_hit(const syntax::Event& event, const Site& site);

/// Sets the finished model up once, to refuse at their line bodies that overlap or cannot be.
/// Where that depends on a draw, it is left to each run.
void try_out_bodies(Translator& translator);

/// For an initial value: replaces what it reads of bodies by what the bodies start from.
void read_through_bodies(std::vector<Variable>& reads, Translator& translator);

}  // namespace saltus::language
