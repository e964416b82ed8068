#pragma once

#include <saltus/continuous/triggers/trigger.hpp>
#include <saltus/core/expression/shape.hpp>

namespace saltus::triggers {

/// One trigger, compiled.
struct TriggerPlan {
  struct Assignment {
    Variable state;
    Formula value, scale;
  };

  Trigger declared;
  std::optional<Label> label;
  std::uint32_t index = 0;  ///< In the order of declaration.
  std::uint32_t queue_slot = 0;

  Binding binding;  ///< The condition, on the sides of its boundaries.
  Formula condition, delay, priority;
  std::vector<Assignment> assignments;

  /// The triggers whose conditions compare a curve and read a state that this one assigns.
  std::vector<std::uint32_t> disturbed;
};

}  // namespace saltus::triggers
