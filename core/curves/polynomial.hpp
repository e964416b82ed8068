#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace saltus {

/// Coefficients from the constant term up. There is at least one.
using Polynomial = std::span<const double>;

struct Evaluation {
  double value;
  double magnitude;  ///< The sum of the terms' sizes, to which round-off is proportional.
};

namespace polynomial_detail {

/// An even term and the odd one after it. Horner's rule runs on the two side by side, in the square
/// of the argument, as one chain would wait on itself.
using Pair [[gnu::vector_size(2 * sizeof(double))]] = double;

inline Pair pair_at(const double* even) { return Pair{even[0], even[1]}; }

inline Pair sizes_of(Pair pair) {
  using Bits [[gnu::vector_size(sizeof(Pair))]] = std::int64_t;
  return std::bit_cast<Pair>(std::bit_cast<Bits>(pair) & INT64_MAX);
}

/// Sets `even` to the highest even term.
inline Pair highest_pair(Polynomial terms, const double*& even) {
  even = terms.data() + ((terms.size() - 1) & ~std::size_t{1});
  return terms.size() % 2 == 0 ? pair_at(even) : Pair{*even, 0};
}

}  // namespace polynomial_detail

inline Evaluation evaluate(Polynomial terms, double x) {
  using namespace polynomial_detail;
  const double square = x * x;
  const double* even = nullptr;
  Pair value = highest_pair(terms, even), size = sizes_of(value);
  while (even != terms.data()) {
    const Pair next = pair_at(even -= 2);
    value = value * square + next;
    size = size * square + sizes_of(next);
  }
  return {value[0] + value[1] * x, size[0] + size[1] * std::abs(x)};
}

inline double value_at(Polynomial terms, double x) { return evaluate(terms, x).value; }
inline double magnitude_at(Polynomial terms, double x) { return evaluate(terms, x).magnitude; }

/// The value, the slope, and half the second derivative.
struct Local {
  double value, slope, bend;
};

inline Local local_at(Polynomial terms, double x) {
  using namespace polynomial_detail;
  const double square = x * x;
  const double* even = nullptr;
  Pair value = highest_pair(terms, even), slope{}, bend{};
  while (even != terms.data()) {
    bend = bend * square + slope;
    slope = slope * square + value;
    value = value * square + pair_at(even -= 2);
  }
  const double both = slope[0] + slope[1] * x;
  return {value[0] + value[1] * x, value[1] + 2 * x * both,
          both + 2 * x * slope[1] + 4 * square * (bend[0] + bend[1] * x)};
}

/// Without its leading zeros.
inline Polynomial trimmed(Polynomial terms) {
  while (terms.size() > 1 && terms.back() == 0) terms = terms.first(terms.size() - 1);
  return terms;
}

/// Turns the first `count` terms of p(x) into those of p(origin + x).
template <class Number>
void shift(std::span<Number> terms, const Number& origin, std::size_t count) {
  for (std::size_t done = 0; done < count && done + 1 < terms.size(); ++done) {
    for (std::size_t k = terms.size() - 1; k-- > done;) terms[k] += terms[k + 1] * origin;
  }
}

/// Turns p(x) into p(factor * x).
template <class Number>
void stretch(std::span<Number> terms, double factor) {
  // One factor at a time, since a power of it may overflow where the term does not.
  for (std::size_t from = 1; from < terms.size(); ++from) {
    for (Number& term : terms.subspan(from)) term = term * factor;
  }
}

}  // namespace saltus
