#pragma once

#include <cstddef>
#include <span>

namespace saltus {

/// The sample correlation of each value with the one `lag` later. NaN for a constant series.
double autocorrelation(std::span<const double> series, std::size_t lag = 1);

}  // namespace saltus
