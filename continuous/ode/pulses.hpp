#pragma once

#include <saltus/continuous/ode/launch.hpp>

namespace saltus {

/// What a curve may reach over a step that starts now.
Interval bounds_of(const Segment& curve, const Time& now, double length);

/// How much of the step just made is free of pulses. A narrow pulse is flat to round-off from a
/// little way off, so no error estimate sees it coming; bounds over the step do.
double length_before_pulse(const Launch& launch, double length, double last_length);

}  // namespace saltus
