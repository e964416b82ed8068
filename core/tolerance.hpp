#pragma once

#include <cmath>

namespace saltus {

/// The error that one step of an integrator may add to a state.
struct Tolerance {
  double relative = 1e-9;
  double absolute = 1e-12;

  double at(double value) const { return absolute + relative * std::abs(value); }
};

}  // namespace saltus
