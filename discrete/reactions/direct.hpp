#pragma once

#include <algorithm>
#include <saltus/discrete/reactions/rate_code.hpp>

// Gillespie's direct method, for a `Number` that is one run's double or holds several runs' lanes.

namespace saltus::reactions {

/// As `Time`.
template <class Number>
struct Moment {
  Number rounded, remainder;
};

/// The draws for the next jump. They are made ahead and kept, so a pause changes nothing.
template <class Number>
struct Pending {
  Moment<Number> since;
  Number hazard;  ///< The integral of the total rate that is left from `since` to the jump.
  Number pick;    ///< Where in the total rate the jump lies, from 0 to 1.

  [[gnu::always_inline]] Moment<Number> due(const Number& total) const {
    const Number wait = hazard / total + since.remainder;
    const Number rounded = since.rounded + wait;
    return {rounded, wait - (rounded - since.rounded)};
  }
};

inline double lower_of(double a, double b) { return std::min(a, b); }
inline std::size_t one_if_at_most(double a, double b) { return a <= b ? 1 : 0; }

/// A small network's running sums of rates, which are all worked out again after each jump.
/// If the number of reactions is fixed, the sums stay in registers.
template <class Number, std::size_t reactions = std::dynamic_extent>
struct Scan {
  using Sums =
      std::conditional_t<reactions == std::dynamic_extent, Number*, std::array<Number, reactions>>;

  std::span<const RateCode::Step> steps;
  std::span<const RateCode::Product, reactions> products;
  Number* slots;
  Sums sums;
  Number least;  ///< The lowest rate.

  /// Gives the total.
  [[gnu::always_inline]] Number add_up() {
    for (const RateCode::Step& step : steps) slots[step.out] = step(slots);
    Number total = least = products[0](slots);
    const std::size_t count = products.size();
#pragma GCC unroll 4
    for (std::size_t i = 1; i < count; ++i) {
      const Number rate = products[i](slots);
      sums[i - 1] = total;
      total = total + rate;
      least = lower_of(least, rate);
    }
    return total;
  }

  /// The reaction at which the running sum passes `target`.
  [[gnu::always_inline]] auto find(const Number& target) const {
    decltype(one_if_at_most(target, target)) index{};
    for (std::size_t i = 1; i < products.size(); ++i) {
      index = index + one_if_at_most(sums[i - 1], target);
    }
    return index;
  }
};

/// Takes up to `most` jumps, and gives how many. It leaves pending the first that the engine will
/// not take: one that is too late, is watched, or is at fault. The rates are then up to date.
template <class Engine, class Number>
[[gnu::always_inline]] inline std::size_t jump_unseen(Engine& engine, Pending<Number>& next,
                                                      std::size_t most) {
  for (std::size_t taken = 0;; ++taken) {
    const Number total = engine.add_up();
    const Moment<Number> due = next.due(total);
    if (taken == most || !engine.admits(total, due.rounded) || !engine.take(next.pick * total)) {
      return taken;
    }
    next.since = due;
    engine.draw(next);
  }
}

}  // namespace saltus::reactions
