#pragma once

#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {

/// One copy of a declaration: its loops' variables, and the arms that it stands in.
struct Site {
  Translator& translator;
  Place place;
  Scope scope;
  Span keyword;

  Context context(std::string_view role) const { return {translator, place, role}; }
};

/// Gives the states their initial values, each after those that it reads.
void set_initial_values(Translator& translator);

/// Collects errors, declaration by declaration. Returns whether there were none.
bool translate_all(const syntax::Declarations& declarations, Site site);

// There is one overload for each kind of declaration that does more than name values.

void translate(const syntax::Repeat& repeat, const Site& site);
void translate(const syntax::Mode& mode, const Site& site);
void translate(const syntax::Derivative& equation, const Site& site);
void translate(const syntax::Check& claim, const Site& site);
void translate(const syntax::Event& event, const Site& site);
void translate(const syntax::Process& process, const Site& site);
void translate(const syntax::Reaction& reaction, const Site& site);

void translate(const syntax::Record& record, const Site& site);
void translate(const syntax::Report& report, const Site& site);
void translate(const syntax::Plot& plot, const Site& site);
void translate(const syntax::Animate& animate, const Site& site);
void translate(const syntax::Defaults& defaults, const Site& site);

/// Applies `Overrides::record`, or else records the states if the file has named no columns.
void finish_columns(std::string_view replacement, Translator& translator);

}  // namespace saltus::language
