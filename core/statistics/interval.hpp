#pragma once

#include <saltus/core/statistics/tally.hpp>

#include <cstdint>

namespace saltus {

/// An estimate and its confidence interval. `half_width` is half of `high - low`.
struct ConfidenceInterval {
  double value = not_observed;
  double half_width = not_observed;
  double low = not_observed;
  double high = not_observed;
};

/// For the mean of independent observations. With only one, all but `value` are NaN.
ConfidenceInterval student_interval(const Tally& tally, double confidence = 0.95);

struct Proportion {
  std::int64_t successes;
  std::int64_t trials;
};

/// For a probability. It stays inside [0, 1], and has width even when every trial went one way.
ConfidenceInterval wilson_interval(Proportion seen, double confidence = 0.95);

}  // namespace saltus
