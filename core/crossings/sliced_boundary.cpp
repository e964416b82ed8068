#include <algorithm>
#include <saltus/core/crossings/sliced_boundary.hpp>
#include <saltus/core/run.hpp>

namespace saltus {

SlicedBoundary::SlicedBoundary(Instance& instance, const Plan& plan) : Boundary(instance, plan) {
  const Expr* moving = &plan.gap;
  if (moving->op() == Op::negate) {
    moving = &moving->operand(0);
    level_.factor = -1;
  } else if (moving->op() == Op::subtract || moving->op() == Op::add) {
    const bool is_second = !moving->operand(0).moves();
    if (!is_second && moving->operand(1).moves()) return;
    if (is_second && moving->op() == Op::subtract) level_.factor = -1;
    moving = &moving->operand(is_second ? 1 : 0);
  }
  if (moving->op() == Op::curve) level_.curve = &instance.claim(moving->variable());
}

[[gnu::flatten]] void SlicedBoundary::predict(Kernel& kernel, Change change) {
  if (change == Change::smooth && level_.margin > 0) {
    const double drift = kernel.value(*level_.curve) - level_.value;
    if (std::abs(drift) < level_.margin) [[likely]] {
      const double gap = level_.gap + level_.factor * drift;
      motion_ = gap - std::exchange(gap_, gap);
      looked_at_ = kernel.now();
      return;
    }
  }
  look(kernel, change);
}

[[gnu::noinline]] void SlicedBoundary::look(Kernel& kernel, Change change) {
  const double* registers = inputs_.evaluate(kernel);
  const double gap = registers[inputs_.shape().tape().output(0)];
  const double slope = registers[inputs_.shape().tape().output(1)];
  const bool is_new_tick = std::exchange(looked_at_, kernel.now()) != kernel.now();
  const double earlier_motion = motion_;
  if (is_new_tick) motion_ = gap - gap_;
  gap_ = gap;

  const double blur = std::abs(slope) * (with_slack(kernel.now()) - kernel.now());
  const bool on_boundary = gap == 0 || (std::abs(gap) <= blur && blur < infinity);
  const double side = on_boundary ? sign_of(std::isnan(slope) ? 0 : slope) : sign_of(gap);
  const double old = side_.constant;
  on_boundary_at_ = on_boundary ? kernel.now() : not_a_number;
  // A tick's first look comes before any block, so a jump there is only a corner of the curve.
  const bool arrives =
      change != Change::jump ? on_boundary || side == -old : on_boundary && is_new_tick;
  if (arrives && std::abs(old) == 1) pass(kernel, 0);
  if (set_side(kernel, side)) flipped_at_ = kernel.now();

  if (level_.curve != nullptr) {
    level_.value = kernel.value(*level_.curve);
    level_.gap = gap;
    // Out of its scope the gap is not a number, wherever the curve goes.
    level_.margin = on_boundary ? 0 : (std::isnan(gap) ? infinity : std::abs(gap) / 2);
  }
  if (!traits().passive) keep_run_alive(kernel, is_new_tick, earlier_motion);
}

/// A run without an end time lasts while a crossing is to come, as it does by next event.
void SlicedBoundary::keep_run_alive(Kernel& kernel, bool is_new_tick, double earlier_motion) {
  const std::span<Track* const> curves = inputs_.moving();
  const auto lives_on = [](const Track* curve) {
    return curve->writer != nullptr && curve->writer->due() == some_tick;
  };
  if (curves.empty() || std::ranges::any_of(curves, lives_on)) return;

  const double side = side_.constant;
  bool may_cross = false;
  if (curves.size() == 1 && curves[0] == &kernel.run().track(clock_time)) {
    may_cross =
        (is_booked() && is_new_tick && motion_ * side < 0) || may_cross_by_the_clock(kernel);
  } else if (!std::isnan(gap_)) {
    // Of a body or a native curve only the past ticks tell: is the gap closing, or turning to?
    level_.margin = 0;
    const bool is_opening = motion_ * side >= 0 && (motion_ - earlier_motion) * side >= 0;
    may_cross = !is_new_tick || !is_opening;
  }
  if (may_cross != is_booked()) kernel.book(*this, may_cross ? some_tick : never);
}

bool SlicedBoundary::may_cross_by_the_clock(Kernel& kernel) const {
  const Tape& tape = inputs_.shape().tape();
  auto* registers = kernel.workspace().take<Interval>(tape.register_count());
  registers[0] = {kernel.now(), infinity};
  inputs_.load_steady(kernel, registers);
  tape.run(registers);
  const Interval& slope = registers[tape.output(1)];
  const bool may_close =
      (side_.constant >= 0 && slope.low < 0) || (side_.constant <= 0 && slope.high > 0);
  return may_close && registers[tape.output(0)].contains(0);
}

bool SlicedBoundary::is_pushed_through(const SinceBlock& block) const {
  if (!(flipped_at_ >= block.time)) return false;
  const double slope = inputs_.evaluate(instance_.kernel())[inputs_.shape().tape().output(1)];
  // A native right-hand side gives no slope, so there the last tick's motion stands in.
  return (slope != 0 ? slope : motion_) * side_.constant > 0;
}

}  // namespace saltus
