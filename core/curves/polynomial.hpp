#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace saltus {

/// Coefficients from the constant term up. There is at least one.
using Polynomial = std::span<const double>;

struct Evaluation {
  double value;
  double
      magnitude;  ///< The sum of the terms' sizes, to which the value's round-off is proportional.
};

/// Horner's rule on the even and the odd terms side by side, as one chain would wait on itself.
inline Evaluation evaluate(Polynomial terms, double x) {
  const double square = x * x;
  std::size_t k = (terms.size() - 1) & ~std::size_t{1};
  double even = terms[k], odd = k + 1 < terms.size() ? terms[k + 1] : 0;
  double even_size = std::abs(even), odd_size = std::abs(odd);
  while (k > 0) {
    k -= 2;
    even = even * square + terms[k];
    odd = odd * square + terms[k + 1];
    even_size = even_size * square + std::abs(terms[k]);
    odd_size = odd_size * square + std::abs(terms[k + 1]);
  }
  return {even + odd * x, even_size + odd_size * std::abs(x)};
}

inline double value_at(Polynomial terms, double x) { return evaluate(terms, x).value; }
inline double magnitude_at(Polynomial terms, double x) { return evaluate(terms, x).magnitude; }

/// The value, the slope, and half the second derivative.
struct Local {
  double value, slope, bend;
};

inline Local local_at(Polynomial terms, double x) {
  const double square = x * x;
  std::size_t k = (terms.size() - 1) & ~std::size_t{1};
  Local even{terms[k]}, odd{k + 1 < terms.size() ? terms[k + 1] : 0};
  const auto add = [&](const Local& p, double term) {
    return Local{p.value * square + term, p.slope * square + p.value, p.bend * square + p.slope};
  };
  while (k > 0) {
    k -= 2;
    even = add(even, terms[k]);
    odd = add(odd, terms[k + 1]);
  }
  const double slope = even.slope + odd.slope * x;
  return {even.value + odd.value * x, odd.value + 2 * x * slope,
          slope + 2 * x * odd.slope + 4 * square * (even.bend + odd.bend * x)};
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
