#pragma once

#include <optional>
#include <saltus/core/model.hpp>
#include <string>
#include <vector>

namespace saltus {

/// An event in two steps, as SBML has them. It is *triggered* when its condition turns true, and
/// *executed* after its delay; any number of its executions may be pending at once.
///
/// Unlike `when`, it tells an instant from what follows it: `t >= 2` triggers at 2, and `t > 2`
/// just after all that happens at 2, samples included.
struct Trigger {
  /// state := value * scale. The scale is always read as the execution begins.
  struct Assignment {
    Variable state;
    Expr value;
    Expr scale = 1.0;
  };

  /// When the values of the assignments are read.
  enum class Values : std::uint8_t { at_trigger, at_execution };

  std::string name;  ///< If it is not empty, executions are counted and logged under it.
  Expr condition;
  std::vector<Assignment> assignments;  ///< Made together.
  Action action;                        ///< Follows the assignments.
  Expr delay = 0.0;                     ///< Read when it is triggered.

  /// Of the executions due at one instant, the highest goes first, and equals in random order.
  /// Priorities are read anew after each. Those with none follow, in the order of declaration.
  std::optional<Expr> priority;

  Values values = Values::at_trigger;
  bool persistent = true;       ///< If not, pending executions lapse when the condition does.
  bool initially_true = false;  ///< What the condition counts as before the start.
};

void add_trigger(Model& model, Trigger trigger);

}  // namespace saltus
