#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus::driving {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
using In = std::span<const double>;
using Out = std::span<double>;
using Rates = std::function<void(double, In, Out)>;

/// A system given by a function of absolute time, which counts its evaluations.
struct System final : OdeSystem {
  explicit System(Rates rates_of, Sparsity reads = {})
      : function(std::move(rates_of)), pattern(std::move(reads)) {}

  void rates(double time, In state, Out out) override {
    ++evaluations;
    latest = std::max(latest, time);
    function(now + time, state, out);
  }
  const Sparsity& sparsity() override { return pattern; }

  Rates function;
  Sparsity pattern;
  double now = 0;
  double latest = 0;  ///< The furthest local time asked for.
  int evaluations = 0;
};

/// Steps as a block does: each step starts on the polynomial of the one before.
struct Driver {
  Driver(const StepperFactory& factory, std::vector<double> start, Rates rates, Sparsity reads = {})
      : system(std::move(rates), std::move(reads)),
        stepper(factory(start.size())),
        state(std::move(start)),
        terms(state.size() * (stepper->degree() + 1)) {}

  /// Takes a step without moving along it.
  bool plan(double longest = infinity) {
    last = stepper->step(system, {state, 4e-16 * system.now, longest, tolerance}, terms);
    ++steps;
    return last.outcome == Step::Outcome::taken;
  }

  double value(std::size_t index, double time) const {
    const std::size_t count = stepper->degree() + 1;
    double sum = 0;
    for (std::size_t k = count; k-- > 0;) sum = sum * time + terms[index * count + k];
    return sum;
  }

  void move(double time) {
    for (std::size_t i = 0; i < state.size(); ++i) state[i] = value(i, time);
    system.now += time;
  }

  bool run_until(double end) {
    while (system.now < end) {
      if (!plan(end - system.now)) return false;
      move(last.length);
    }
    return true;
  }

  /// Stops where a state first passes `level`; false if `end` comes first.
  bool run_to_level(std::size_t index, double level, double end) {
    const bool below = state[index] < level;
    const auto passed = [&](double time) { return (value(index, time) < level) != below; };
    while (system.now < end && plan(end - system.now)) {
      double low = 0;
      double high = last.length;
      const bool found = passed(high);
      for (int round = 0; found && round < 60; ++round) {
        const double middle = (low + high) / 2;
        (passed(middle) ? high : low) = middle;
      }
      move(high);
      if (found) return true;
    }
    return false;
  }

  System system;
  std::unique_ptr<Stepper> stepper;
  std::vector<double> state, terms;
  Tolerance tolerance;
  Step last;
  int steps = 0;
};

}  // namespace saltus::driving
