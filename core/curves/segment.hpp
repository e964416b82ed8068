#pragma once

#include <array>
#include <saltus/core/curves/polynomial.hpp>
#include <saltus/core/curves/roots.hpp>
#include <saltus/core/expression/interval.hpp>
#include <saltus/core/time.hpp>

namespace saltus {

/// offset + drift * age + the sum of size * exp(rate * age) over up to two terms.
struct Exponential {
  double offset = 0;
  double size = 0;
  double rate = 0;
  double second_size = 0;
  double second_rate = 0;
  double drift = 0;
};

/// offset + exp(rate * age) * (cosine * cos(frequency * age) + sine * sin(frequency * age)).
struct Sinusoid {
  double offset = 0;
  double cosine = 0;
  double sine = 0;
  double frequency = 1;  ///< In radians.
  double rate = 0;
};

/// Room for the terms of an exponential or a sinusoid.
inline constexpr std::size_t analytic_terms = 7;

/// One smooth piece of a curve, as a function of its age: the time since its origin.
/// It is a view. Whoever publishes it keeps the terms alive and unchanged until the next.
struct Segment {
  enum class Form : std::uint8_t { polynomial, exponential, sinusoid };

  const double* terms = nullptr;  ///< The first is always the value at the origin.
  std::uint32_t count = 1;
  Form form = Form::polynomial;
  Time origin;
  Time end = never;
  double noise = 0;      ///< The round-off that the value had already at the origin.
  double remainder = 0;  ///< What rounding took from a polynomial's first term.

  /// Writes the terms into `storage`. `start` is the value at the origin, free of cancellation.
  static Segment of(const Exponential& curve, double start, double* storage);
  static Segment of(const Sinusoid& curve, double start, double* storage);

  bool is_constant() const { return count == 1; }
  Polynomial polynomial() const { return {terms, count}; }
  Exponential exponential() const {
    return {terms[1], terms[2], terms[3], terms[4], terms[5], terms[6]};
  }
  Sinusoid sinusoid() const { return {terms[1], terms[2], terms[3], terms[4], terms[5]}; }

  /// `Series::unbounded` unless it is a polynomial.
  std::size_t degree() const { return form == Form::polynomial ? count - 1 : Series::unbounded; }

  double value_at(const Time& time) const { return is_constant() ? *terms : value(time - origin); }
  double value(double age) const {
    if (age == 0) return *terms;
    return form == Form::polynomial ? *terms + rise(age) : analytic_value(age);
  }

  /// A polynomial's value less its first term. It shows motion too small for the value to hold.
  double rise(double age) const {
    return count == 1 ? remainder
                      : remainder + age * saltus::value_at(polynomial().subspan(1), age);
  }

  /// The round-off that evaluating adds to `noise`.
  double error(double age) const {
    if (age == 0 || is_constant()) return 0;
    return round_off *
           (form == Form::polynomial ? magnitude_at(polynomial(), age) : analytic_magnitude(age));
  }

  /// Taylor coefficients at `age`, up to `order`, in a time whose unit is `unit`.
  void expand(double age, double unit, std::size_t order, Row<double>& out) const;

  /// Bounds on those coefficients over a range of ages. Order 0 includes the error band.
  void expand(const Interval& ages, double unit, std::size_t order, Row<Interval>& out) const;

  /// `storage` takes `count` terms.
  Segment derivative(double* storage) const;

 private:
  double analytic_value(double age) const;
  double analytic_magnitude(double age) const;
};

}  // namespace saltus
