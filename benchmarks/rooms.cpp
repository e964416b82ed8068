// Many independent thermostats.

#include <fmt/core.h>

#include <array>
#include <numbers>
#include <saltus/continuous/continuous.hpp>
#include <saltus/frontend/language/load.hpp>

#include "event_baseline.hpp"
#include "event_race.hpp"

namespace saltus {
namespace {

struct Rooms {
  using Vector = std::vector<double>;
  static constexpr double until = 50;

  explicit Rooms(std::size_t count) : state(count, 20), heating(count, 1) {
    for (std::size_t k = 1; k <= count; ++k) leak.push_back(0.05 + 0.1 * double(k) / double(count));
  }

  void rates(const Vector& x, Vector& out) const {
    for (std::size_t k = 0; k < x.size(); ++k) out[k] = leak[k] * (10 + 20 * heating[k] - x[k]);
  }
  double guard(const Vector& x, std::size_t k) const {
    return (2 * heating[k] - 1) * (x[k] - 20) - 2;
  }
  double largest_guard(const Vector& x) const {
    // Four running maxima, as one would wait on itself.
    std::array<double, 4> largest{-infinity, -infinity, -infinity, -infinity};
    for (std::size_t k = 0; k < x.size(); k += 4) {
      for (std::size_t i = 0; i < 4; ++i) largest[i] = std::max(largest[i], guard(x, k + i));
    }
    return *std::max_element(largest.begin(), largest.end());
  }
  void fire(const Vector& x) {
    const double largest = largest_guard(x);
    std::size_t room = 0;
    while (guard(x, room) != largest) ++room;
    heating[room] = 1 - heating[room];
  }

  /// With weather, the rooms are nonlinear and all read one integrated curve.
  Model model(bool weather) const {
    Model model;
    Expr outside = 10;
    if (weather) {
      const Variable air = model.state("outside", 10);
      derivative(model, air, 0.2 * (10 + 3 * sin(std::numbers::pi / 12 * clock_time) - air));
      outside = air;
    }
    for (const double rate : leak) {
      const Variable temp = model.state("temp", 20), on = model.state("heating", 1);
      const Expr loss =
          weather ? (temp - outside) * (0.9 + 0.01 * (temp - outside)) : temp - outside;
      derivative(model, temp, rate * (20 * on - loss));
      when(model, temp >= 22, [=](Run& run) { run.set(on, 0); }).named("switch");
      when(model, temp <= 18, [=](Run& run) { run.set(on, 1); }).named("switch");
    }
    return model;
  }

  Vector reference() const {
    Vector times;
    for (const double rate : leak) {
      const double first = std::log(1.25) / rate, gap = std::log(1.5) / rate;
      for (int i = 0; first + i * gap <= until; ++i) times.push_back(first + i * gap);
    }
    std::sort(times.begin(), times.end());
    return times;
  }

  Vector state, heating, leak;
};

void rooms_baseline(benchmark::State& state) {
  const Rooms rooms(1000);
  const auto contender = [&](double tolerance, std::vector<double>& times, benchmark::State*) {
    run_baseline(rooms, Rooms::until, tolerance, times);
  };
  race(state, contender, rooms.reference());
}

void rooms_cpp(benchmark::State& state, std::size_t count) {
  const Rooms rooms(count);
  const Model model = rooms.model(false);
  race(state, simulate(model, Rooms::until), rooms.reference());
}

void rooms_model(benchmark::State& state, std::size_t count) {
  const LoadedModel loaded = load_model_text(fmt::format("param n = {}", count) + R"(
    for k in 1..n {
      state temp[k] = 20, heating[k] = 1
      temp[k]' = (0.05 + 0.1 * k / n) * (10 + 20 * heating[k] - temp[k])
      when switch: temp[k] >= 22 { heating[k] := 0 }
      when switch: temp[k] <= 18 { heating[k] := 1 }
    })");
  race(state, simulate(loaded.model, Rooms::until), Rooms(count).reference());
}

/// Rooms do not affect each other, so the last one must switch as it does alone.
void rooms_in_weather(benchmark::State& state, std::size_t count) {
  const Model model = Rooms(count).model(true), alone = Rooms(1).model(true);
  std::vector<double> times, expected;
  simulate(alone, Rooms::until)(1e-9, expected, nullptr);
  time_events(state, simulate(model, Rooms::until), 1e-9, times);
  for (const double time : expected) {
    require(*std::lower_bound(times.begin(), times.end() - 1, time - 1e-8) <= time + 1e-8,
            "a room among many switches as it does alone");
  }
}

BENCHMARK(rooms_baseline)->Name("thermostats_1000/baseline");
BENCHMARK_CAPTURE(rooms_cpp, , 1000)->Name("thermostats_1000/cpp");
BENCHMARK_CAPTURE(rooms_model, , 1000)->Name("thermostats_1000/model");
BENCHMARK_CAPTURE(rooms_cpp, , 100)->Name("thermostats_100/cpp");
BENCHMARK_CAPTURE(rooms_cpp, , 100'000)->Name("thermostats_100000/cpp");
BENCHMARK_CAPTURE(rooms_in_weather, , 100)->Name("weather_rooms_100/cpp");
BENCHMARK_CAPTURE(rooms_in_weather, , 100'000)->Name("weather_rooms_100000/cpp");

}  // namespace
}  // namespace saltus
