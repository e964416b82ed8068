#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <saltus/frontend/sbml/translation/libsbml.hpp>
#include <unordered_map>

namespace saltus::sbml {

/// Something in a model that has a value, and all that the file says of it.
struct Symbol {
  enum class Kind { compartment, species, parameter, stoichiometry, reaction };

  /// A reaction's part in changing a species.
  struct Role {
    const Symbol* reaction;
    const Symbol* stoichiometry;
    double sign;
  };

  Kind kind;
  std::string name;  ///< A reaction's own parameter is `reaction.parameter`.
  const ::SBase* element;
  bool is_declared_constant = false;

  std::optional<double> number;                 ///< Its initial value, as an attribute.
  const ::SBase* initial_assignment = nullptr;  ///< Comes before `number`.
  std::shared_ptr<const ::ASTNode> setting;     ///< From the user. Comes before both.

  const ::SBase* definition = nullptr;  ///< An assignment rule, a kinetic law or the like.
  const ::SBase* rate_rule = nullptr;
  bool is_assigned = false;  ///< By an event.

  // Of a species.
  const Symbol* compartment = nullptr;
  const Symbol* conversion_factor = nullptr;
  bool means_concentration = false;      ///< In formulas.
  bool starts_as_concentration = false;  ///< What its initial value gives.
  std::vector<Role> roles;

  std::string spelled(bool as_concentration) const {
    return as_concentration ? "[" + name + "]" : name;
  }

  bool has_value() const {
    return number || setting || initial_assignment != nullptr || definition != nullptr;
  }
  bool is_state() const { return rate_rule != nullptr || is_assigned || !roles.empty(); }
  bool varies() const { return definition != nullptr || is_state(); }

  /// Whether a species is kept as a concentration. Where anything else moves it or its compartment,
  /// it is kept as an amount, which is what a change of size leaves alone.
  bool holds_concentration() const {
    return means_concentration && roles.empty() && !compartment->varies();
  }
};

/// The symbols of a model that has no submodels. It refuses what is contradictory or not simulated.
class SymbolTable {
 public:
  explicit SymbolTable(const ::Model& model);

  const ::Model& model() const { return model_; }
  const std::deque<Symbol>& all() const { return symbols_; }

  /// Null if there is none.
  Symbol* find(const std::string& name) const;

  /// Refuses an unknown name, at `place`.
  Symbol& at(const std::string& name, const ::SBase* place) const;

  /// "; did you mean 'x'?", or nothing.
  std::string suggest(const std::string& name) const;

 private:
  Symbol& add(Symbol::Kind kind, const std::string& name, const ::SBase* element, bool is_constant);
  void add_parameter(const std::string& name, const ::Parameter& parameter);
  void add_species(const ::Species& species);
  void add_reaction(const ::Reaction& reaction);
  void add_role(const Symbol& reaction, const ::SpeciesReference& reference, double sign);
  void add_rule(const ::Rule& rule);
  void add_initial_assignment(const ::InitialAssignment& assignment);
  Symbol& target(const std::string& name, const ::SBase* place) const;

  const ::Model& model_;
  std::deque<Symbol> symbols_;
  std::unordered_map<std::string, Symbol*> by_name_;
};

}  // namespace saltus::sbml
