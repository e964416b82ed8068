#pragma once

#include <saltus/core/observers/spread.hpp>
#include <saltus/core/run.hpp>

namespace saltus {

/// A curve over the time since the warm-up, taken from its segments and not from samples.
/// With no time observed, all but the duration are not a number.
struct CurveSummary {
  double duration;
  double integral;
  double mean;
  double stdev;
  double lowest;
  double highest;
  double time_of_lowest;  ///< The first, as is the next.
  double time_of_highest;
};

/// Has every run follow an expression. Read it as `run[statistic].mean`, at any time.
class Statistic {
 public:
  Statistic(Model& model, const Expr& expr, Detail detail = {});

  CurveSummary read(const Run& run) const;

  /// What `detail` asked for, weighed by time.
  Spread spread(const Run& run) const;

  /// Needs `Detail::quantiles`. Of a curve that moves, it is exact up to 1024 smooth stretches.
  double quantile(const Run& run, double p) const;

 private:
  std::uint32_t slot_;
};

}  // namespace saltus
