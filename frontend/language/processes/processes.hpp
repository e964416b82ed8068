#pragma once

#include <saltus/frontend/language/blocks/coder.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

// What the rest of the translator calls for processes, resources, stores, tallies and notes.
namespace saltus::language {

/// These come before all else: they note the names that statements declare by using them.
void find_processes(const syntax::Declarations& declarations, Translator& translator);
void find_facilities(const syntax::Declarations& declarations, Translator& translator);
void find_tallies(const syntax::Declarations& declarations, Translator& translator);

/// Comes before the compiling of a whole routine, and says whether that must run as a process.
bool survey_routine(const syntax::Block& block, Translator& translator);

/// An action that makes each firing a process of its own.
Action as_process(Routine routine, Span origin, Translator& translator);

/// Spans the compiling of one block, and ends the derivatives of its attributes.
class AttributeScope {
 public:
  explicit AttributeScope(const Context& context);
  AttributeScope(const AttributeScope&) = delete;
  AttributeScope& operator=(const AttributeScope&) = delete;
  ~AttributeScope();

  void close() const;

 private:
  Translator& translator_;
  Coder& coder_;
};

/// Declares a resource or a store. Its value is its number among its kind.
Value define_facility(const Element& element, Translator& translator);

/// For each facility that is given a capacity, that capacity as a state with an initial value.
std::vector<const Element*> facility_capacities(Translator& translator);

/// `desk.busy` as an indexed name of its own. Null if the term is no member of a facility.
Symbol* facility_member(const Term& member, const Context& context);

/// Nothing if the term is no member of a facility.
std::optional<Value> evaluate_facility_member(const Term& member, const Context& context);

/// Null unless the term is the bare name of a tally.
const Observations* find_tally(const Term& term, Translator& translator);

}  // namespace saltus::language
