#pragma once

#include <functional>
#include <saltus/core/curves/segment.hpp>
#include <saltus/core/run.hpp>
#include <vector>

namespace saltus {

/// A state whose curve actions give outright, with `follow`. `run.set` makes it a constant again.
Variable curve(Model& model, std::string name, Amount initial = 0.0);

/// Each replaces the variable's curve from now on, as a function of the time since now.
/// A polynomial's coefficients go from the constant term up.
void follow(Run& run, Variable variable, std::initializer_list<double> polynomial);
void follow(Run& run, Variable variable, Polynomial polynomial);
void follow(Run& run, Variable variable, const Exponential& curve);
void follow(Run& run, Variable variable, const Sinusoid& curve);

/// The engine cannot see into a function, so it follows it by adaptive sampling, ahead of the
/// clock. That can miss a spike between samples, which an expression's bounds never do.
void follow(Run& run, Variable variable, std::function<double(double)> function);

/// A variable that is a function of the time and other variables, followed in the same way.
/// Comparing it with zero makes a native guard.
Variable computed(Model& model, std::string name, std::vector<Variable> inputs,
                  std::function<double(double, std::span<const double>)> function);

}  // namespace saltus
