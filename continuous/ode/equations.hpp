#pragma once

#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/compiler.hpp>
#include <unordered_map>

namespace saltus {

/// `mode == index`, one of the conditions that make up an arm's scope.
struct ArmTest {
  Variable mode;
  double index;
};

std::vector<ArmTest> arm_tests(const Expr& active);

/// All the derivatives of a model, which are compiled together into blocks.
class Equations final : public Model::Part {
 public:
  struct Term {
    Expr active;
    Expr rate;
  };
  struct State {
    Variable variable;
    std::vector<Term> alternatives;  ///< At most one applies at a time.
    std::vector<Term> flows;
    std::vector<Expr> native_scopes;
    StepperFactory stepper;
    bool is_in_order = true;  ///< Each alternative is in a later arm than the one before.
  };
  struct Native {
    Expr active;
    std::shared_ptr<const NativeRates> rates;
  };

  /// Marks the variable as moving on first use. It must be of the given kind, or an import.
  State& state(Model& model, Variable variable,
               VariableInfo::Kind kind = VariableInfo::Kind::state);

  /// How many derivatives and flows the variable has been given.
  std::size_t term_count(Variable variable) const {
    const State& state = states_.at(index_.at(variable.id));
    return state.alternatives.size() + state.flows.size() + state.native_scopes.size();
  }

  std::vector<Native> natives;

  void compile(Compiler& compiler) const override;

 private:
  class Builder;

  std::vector<State> states_;
  std::unordered_map<std::uint32_t, std::size_t> index_;
};

}  // namespace saltus
