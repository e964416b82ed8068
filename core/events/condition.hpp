#pragma once

#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

class Compiler;

/// A condition within a scope, for a component of `Stage::conditions` that must know when it turns
/// true. The component is touched whenever the answer may have changed.
class Condition {
 public:
  struct Reading {
    bool active;     ///< The scope applies.
    bool holds;      ///< Just after now.
    bool rose;       ///< It was false, and now holds, if only for this instant.
    bool undefined;  ///< It is not a number just after now.
  };

  static Binding compile(Compiler& compiler, const Expr& condition, const Expr& active);

  Condition(Instance& instance, Component& reader, const Binding& binding)
      : inputs_(instance, reader, binding) {}

  /// Call it from `predict`.
  Reading read(Kernel& kernel) {
    const Tape& tape = inputs_.shape().tape();
    const double* registers = inputs_.evaluate(kernel);
    const double value = registers[tape.output(0)];
    Reading reading{std::abs(registers[tape.output(1)]) > 0, std::abs(value) > 0, false,
                    std::isnan(value)};
    reading.rose = !held_ && (reading.holds || holds_in_passing(kernel));
    held_ = reading.holds;
    return reading;
  }

  /// As last read.
  bool holds() const { return held_; }

  /// Whether it holds at this very instant, with every gap that is on its boundary taken as zero.
  bool holds_now(Kernel& kernel) const;

  /// The sides and other steady variables that it reads.
  std::span<Track* const> tracks() const { return inputs_.tracks(); }

 private:
  bool holds_in_passing(Kernel& kernel) const;

  Inputs inputs_;
  bool held_ = false;
};

}  // namespace saltus
