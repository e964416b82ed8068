#pragma once

#include <limits>

namespace saltus {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// -1, 0 or 1. Not a number stays so.
constexpr double sign_of(double value) {
  if (value > 0) return 1;
  if (value < 0) return -1;
  return value == 0 ? 0 : value;
}

}  // namespace saltus
