#pragma once

#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus {

/// The size of the Jacobian's largest eigenvalue, to within about a factor of two, usually from
/// nine evaluations at time zero. Zero if the rates are undefined there. Dormand-Prince is stable
/// only while this times the step's length is under about 3.3.
double spectral_radius(OdeSystem& system, std::span<const double> state,
                       const Tolerance& tolerance);

}  // namespace saltus
