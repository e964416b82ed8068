#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace saltus {

/// Coefficients from the constant term up. There is at least one.
using Polynomial = std::span<const double>;

inline double value_at(Polynomial terms, double x) {
  double value = terms.back();
  for (std::size_t k = terms.size() - 1; k-- > 0;) value = value * x + terms[k];
  return value;
}

/// The sum of the terms' sizes, to which the round-off of `value_at` is proportional.
inline double magnitude_at(Polynomial terms, double x) {
  double size = std::abs(terms.back());
  for (std::size_t k = terms.size() - 1; k-- > 0;) size = size * std::abs(x) + std::abs(terms[k]);
  return size;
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
