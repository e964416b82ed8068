#include <gtest/gtest.h>

#include <saltus/continuous/continuous.hpp>
#include <saltus/continuous/ode/odeint_system.hpp>

namespace saltus {
namespace {

/// The error at t = 1 in the last of `size` copies of x' = x cos t.
double error_with(FixedMethod stepper, int size, bool is_native, int ticks) {
  Model model;
  std::vector<Variable> states;
  for (int k = size; k > 0; --k) states.push_back(model.state("x" + std::to_string(k), k));
  if (is_native) {
    const auto rates = [](double t, std::span<const double> x, auto /*inputs*/, auto out) {
      for (std::size_t i = 0; i < x.size(); ++i) out[i] = x[i] * std::cos(t);
    };
    derivatives(model, {.states = states, .function = rates});
  } else {
    for (const Variable x : states) derivative(model, x, x * cos(Expr(clock_time)));
  }
  Simulation simulation(model, {.slice = 1.0 / ticks, .stepper = stepper});
  simulation.run_until(1);
  return std::abs(simulation[states.back()] - std::exp(std::sin(1)));
}

TEST(SlicedBlock, ConvergesAtItsSteppersOrderForEverySize) {
  for (const bool is_native : {false, true}) {
    for (int size = 1; size <= 6; ++size) {
      const auto order_of = [&](FixedMethod stepper) {
        return std::log2(error_with(stepper, size, is_native, 32) /
                         error_with(stepper, size, is_native, 64));
      };
      EXPECT_NEAR(order_of(FixedMethod::rk4), 4, 0.1);
      EXPECT_NEAR(order_of(FixedMethod::euler), 1, 0.1);
    }
  }
}

TEST(SlicedBlock, AnOdeintSystemGivesWhatItsEquationsDo) {
  const auto x_at_end = [](bool as_system, const Options& options) {
    Model model;
    const Variable x = model.state("x", 1), v = model.state("v", 0);
    if (as_system) {
      odeint_system(model, std::array{v, x},
                    [](const auto& at, auto& out, double t) { out = {t - at[1], at[0]}; });
    } else {
      derivative(model, x, v);
      derivative(model, v, clock_time - x);
    }
    at(model, 2.0, [=](saltus::Run& run) { run.add(v, 1); });
    Simulation simulation(model, options);
    simulation.run_until(4);
    return simulation[x];
  };
  for (const Options& options : {Options{.from = 1}, Options{.from = 1, .slice = 0.25},
                                 Options{.slice = 0.25, .stepper = FixedMethod::euler}}) {
    EXPECT_NEAR(x_at_end(true, options), x_at_end(false, options), 1e-7);
  }
}

TEST(SlicedBlock, ANativeFunctionFollowsItsInputsItsScopeAndFlowsBesideIt) {
  for (const double slice : {0.0, 0.25}) {
    Model model;
    const Variable x = model.state("x", 0), gain = model.state("gain", 1);
    const Variable leak = model.state("leak", 0);
    const Mode pump(model, "pump", {"on", "off"});
    const auto rates = [](double, auto /*x*/, auto inputs, auto out) { out[0] = inputs[0]; };
    derivatives(pump["on"], {.states = {x}, .inputs = {2 * gain}, .function = rates});
    add_flow(model, x, -leak);
    at(model, 1.0, [=](saltus::Run& run) { run.set(gain, 10); });
    at(model, 2.0, [=](saltus::Run& run) { run.set(leak, 5); });
    at(model, 3.0, [=](saltus::Run& run) { run.enter(pump["off"]); });
    Simulation simulation(model, {.slice = slice});
    simulation.run_until(4);
    EXPECT_NEAR(simulation[x], 2 + 20 + 15 - 5, 1e-9) << slice;
  }
}

}  // namespace
}  // namespace saltus
