#pragma once

#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus {

/// Boost.Odeint's Dormand-Prince 5(4), with its dense output of degree 5.
std::unique_ptr<Stepper> make_odeint_stepper(std::size_t size);

/// Radau IIA of order 5, for stiff systems. Its cubic is held to the tolerance all along the step.
/// It reads the system's sparsity once, so that must cover every mode.
std::unique_ptr<Stepper> make_implicit_stepper(std::size_t size);

}  // namespace saltus
