#include <saltus/core/random/ziggurat.hpp>

#include <cmath>
#include <numbers>

namespace saltus {
namespace {

// The tables are built by the compiler, so that they are ready before any static initialiser
// draws. C++20's <cmath> is not constexpr, hence these two.

/// For 0 < y <= 1, by the series of atanh.
constexpr double minus_log(double y) {
  int doublings = 0;
  for (; y < 0.5; y *= 2) ++doublings;
  const double ratio = (1 - y) / (1 + y);
  double series = 0;
  for (int odd = 39; odd > 0; odd -= 2) series = series * ratio * ratio + 1.0 / odd;
  return doublings * std::numbers::ln2 + 2 * ratio * series;
}

/// The x at which exp(-x^2 / 2) is y, by Newton's method.
constexpr double half_normal_width(double y) {
  const double square = 2 * minus_log(y);
  double root = 1;
  for (int round = 0; round < 12; ++round) root = (root + square / root) / 2;
  return root;
}

/// `tail_height` and `area` are the one pair for which the top box ends at height 1.
constexpr Ziggurat stack_boxes(double (*width_at)(double), double tail_height, double area) {
  Ziggurat boxes{};
  boxes.width[0] = area / tail_height;
  for (std::size_t layer = 1; layer < Ziggurat::layers; ++layer) {
    boxes.height[layer] = boxes.height[layer - 1] + area / boxes.width[layer - 1];
    boxes.width[layer] = width_at(boxes.height[layer]);
  }
  boxes.height[Ziggurat::layers] = 1;
  return boxes;
}

double next_unit(Generator& generator) {
  std::uint64_t bits = 0;
  double unit = 0;
  generator.step(bits);
  to_unit_interval(bits, unit);
  return unit;
}

template <class Density, class Tail>
double finish(const Ziggurat& boxes, Generator& generator, std::uint64_t bits, Density density,
              Tail tail) {
  double across = 0;
  for (; !boxes.place(bits, across); generator.step(bits)) {
    const std::size_t layer = bits % Ziggurat::layers;
    if (layer == 0) return tail(boxes.width[1]);
    const double bottom = boxes.height[layer];
    const double up = bottom + (boxes.height[layer + 1] - bottom) * next_unit(generator);
    if (up < density(across)) break;
  }
  return across;
}

}  // namespace

constexpr Ziggurat exponential_ziggurat =
    stack_boxes(minus_log, 0.0002072178374463591, 0.001964785650407735);
constexpr Ziggurat half_normal_ziggurat =
    stack_boxes(half_normal_width, 0.000599670768639291, 0.002456766351541355);

double finish_exponential(Generator& generator, std::uint64_t bits) {
  return finish(
      exponential_ziggurat, generator, bits, [](double x) { return std::exp(-x); },
      [&](double start) { return start - std::log(next_unit(generator)); });
}

double finish_half_normal(Generator& generator, std::uint64_t bits) {
  const auto tail = [&](double start) {
    while (true) {
      const double beyond = -std::log(next_unit(generator)) / start;
      if (beyond * beyond < -2 * std::log(next_unit(generator))) return start + beyond;
    }
  };
  return finish(
      half_normal_ziggurat, generator, bits, [](double x) { return std::exp(-x * x / 2); }, tail);
}

}  // namespace saltus
