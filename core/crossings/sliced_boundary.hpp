#pragma once

#include <saltus/core/crossings/boundary.hpp>

namespace saltus {

/// A booking for this time never comes due. It keeps a run alive while any tick may bring an event.
inline constexpr Time some_tick{std::numeric_limits<double>::max()};

/// A boundary under time slicing: it looks at the gap on ticks and after jumps, and predicts
/// nothing. Its binding gives the gap and the gap's slope.
class SlicedBoundary final : public Boundary {
 public:
  SlicedBoundary(Instance& instance, const Plan& plan);

  void predict(Kernel& kernel, Change change) override;
  bool is_pushed_through(const SinceBlock& block) const override;

 private:
  /// A gap that is one curve, or its negative, plus something steady. It keeps its side for as long
  /// as the curve stays within `margin` of where it was.
  struct Level {
    Track* curve = nullptr;
    double factor = 1;
    double value = 0;
    double gap = 0;
    double margin = 0;
  };

  void look(Kernel& kernel, Change change);
  void keep_run_alive(Kernel& kernel, bool is_new_tick, double earlier_motion);
  bool may_cross_by_the_clock(Kernel& kernel) const;

  Level level_;
  double gap_ = not_a_number;
  double motion_ = not_a_number;  ///< Of the gap, over the last tick.
  double looked_at_ = not_a_number;
  double flipped_at_ = not_a_number;
};

}  // namespace saltus
