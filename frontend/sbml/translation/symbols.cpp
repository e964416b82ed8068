#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <saltus/frontend/sbml/translation/symbols.hpp>

namespace saltus::sbml {

using Kind = Symbol::Kind;

SymbolTable::SymbolTable(const ::Model& model) : model_(model) {
  for (const ::Compartment* compartment : items(model.getListOfCompartments())) {
    Symbol& symbol =
        add(Kind::compartment, compartment->getId(), compartment, compartment->getConstant());
    if (compartment->isSetSize() || model.getLevel() == 1) symbol.number = compartment->getSize();
  }
  for (const ::Parameter* parameter : items(model.getListOfParameters())) {
    add_parameter(parameter->getId(), *parameter);
  }
  for (const ::Species* species : items(model.getListOfSpecies())) add_species(*species);
  for (const ::Reaction* reaction : items(model.getListOfReactions())) add_reaction(*reaction);
  for (const ::Rule* rule : items(model.getListOfRules())) {
    if (has_math(rule)) add_rule(*rule);
  }
  for (const ::InitialAssignment* assignment : items(model.getListOfInitialAssignments())) {
    if (has_math(assignment)) add_initial_assignment(*assignment);
  }
  for (const ::Event* event : items(model.getListOfEvents())) {
    for (const ::EventAssignment* assignment : items(event->getListOfEventAssignments())) {
      if (has_math(assignment)) target(assignment->getVariable(), assignment).is_assigned = true;
    }
  }
}

Symbol* SymbolTable::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

Symbol& SymbolTable::at(const std::string& name, const ::SBase* place) const {
  Symbol* symbol = find(name);
  if (symbol == nullptr) refuse(place, "unknown name '{}'{}", name, suggest(name));
  return *symbol;
}

std::string SymbolTable::suggest(const std::string& name) const {
  std::vector<std::string_view> known;
  known.reserve(by_name_.size());
  for (const auto& entry : by_name_) known.emplace_back(entry.first);
  return language::did_you_mean(name, known);
}

// Level 1 has no way to say what is constant.
Symbol& SymbolTable::add(Kind kind, const std::string& name, const ::SBase* element,
                         bool is_constant) {
  Symbol& symbol =
      symbols_.emplace_back(Symbol{kind, name, element, is_constant && model_.getLevel() > 1});
  if (!name.empty() && !by_name_.emplace(name, &symbol).second) {
    refuse(element, "'{}' is declared twice", name);
  }
  return symbol;
}

void SymbolTable::add_parameter(const std::string& name, const ::Parameter& parameter) {
  Symbol& symbol = add(Kind::parameter, name, &parameter, parameter.getConstant());
  if (parameter.isSetValue()) symbol.number = parameter.getValue();
}

void SymbolTable::add_species(const ::Species& species) {
  Symbol& symbol = add(Kind::species, species.getId(), &species, species.getConstant());
  symbol.compartment = &at(species.getCompartment(), &species);
  const auto* compartment = dynamic_cast<const ::Compartment*>(symbol.compartment->element);
  if (compartment == nullptr) {
    refuse(&species, "'{}' is in '{}', which is not a compartment", symbol.name,
           species.getCompartment());
  }
  const bool is_point = compartment->getSpatialDimensionsAsDouble() == 0 &&
                        !compartment->isSetSize() &&
                        model_.getInitialAssignment(compartment->getId()) == nullptr &&
                        model_.getRule(compartment->getId()) == nullptr;
  symbol.means_concentration = !species.getHasOnlySubstanceUnits() && !is_point;
  if (species.isSetInitialAmount() && species.isSetInitialConcentration()) {
    refuse(&species, "'{}' has both an initial amount and an initial concentration", symbol.name);
  }
  symbol.starts_as_concentration = species.isSetInitialConcentration();
  if (species.isSetInitialConcentration()) symbol.number = species.getInitialConcentration();
  if (species.isSetInitialAmount()) symbol.number = species.getInitialAmount();

  const std::string& factor = species.isSetConversionFactor() ? species.getConversionFactor()
                                                              : model_.getConversionFactor();
  if (!factor.empty()) symbol.conversion_factor = &at(factor, &species);
}

void SymbolTable::add_reaction(const ::Reaction& reaction) {
  Symbol& symbol = add(Kind::reaction, reaction.getId(), &reaction, false);
  if (reaction.isSetFast() && reaction.getFast()) {
    refuse(&reaction, "'{}' is a fast reaction, which Saltus does not simulate", symbol.name);
  }
  if (const ::KineticLaw* law = reaction.getKineticLaw(); has_math(law)) {
    symbol.definition = law;
    for (unsigned i = 0; i < law->getNumParameters(); ++i) {
      add_parameter(symbol.name + "." + law->getParameter(i)->getId(), *law->getParameter(i));
    }
  }
  for (unsigned i = 0; i < reaction.getNumReactants(); ++i) {
    add_role(symbol, *reaction.getReactant(i), -1);
  }
  for (unsigned i = 0; i < reaction.getNumProducts(); ++i) {
    add_role(symbol, *reaction.getProduct(i), 1);
  }
}

void SymbolTable::add_role(const Symbol& reaction, const ::SpeciesReference& reference,
                           double sign) {
  const bool is_level_3 = model_.getLevel() >= 3;
  Symbol& stoichiometry = add(Kind::stoichiometry, reference.getId(), &reference,
                              is_level_3 && reference.getConstant());
  if (reference.isSetStoichiometry() || !is_level_3) {
    stoichiometry.number = reference.getStoichiometry() / reference.getDenominator();
  }
  if (has_math(reference.getStoichiometryMath())) {
    stoichiometry.definition = reference.getStoichiometryMath();
  }

  Symbol& symbol = at(reference.getSpecies(), &reference);
  const auto* species = dynamic_cast<const ::Species*>(symbol.element);
  if (species == nullptr) refuse(&reference, "'{}' is not a species", symbol.name);
  if (species->getBoundaryCondition()) return;
  if (symbol.is_declared_constant) {
    refuse(&reference, "'{}' changes the constant '{}'; make that a boundary condition",
           reaction.name, symbol.name);
  }
  symbol.roles.push_back({&reaction, &stoichiometry, sign});
}

Symbol& SymbolTable::target(const std::string& name, const ::SBase* place) const {
  Symbol& symbol = at(name, place);
  if (symbol.kind == Kind::reaction || symbol.is_declared_constant) {
    refuse(place, "'{}' is {}, so nothing may change it", name,
           symbol.is_declared_constant ? "constant" : "a reaction");
  }
  if (symbol.definition != nullptr) {
    refuse(place, "'{}' has an assignment rule, so nothing else may change it", name);
  }
  return symbol;
}

void SymbolTable::add_rule(const ::Rule& rule) {
  if (rule.isAlgebraic())
    refuse(&rule, "this is an algebraic rule, which Saltus does not simulate");
  Symbol& symbol = target(rule.getVariable(), &rule);
  if (symbol.rate_rule != nullptr) refuse(&rule, "'{}' has two rules", symbol.name);
  if (!symbol.roles.empty()) {
    refuse(&rule, "both a rule and the reaction '{}' change '{}'; make it a boundary condition",
           symbol.roles.front().reaction->name, symbol.name);
  }
  (rule.isRate() ? symbol.rate_rule : symbol.definition) = &rule;
}

void SymbolTable::add_initial_assignment(const ::InitialAssignment& assignment) {
  Symbol& symbol = at(assignment.getSymbol(), &assignment);
  if (symbol.initial_assignment != nullptr || symbol.definition != nullptr) {
    refuse(&assignment, "the initial value of '{}' is given twice", symbol.name);
  }
  symbol.initial_assignment = &assignment;
  symbol.starts_as_concentration = symbol.means_concentration;
}

}  // namespace saltus::sbml
