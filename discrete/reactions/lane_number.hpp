#pragma once

#include <saltus/core/expression/operations.hpp>

// These are always inlined, so it does not matter how a CPU would pass their vectors.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace saltus::reactions {

inline constexpr std::size_t lane_count = 4;

using Doubles = double __attribute__((vector_size(8 * lane_count)));
using Words = std::uint64_t __attribute__((vector_size(8 * lane_count)));
using Integers = decltype(Doubles{} < Doubles{});

/// One number from each of several runs.
struct alignas(sizeof(Doubles)) Lanes {
  Lanes() = default;
  [[gnu::always_inline]] Lanes(const Doubles& given) : values(given) {}

  // Unless it knows the CPU, GCC makes a default copy in halves, which are slow to read back.
  // NOLINTBEGIN(modernize-use-equals-default)
  [[gnu::always_inline]] Lanes(const Lanes& other) : values(other.values) {}
  [[gnu::always_inline]] Lanes& operator=(const Lanes& other) {
    values = other.values;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default)

  Doubles values{};
};

/// A whole number for each. As a condition, it is -1 or 0.
struct alignas(sizeof(Integers)) LaneIndex {
  Integers values;
};

[[gnu::always_inline]] inline Lanes operator-(const Lanes& a) { return {-a.values}; }
[[gnu::always_inline]] inline Lanes operator+(const Lanes& a, const Lanes& b) {
  return {a.values + b.values};
}
[[gnu::always_inline]] inline Lanes operator-(const Lanes& a, const Lanes& b) {
  return {a.values - b.values};
}
[[gnu::always_inline]] inline Lanes operator*(const Lanes& a, const Lanes& b) {
  return {a.values * b.values};
}
[[gnu::always_inline]] inline Lanes operator/(const Lanes& a, const Lanes& b) {
  return {a.values / b.values};
}
[[gnu::always_inline]] inline Lanes squared(const Lanes& a) { return a * a; }
[[gnu::always_inline]] inline Lanes lower_of(const Lanes& a, const Lanes& b) {
  return {b.values < a.values ? b.values : a.values};
}

[[gnu::always_inline]] inline Lanes apply_function(Op op, const Lanes& a, const Lanes& b,
                                                   const Lanes& c, const Column* column) {
  Lanes result{};
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    result.values[lane] =
        saltus::apply_function(op, a.values[lane], b.values[lane], c.values[lane], column);
  }
  return result;
}

[[gnu::always_inline]] inline LaneIndex one_if_at_most(const Lanes& a, const Lanes& b) {
  return {-(a.values <= b.values)};
}
[[gnu::always_inline]] inline LaneIndex operator+(const LaneIndex& a, const LaneIndex& b) {
  return {a.values + b.values};
}
[[gnu::always_inline]] inline bool any_lane(const Integers& holds) {
  const Integers halves = holds | __builtin_shufflevector(holds, holds, 2, 3, 0, 1);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace saltus::reactions
