#include <algorithm>
#include <saltus/continuous/ode/pulses.hpp>

namespace saltus {

Interval bounds_of(const Segment& curve, const Time& now, double length) {
  const double age = now - curve.origin;
  if (age != 0 || curve.form != Segment::Form::polynomial) {
    Row<Interval> row;
    curve.expand({age, age + length}, 1, 0, row);
    return row[0];
  }
  // The block's own steps, by Horner's rule with no care for round-off, which is far quicker.
  Interval bounds;
  for (std::size_t k = curve.count; k-- > 0;) {
    bounds.low = curve.terms[k] + std::min(0.0, length * bounds.low);
    bounds.high = curve.terms[k] + std::max(0.0, length * bounds.high);
  }
  return bounds;
}

double length_before_pulse(const Launch& launch, double length, double last_length) {
  // A pulse may rise to a negligible height from afar, and then only so many times a step.
  constexpr double negligible_height = 1e-20, steepest_rise = 1e4;
  const Tape& tape = launch.variant.pulses;
  const std::span<Track* const> moving = launch.inputs.moving();
  const Time now = launch.kernel.time();
  for (std::size_t i = 0; i < moving.size(); ++i) {
    launch.registers[i] = moving[i]->segment.value_at(now);
  }
  tape.run(launch.registers);
  auto* bounds = launch.kernel.workspace().take<Interval>(tape.register_count());
  std::copy_n(launch.registers, tape.register_count(), bounds);

  const auto is_clear = [&] {
    for (std::size_t i = 0; i < moving.size(); ++i) {
      bounds[i] = bounds_of(moving[i]->segment, now, length);
    }
    tape.rerun(bounds);
    for (std::size_t i = 0; i < tape.output_count(); ++i) {
      const double height = bounds[tape.output(i)].magnitude();
      const double allowed = steepest_rise * std::abs(launch.registers[tape.output(i)]);
      // A pole needs no help to be seen, and closing in on a removable one would only lose digits.
      if (height > allowed && height > negligible_height && height < infinity) return false;
    }
    return true;
  };
  const double shortest = std::max(1e3 * epsilon * std::abs(now.rounded), 1e-9 * last_length);
  while (length > shortest && !is_clear()) length = std::min(length / 2, 16 * last_length);
  return length;
}

}  // namespace saltus
