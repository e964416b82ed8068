#pragma once

#include <optional>
#include <saltus/continuous/ode/launch.hpp>

namespace saltus {

/// A pole that drives a state back, so that the true solution never reaches it.
struct Barrier {
  std::size_t state;
  double distance;  ///< Of that state from the pole, at the start of the step.
  double age = 0;   ///< At which the step crosses it, if it does.
};

/// The places where a denominator in a block's rates is zero. With a tiny K, -s / (K + s) is -1 on
/// both sides of its pole, so no error estimate sees that the flow turns round just before it.
class Poles {
 public:
  explicit Poles(const Binding& binding);

  bool empty() const { return denominators_.empty(); }

  /// Looks over the step just made. A zero that is removable, or that draws the states in, passes.
  std::optional<Barrier> crossed(const Launch& launch, double length) const;

  /// Those that are no further than `reach` from a state, itself as near to zero.
  std::vector<Barrier> within(const Launch& launch, double reach) const;

 private:
  /// One that reads a state whose own rate it is in.
  struct Denominator {
    std::vector<std::size_t> slots;
    Tape tape;  ///< Over those slots alone.
  };
  class Approach;

  std::size_t slot_count_;
  std::size_t register_count_ = 0;
  std::vector<Denominator> denominators_;
};

}  // namespace saltus
