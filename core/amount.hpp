#pragma once

#include <concepts>
#include <functional>
#include <saltus/core/expression/formula.hpp>

namespace saltus {

class Run;

/// What an event does. It is given the run, so it captures only handles and serves every run.
/// All runs share it, on any thread: keep what it changes in a state or an `Owned` object.
using Action = std::function<void(Run&)>;

/// A number that a run works out when it needs it: an expression, or a function such as a draw.
class Amount {
 public:
  template <std::convertible_to<Expr> Value>
  Amount(const Value& value) : formula_(Expr(value)) {}

  template <std::invocable<Run&> Function>
  Amount(Function function) : function_(std::move(function)) {}

  double operator()(Run& run) const;

  /// Null for a function.
  const Expr* expr() const { return function_ ? nullptr : &formula_.expr(); }

 private:
  Formula formula_;
  std::function<double(Run&)> function_;
};

}  // namespace saltus
