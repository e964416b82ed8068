#pragma once

#include <saltus/continuous/ode/launch.hpp>

namespace saltus {

/// The longest step that cannot pass over a pulse in the forcing. Far from its steep part, `exp` or
/// `tanh` is flat to round-off, so no error estimate sees it coming; bounds on its argument do.
double longest_before_pulse(const Launch& launch, double last_length);

}  // namespace saltus
