#pragma once

#include <saltus/core/random/generator.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace saltus {

/// A falling density under a stack of boxes of equal area (Marsaglia and Tsang). Box `k` is
/// `width[k]` wide and runs from `height[k]` to `height[k + 1]`; box 0 includes the tail.
struct Ziggurat {
  static constexpr std::size_t layers = 512;

  std::array<double, layers + 1> width;
  std::array<double, layers + 1> height;

  /// The low bits pick a box, and the top 52 a place across it. True, 99 times in 100, when the
  /// place is under the density at every height of the box, which makes it the draw.
  bool place(std::uint64_t bits, double& across) const {
    const std::size_t layer = bits % layers;
    to_unit_interval(bits, across);
    across *= width[layer];
    return across < width[layer + 1];
  }
};

extern const Ziggurat exponential_ziggurat;
extern const Ziggurat half_normal_ziggurat;

/// Completes the draw that began with `bits`. Lanes call these for a lane whose `place` is false.
double finish_exponential(Generator& generator, std::uint64_t bits);
double finish_half_normal(Generator& generator, std::uint64_t bits);

}  // namespace saltus
