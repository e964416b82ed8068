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
  static Segment of(const Exponential& curve, double start, double* storage) {
    return stored(Form::exponential, storage, start, curve.offset, curve.size, curve.rate,
                  curve.second_size, curve.second_rate, curve.drift);
  }
  static Segment of(const Sinusoid& curve, double start, double* storage) {
    return stored(Form::sinusoid, storage, start, curve.offset, curve.cosine, curve.sine,
                  curve.frequency, curve.rate);
  }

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
    const Reading reading = read(age);
    return reading.base + reading.rise;
  }

  /// The value as first term plus rise, which shows motion too small for the value to hold, and
  /// the round-off that evaluating adds to `noise`.
  struct Reading {
    double base, rise, error;
  };
  Reading read(double age) const {
    if (age == 0 || is_constant()) return {*terms, remainder, 0};
    if (form != Form::polynomial) return read_analytic(age);
    const Evaluation rest = evaluate(polynomial().subspan(1), age);
    return {*terms, remainder + age * rest.value,
            round_off * (std::abs(*terms) + std::abs(age) * rest.magnitude)};
  }
  double error(double age) const { return read(age).error; }

  /// A polynomial's terms about a later time. `storage` is used if they differ from its own.
  Polynomial polynomial_at(const Time& time, Row<double>& storage) const {
    if (is_constant() || time == origin) return polynomial();
    expand(time - origin, 1, degree(), storage);
    return {storage.data(), count};
  }

  /// Taylor coefficients at `age`, up to `order`, in a time whose unit is `unit`.
  void expand(double age, double unit, std::size_t order, Row<double>& out) const;

  /// Bounds on those coefficients over a range of ages. Order 0 includes the error band.
  void expand(const Interval& ages, double unit, std::size_t order, Row<Interval>& out) const;

  /// `storage` takes `count` terms.
  Segment derivative(double* storage) const;

 private:
  template <class... Terms>
  static Segment stored(Form form, double* storage, Terms... terms) {
    double* next = storage;
    ((*next++ = terms), ...);
    return {storage, sizeof...(terms), form};
  }

  Reading read_analytic(double age) const;
};

}  // namespace saltus
