#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

/// Prints a result beside what theory says of it, and ends the program if they differ.
inline void expect(const char* name, double found, double wanted, double tolerance) {
  fmt::print("{}: {:.10g} (expected {:.10g})\n", name, found, wanted);
  if (!(std::abs(found - wanted) <= tolerance)) std::exit(EXIT_FAILURE);
}
