#pragma once

#include <saltus/core/expression/interval.hpp>

namespace saltus::page {

/// An interval that stays tight through comparisons, rounding and tables. The engine takes those
/// out of an expression before it bounds it; what is only plotted still has them.
struct Reach : Interval {
  using Interval::Interval;
  Reach(const Interval& interval) : Interval(interval) {}
};

Reach apply_function(Op op, const Reach& a, const Reach& b, const Reach& c, const Column* column);

}  // namespace saltus::page
