#pragma once

#include <optional>
#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

/// What an event's block has done since it began.
struct SinceBlock {
  double time;
  std::uint64_t wave;
  bool assigned_a_curve;
};

/// Keeps a side variable at the sign that a gap `left - right` has just after the present time.
/// Comparisons read the side, and so are steady between its crossings.
class Boundary : public Component {
 public:
  struct Plan {
    Binding binding;
    Variable side;
    Expr gap;  ///< For messages.
    Traits traits;
    std::optional<Variable> sliding;  ///< Is 1 while the state slides along it.
    bool is_relay = false;            ///< A derivative is discontinuous across it.
  };

  /// The component that writes a track, if the track is a side.
  static Boundary* of(const Track& track) {
    return track.is_side ? static_cast<Boundary*>(track.writer) : nullptr;
  }

  /// The side at this very instant: 0 on the boundary, whichever way the gap is going.
  double side_now(const Kernel& kernel) const {
    return on_boundary_at_ == kernel.now() ? 0 : side_.constant;
  }

  /// Whether the block has failed to turn the gap back, so that the flow carries it on through.
  virtual bool is_pushed_through(const SinceBlock& block) const = 0;

  Description describe() const override { return {"crossing", instance_.text(plan_.gap) + " = 0"}; }

 protected:
  Boundary(Instance& instance, const Plan& plan)
      : Component(plan.traits),
        inputs_(instance, *this, plan.binding),
        side_(instance.claim(plan.side)),
        plan_(plan),
        instance_(instance) {
    side_.writer = this;
    side_.is_side = true;
  }

  /// True if that is a change.
  bool set_side(Kernel& kernel, double side) {
    const double old = side_.constant;
    if (side == old || (std::isnan(side) && std::isnan(old))) return false;
    side_.constant = side;
    kernel.publish(side_, Change::jump);
    return true;
  }

  /// Tells the readers of a side that holds for this instant only.
  void pass(Kernel& kernel, double side) {
    side_.passing = side;
    side_.passing_wave = kernel.wave();
    kernel.publish(side_, Change::jump);
  }

  Inputs inputs_;
  Track& side_;
  double on_boundary_at_ = not_a_number;
  const Plan& plan_;
  const Instance& instance_;
};

}  // namespace saltus
