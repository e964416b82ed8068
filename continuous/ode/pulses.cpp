#include <algorithm>
#include <saltus/continuous/ode/pulses.hpp>

namespace saltus {

double longest_before_pulse(const Launch& launch, double last_length) {
  // An argument may come in to 30 from afar, and then by 10 a step, until the series can see it.
  constexpr double far = 30, stride = 10;
  const Tape& tape = launch.variant.pulses;
  const std::span<Track* const> moving = launch.inputs.moving();
  const Time now = launch.kernel.time();
  for (std::size_t i = 0; i < moving.size(); ++i) {
    launch.registers[i] = moving[i]->segment.value_at(now);
  }
  tape.run(launch.registers);
  auto* bounds = launch.kernel.workspace().take<Interval>(tape.register_count());
  std::copy_n(launch.registers, tape.register_count(), bounds);

  const auto is_safe = [&](double length) {
    for (std::size_t i = launch.size(); i < moving.size(); ++i) {
      const Segment& curve = moving[i]->segment;
      Row<Interval> row;
      curve.expand({now - curve.origin, now - curve.origin + length}, 1, 0, row);
      bounds[i] = row[0];
    }
    tape.rerun(bounds);
    for (std::size_t i = 0; i < tape.output_count(); ++i) {
      const double argument = launch.registers[tape.output(i)];
      const Interval reach = bounds[tape.output(i)];
      const double nearest = argument > 0 ? reach.low : -reach.high;
      const double allowed = std::min(std::abs(argument) - stride, far);
      if (allowed > 0 && nearest < allowed) return false;
    }
    return true;
  };
  if (is_safe(launch.longest)) return launch.longest;
  const double shortest = std::max(1e3 * epsilon * std::abs(now.rounded), 1e-9 * last_length);
  double length = std::min(16 * last_length, launch.longest);
  while (length > shortest && !is_safe(length)) length /= 2;
  return length;
}

}  // namespace saltus
