// Small ODEs with events.

#include <array>
#include <saltus/continuous/continuous.hpp>
#include <saltus/frontend/language/load.hpp>

#include "event_baseline.hpp"
#include "event_race.hpp"

namespace saltus {
namespace {

using Pair = std::array<double, 2>;

constexpr double gravity = 9.81, drag = 0.002, long_run = 300;

struct DragBall {
  Pair state{10, 0};
  bool rising = false;

  static void rates(const Pair& x, Pair& out) {
    out = {x[1], -gravity - drag * x[1] * std::abs(x[1])};
  }
  double largest_guard(const Pair& x) const { return rising ? -x[1] : -x[0]; }
  void fire(Pair& x) {
    if (!rising) x[1] = -x[1];
    rising = !rising;
  }

  static Model model() {
    Model model;
    const Variable y = model.state("y", 10), v = model.state("v");
    derivative(model, y, v);
    derivative(model, v, -gravity - drag * v * abs(v));
    when(model, y <= 0, [=](Run& run) { run.set(v, -run[v]); }).named("bounce");
    when(model, v == 0).named("top");
    return model;
  }

  static constexpr const char* text = R"(
    state y = 10, v = 0
    y' = v
    v' = -9.81 - 0.002 * v * abs(v)
    when bounce: y <= 0 { v := -v }
    when top: v == 0 { })";

  /// Each fall and each rise has a closed form.
  static std::vector<double> reference() {
    const long double g = gravity, k = drag, rate = std::sqrt(g * k);
    std::vector<double> times;
    for (long double time = 0, height = 10; time <= long_run;) {
      const long double fall = std::acosh(std::exp(k * height)), speed = std::tanh(fall);
      times.push_back(static_cast<double>(time += fall / rate));
      times.push_back(static_cast<double>(time += std::atan(speed) / rate));
      height = std::log1p(speed * speed) / (2 * k);
    }
    std::erase_if(times, [](double time) { return time > long_run; });
    return times;
  }
};

struct Harvest {
  Pair state{1, 1};

  static void rates(const Pair& x, Pair& out) {
    out = {1.5 * x[0] - x[0] * x[1], x[0] * x[1] - 3 * x[1]};
  }
  static double largest_guard(const Pair& x) { return x[0] - 5; }
  static void fire(Pair& x) { x = {1, x[1] + 1}; }

  static Model model() {
    Model model;
    const Variable prey = model.state("prey", 1), predators = model.state("predators", 1);
    derivative(model, prey, 1.5 * prey - prey * predators);
    derivative(model, predators, prey * predators - 3 * predators);
    when(model, prey >= 5, [=](Run& run) {
      run.set(prey, 1);
      run.add(predators, 1);
    }).named("harvest");
    return model;
  }

  static constexpr const char* text = R"(
    state prey = 1, predators = 1
    prey' = 1.5 * prey - prey * predators
    predators' = prey * predators - 3 * predators
    when harvest: prey >= 5 { prey := 1; predators += 1 })";

  static std::vector<double> reference() {
    std::vector<double> times;
    run_baseline(Harvest(), long_run, 1e-14, times);
    require(times.size() == 182, "there are 182 harvests");
    return times;
  }
};

template <class Problem>
void small_baseline(benchmark::State& state) {
  const auto contender = [](double tolerance, std::vector<double>& times, benchmark::State*) {
    run_baseline(Problem(), long_run, tolerance, times);
  };
  race(state, contender, Problem::reference());
}

template <class Problem>
void small_cpp(benchmark::State& state) {
  const Model model = Problem::model();
  race(state, simulate(model, long_run), Problem::reference());
}

template <class Problem>
void small_model(benchmark::State& state) {
  const LoadedModel loaded = load_model_text(Problem::text);
  race(state, simulate(loaded.model, long_run), Problem::reference());
}

BENCHMARK(small_baseline<DragBall>)->Name("drag_ball/baseline");
BENCHMARK(small_cpp<DragBall>)->Name("drag_ball/cpp");
BENCHMARK(small_model<DragBall>)->Name("drag_ball/model");
BENCHMARK(small_baseline<Harvest>)->Name("harvest/baseline");
BENCHMARK(small_cpp<Harvest>)->Name("harvest/cpp");
BENCHMARK(small_model<Harvest>)->Name("harvest/model");

}  // namespace
}  // namespace saltus
