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

  Condition(Instance& instance, Component& reader, const Binding& binding);

  /// Call it from `predict`.
  Reading read(Kernel& kernel) {
    const double side = lone_ != nullptr && lone_->is_side ? lone_->constant : not_a_number;
    Reading reading = std::isnan(side)
                          ? compute(kernel)
                          : Reading{true, side > 0 ? above_ : (side < 0 ? below_ : on_)};
    reading.rose =
        !held_ && (reading.holds || (inputs_.is_passing(kernel) && holds_in_passing(kernel)));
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
  Reading compute(Kernel& kernel) const;
  bool holds_in_passing(Kernel& kernel) const;

  Inputs inputs_;
  const Track* lone_ = nullptr;  ///< Most conditions read one side and nothing else.
  bool below_ = false, on_ = false, above_ = false;  ///< Whether it holds, by that side.
  bool held_ = false;
};

}  // namespace saltus
