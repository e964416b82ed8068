#pragma once

#include <Eigen/Core>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/variables/explicit_curves.hpp>

namespace saltus {

using VectorView = Eigen::Map<const Eigen::VectorXd>;
using MutableVectorView = Eigen::Map<Eigen::VectorXd>;

inline VectorView view_of(std::span<const double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

/// `derivatives` on Eigen vectors: `function(time, states, inputs, rates)`.
template <std::invocable<double, VectorView, VectorView, MutableVectorView> Function>
void derivatives(const Scope& scope, std::vector<Variable> states, std::vector<Expr> inputs,
                 Function function, Sparsity sparsity = {}) {
  const auto on_spans = [function](double time, std::span<const double> x,
                                   std::span<const double> u, std::span<double> rates) {
    function(time, view_of(x), view_of(u),
             MutableVectorView(rates.data(), static_cast<Eigen::Index>(rates.size())));
  };
  derivatives(scope, {std::move(states), std::move(inputs), on_spans, std::move(sparsity)});
}

/// `computed` on an Eigen vector: `when(model, native_guard(...) <= 0, ...)`.
template <std::invocable<double, VectorView> Function>
Variable native_guard(Model& model, std::string name, std::vector<Variable> inputs,
                      Function function) {
  return computed(model, std::move(name), std::move(inputs),
                  [function](double time, std::span<const double> values) -> double {
                    return function(time, view_of(values));
                  });
}

}  // namespace saltus
