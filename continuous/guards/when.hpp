#pragma once

#include <saltus/core/events/event.hpp>
#include <saltus/core/simulation.hpp>

namespace saltus {

class WhenDeclaration : public EventDeclaration<WhenDeclaration, EventSpec> {
 public:
  using EventDeclaration::EventDeclaration;

  /// What follows if its firings pile up on a finite time. Without it, the run then fails.
  WhenDeclaration settle(Action action) {
    edit().settle = std::move(action);
    return *this;
  }
};

/// Fires at each instant where the condition turns true, which is predicted and booked.
WhenDeclaration when(const Scope& scope, const Expr& condition, Action action = {});

/// Runs to the end of the first instant at which the condition holds, found as `when` finds it,
/// and gives `Outcome::paused`; or to `limit`.
Outcome run_until(Simulation& simulation, const Expr& condition, double limit = infinity);

}  // namespace saltus
