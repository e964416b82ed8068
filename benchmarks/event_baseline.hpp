#pragma once

#include <algorithm>
#include <boost/numeric/odeint/stepper/generation/generation_controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_runge_kutta_dopri5.hpp>
#include <boost/numeric/odeint/stepper/generation/make_dense_output.hpp>
#include <cmath>
#include <vector>

namespace saltus {

/// The usual way to find events: one dense-output dopri5 over the whole state, a sign test at each
/// step's end, the Illinois method for the largest guard on the interpolant, and a restart.
/// A problem has `state`, `rates`, `largest_guard` (negative until an event is due) and `fire`.
template <class Problem>
void run_baseline(Problem problem, double until, double tolerance, std::vector<double>& times) {
  namespace odeint = boost::numeric::odeint;
  auto state = problem.state;
  auto stepper = odeint::make_dense_output(tolerance, tolerance,
                                           odeint::runge_kutta_dopri5<decltype(state)>());
  const auto rates = [&](const auto& x, auto& out, double) { problem.rates(x, out); };
  stepper.initialize(state, 0.0, 0.01);
  double before = problem.largest_guard(state);
  while (stepper.current_time() < until) {
    auto [low, high] = stepper.do_step(rates);
    double after = problem.largest_guard(stepper.current_state());
    if (after < 0) {
      before = after;
      continue;
    }
    double time = high;
    for (int kept = 0; high - low > std::max(tolerance / 10, 4e-16 * high);) {
      time = before < 0 ? (low * after - high * before) / (after - before) : (low + high) / 2;
      stepper.calc_state(time, state);
      const double guard = problem.largest_guard(state);
      if (std::abs(guard) < tolerance / 100) break;
      if (guard > 0) {
        high = time, after = guard;
        if (std::exchange(kept, -1) < 0) before /= 2;
      } else {
        low = time, before = guard;
        if (std::exchange(kept, 1) > 0) after /= 2;
      }
    }
    if (time > until) break;
    stepper.calc_state(time, state);
    problem.fire(state);
    times.push_back(time);
    before = problem.largest_guard(state);
    stepper.initialize(state, time, stepper.current_time_step());
  }
}

}  // namespace saltus
