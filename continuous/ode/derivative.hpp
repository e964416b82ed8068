#pragma once

#include <functional>
#include <saltus/continuous/steppers/stepper.hpp>
#include <saltus/core/model.hpp>
#include <span>
#include <vector>

namespace saltus {

/// state' = rate, within the scope. A state may have one for each arm of a mode; where none
/// applies it holds its value.
void derivative(const Scope& scope, Variable state, const Expr& rate);

/// Adds a term to a state's derivative, within the scope. There may be any number.
void add_flow(const Scope& scope, Variable state, const Expr& rate);

/// The same for a label's count, which then grows continuously.
void add_flow(const Scope& scope, Label label, const Expr& rate);

/// A right-hand side in C++. It must be smooth: give it any switch as one of the `inputs`.
struct NativeRates {
  std::vector<Variable> states;
  std::vector<Expr> inputs;
  std::function<void(double time, std::span<const double> states, std::span<const double> inputs,
                     std::span<double> rates)>
      function;
  Sparsity sparsity;  ///< Optional; it lets a large stiff system use a sparse Jacobian.
};

void derivatives(const Scope& scope, NativeRates rates);

/// Has the block that holds `state` use this stepper whenever it is not stiff.
void use_stepper(Model& model, Variable state, StepperFactory factory);

}  // namespace saltus
