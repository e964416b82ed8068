#pragma once

#include <saltus/core/expression/rewrite.hpp>
#include <saltus/frontend/language/load.hpp>
#include <saltus/frontend/sbml/translation/mathematics.hpp>

namespace saltus::sbml {

/// Gives each symbol its expression. A rule is written out wherever it is read; any other initial
/// value is a parameter, so that a run can replace it; and what changes from there is a state.
class Values final : public Mathematics {
 public:
  /// Declares the states, without their initial values.
  Values(const SymbolTable& symbols, LoadedModel& loaded);

  Expr value(const Symbol& symbol, Era era = Era::running) override;

  /// A species' amount or concentration; anything else's value.
  Expr quantity(const Symbol& symbol, bool as_concentration, Era era = Era::running);

  Variable state(const Symbol& symbol) const { return states_.at(&symbol); }

  /// What to multiply the symbol's value by, to get its state's.
  Expr scale(const Symbol& symbol);

  /// How much a reaction's unit of extent adds to the species' amount.
  Expr gain(const Symbol& species, const Symbol::Role& role);

  /// The derivative of the symbol's state.
  Expr rate(const Symbol& symbol);

  /// Sets the states' initial values, and lists the parameters and a tolerance to suit their size.
  void declare_initial_values();

 private:
  /// What is worked out once for a symbol. The first three go with `Era`.
  enum class Aspect : std::uint8_t { before, start, running, rate, parameter };

  Expr delayed(const Expr& running, const Expr& before, const Expr& lag) override;
  Expr slope(const Expr& running, Era era, const ::SBase* place) override;

  Expr once(const Symbol& symbol, Aspect aspect, const std::function<Expr()>& work_out);
  Expr converted(const Expr& expr, const Symbol& species, bool from_concentration,
                 bool to_concentration, Era era);
  Expr initial_formula(const Symbol& symbol, Era era);
  Expr initial_value(const Symbol& symbol);
  Expr held(const Symbol& symbol);
  bool has_own_past(const Symbol& symbol);
  double number_of(const Expr& initial) const;

  LoadedModel& loaded_;
  Model& model_;
  std::map<const Symbol*, Variable> states_;
  std::unordered_map<std::uint32_t, const Symbol*> owners_;  ///< Of the states.
  std::unordered_map<std::uint32_t, double> numbers_;        ///< Of the parameters.
  std::map<std::pair<const Symbol*, Aspect>, std::optional<Expr>> known_;
  std::optional<Variable> start_time_;
};

}  // namespace saltus::sbml
