#pragma once

#include <optional>
#include <saltus/core/kernel/instance.hpp>
#include <string>
#include <vector>

namespace saltus {

/// What a model says of one reaction.
struct Reaction {
  struct Transfer {
    Variable state;
    double amount;  ///< Net, and not 0.
  };

  Expr from, to, rate;
  Action action;
  std::optional<Label> label;
  std::string description;

  /// Of one jump. Empty if it only flows.
  std::vector<Transfer> transfers;

  /// Where it flows, and where it jumps.
  Expr flows = 0.0;
  Expr jumps = 0.0;

  /// If it does both: whether it flows now, and how far it has flowed since it began to.
  std::optional<Variable> flowing, extent;

  /// For messages.
  std::string name(const Instance& instance) const;
};

}  // namespace saltus
