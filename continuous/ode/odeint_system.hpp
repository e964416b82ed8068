#pragma once

#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/random/keep_scalar.hpp>

namespace saltus {

/// Odeint's algebra for small arrays, without loops. A compiler would make vectors of those, and
/// each stage would then stall on the scalar rates before it.
struct UnrolledAlgebra {
  template <class Operation, class First, class... Others>
  static void for_each(Operation operation, First& first, Others&... others) {
    const auto at = [&](std::size_t i) { operation(first[i], others[i]...); };
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (at(Index), ...);
    }(std::make_index_sequence<std::tuple_size_v<First>>());
  }

  static void for_each3(auto& a, auto& b, auto& c, auto operation) { for_each(operation, a, b, c); }
  static void for_each6(auto& a, auto& b, auto& c, auto& d, auto& e, auto& f, auto operation) {
    for_each(operation, a, b, c, d, e, f);
  }
};

template <std::size_t Size, class State = std::array<double, Size>>
using SmallRk4 =
    boost::numeric::odeint::runge_kutta4_classic<State, double, State, double, UnrolledAlgebra>;

/// A `NativeRates::function` that brings its own step for time slicing.
struct SteppedRates {
  void operator()(double time, std::span<const double> states, std::span<const double> inputs,
                  std::span<double> out) const {
    rates(time, states, inputs, out);
  }

  decltype(NativeRates::function) rates;
  std::function<void(double time, double length, double* states)> rk4_step;
};

/// `derivatives` for a system as Odeint takes it: `system(x, dxdt, t)` on `std::array<double, N>`.
/// It is the fastest form under time slicing, as the whole step is compiled around it.
///
///     odeint_system(model, std::array{prey, predators}, lotka_volterra);
template <std::size_t Size, class System>
void odeint_system(const Scope& scope, const std::array<Variable, Size>& states, System system) {
  using State = std::array<double, Size>;
  const auto rates = [system](double time, std::span<const double> at,
                              std::span<const double> /*inputs*/, std::span<double> out) {
    State state;
    State slopes{};
    for (std::size_t i = 0; i < Size; ++i) state[i] = at[i];
    system(state, slopes, time);
    for (std::size_t i = 0; i < Size; ++i) out[i] = slopes[i];
  };
  const auto rk4_step = [system](double time, double length, double* values)
                            __attribute__((flatten)) {
                              State state;
                              for (std::size_t i = 0; i < Size; ++i) state[i] = values[i];
                              SmallRk4<Size>().do_step(system, state, time, length);
                              for (std::size_t i = 0; i < Size; ++i)
                                keep_scalar(values[i] = state[i]);
                            };
  derivatives(
      scope, {.states = {states.begin(), states.end()}, .function = SteppedRates{rates, rk4_step}});
}

}  // namespace saltus
