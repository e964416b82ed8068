#pragma once

#include <saltus/core/crossings/boundary.hpp>

namespace saltus {

/// A boundary under time slicing: it looks at the gap on ticks and after jumps, and predicts
/// nothing. Its binding gives the gap and the gap's slope.
class SlicedBoundary final : public Boundary {
 public:
  SlicedBoundary(Instance& instance, const Plan& plan) : Boundary(instance, plan) {}

  void predict(Kernel& kernel, Change change) override {
    const double* registers = inputs_.evaluate(kernel);
    const double gap = registers[inputs_.shape().tape().output(0)];
    const double slope = registers[inputs_.shape().tape().output(1)];
    // A native right-hand side gives no slope, so there the last tick's motion stands in.
    if (slope != 0 || change != Change::jump) heading_ = slope != 0 ? slope : gap - gap_;
    gap_ = gap;

    const double blur = std::abs(slope) * (with_slack(kernel.now()) - kernel.now());
    const bool on_boundary = gap == 0 || (std::abs(gap) <= blur && blur < infinity);
    const double side = on_boundary ? sign_of(std::isnan(slope) ? 0 : slope) : sign_of(gap);
    const double old = side_.constant;
    on_boundary_at_ = on_boundary ? kernel.now() : not_a_number;
    if (change != Change::jump && std::abs(old) == 1 && (on_boundary || side == -old)) {
      pass(kernel, 0);
    }
    if (set_side(kernel, side)) flipped_at_ = kernel.now();
  }

  bool is_pushed_through(const SinceBlock& block) const override {
    return flipped_at_ >= block.time && heading_ * side_.constant > 0;
  }

 private:
  double gap_ = 0;
  double heading_ = 0;
  double flipped_at_ = not_a_number;
};

}  // namespace saltus
