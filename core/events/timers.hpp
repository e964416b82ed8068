#pragma once

#include <saltus/core/events/event.hpp>

namespace saltus {

struct TimerSpec : EventSpec {
  std::optional<Amount> first;
  std::optional<Amount> gap;
};

class TimerDeclaration : public EventDeclaration<TimerDeclaration, TimerSpec> {
 public:
  using EventDeclaration::EventDeclaration;

  /// The absolute time from which an `every` counts, and at which it first fires.
  TimerDeclaration from(Amount time) {
    edit().first = std::move(time);
    return *this;
  }
};

/// Fires once. The time is read when the scope is entered; if it has passed, nothing fires.
TimerDeclaration at(const Scope& scope, Amount time, Action action = {});

/// Fires one gap after the scope is entered, and so on. The gap is read anew after each action,
/// and a constant one does not drift.
TimerDeclaration every(const Scope& scope, Amount gap, Action action = {});

}  // namespace saltus
