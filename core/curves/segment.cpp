#include <algorithm>
#include <saltus/core/curves/segment.hpp>

namespace saltus {
namespace {

/// While no exponent is larger than this, a value is computed as a change from the start, since
/// the offset may be vast. Later it is computed from the offset, so that a decay keeps its digits.
constexpr double young = 0.25;

bool is_young(const Exponential& curve, double age) {
  return std::abs(curve.rate * age) < young && std::abs(curve.second_rate * age) < young;
}

bool is_young(const Sinusoid& curve, double age) {
  return std::abs(curve.rate * age) < young && std::abs(curve.frequency * age) < young;
}

template <class Number>
Number function(Op op, const Number& x) {
  return apply_function(op, x, x, x, nullptr);
}

template <class Number>
void expand_exponential(const Exponential& curve, const Number& age, double unit,
                        std::span<Number> out) {
  out[0] = curve.offset + curve.drift * age;
  if (out.size() > 1) out[1] = curve.drift * unit;
  for (const auto& [size, rate] :
       {std::pair(curve.size, curve.rate), std::pair(curve.second_size, curve.second_rate)}) {
    if (size == 0) continue;
    Number term = size * function<Number>(Op::exp, rate * age);
    for (std::size_t k = 0; k < out.size(); ++k) {
      out[k] += term;
      term = term * (rate * unit / static_cast<double>(k + 1));
    }
  }
}

template <class Number>
void expand_sinusoid(Sinusoid curve, const Number& age, double unit, std::span<Number> out) {
  const Number envelope = function<Number>(Op::exp, curve.rate * age);
  const Number cosine = envelope * function<Number>(Op::cos, curve.frequency * age);
  const Number sine = envelope * function<Number>(Op::sin, curve.frequency * age);
  for (std::size_t k = 0; k < out.size(); ++k) {
    out[k] = curve.cosine * cosine + curve.sine * sine;
    const double scale = unit / static_cast<double>(k + 1);
    const double next = (curve.rate * curve.cosine + curve.frequency * curve.sine) * scale;
    curve.sine = (curve.rate * curve.sine - curve.frequency * curve.cosine) * scale;
    curve.cosine = next;
  }
  out[0] += curve.offset;
}

template <class Number>
void expand_any(const Segment& segment, const Number& age, bool at_origin, double unit,
                std::size_t order, Row<Number>& row) {
  const std::span<Number> out(row.data(), order + 1);
  std::fill(out.begin(), out.end(), 0.0);
  if (segment.form == Segment::Form::exponential) {
    expand_exponential(segment.exponential(), age, unit, out);
  } else if (segment.form == Segment::Form::sinusoid) {
    expand_sinusoid(segment.sinusoid(), age, unit, out);
  } else {
    std::copy_n(segment.terms, segment.count, row.begin());
    if (!at_origin) shift(std::span(row.data(), segment.count), age, order + 1);
    if (unit != 1) stretch(out.first(std::min<std::size_t>(segment.count, order + 1)), unit);
  }
}

}  // namespace

Segment::Reading Segment::read_analytic(double age) const {
  if (form == Form::exponential) {
    const Exponential curve = exponential();
    const bool from_start = is_young(curve, age);
    Reading reading{from_start ? *terms : curve.offset, curve.drift * age};
    double magnitude = std::abs(reading.base) + std::abs(reading.rise);
    const auto add = [&](double size, double exponent) {
      if (size == 0) return;
      const double term = size * (from_start ? std::expm1(exponent) : std::exp(exponent));
      reading.rise += term;
      magnitude += std::abs(term) * (1 + std::abs(exponent));
    };
    add(curve.size, curve.rate * age);
    add(curve.second_size, curve.second_rate * age);
    reading.error = round_off * magnitude;
    return reading;
  }
  const Sinusoid curve = sinusoid();
  const double angle = curve.frequency * age, exponent = curve.rate * age;
  const double wave = curve.cosine * std::cos(angle) + curve.sine * std::sin(angle);
  const double size = std::abs(curve.cosine) + std::abs(curve.sine);
  const double travel = std::abs(angle) + std::abs(exponent);
  if (is_young(curve, age)) {
    const double rise = std::expm1(exponent) * wave + curve.sine * std::sin(angle) -
                        2 * curve.cosine * squared(std::sin(angle / 2));
    return {*terms, rise, round_off * (std::abs(*terms) + 2 * size * travel)};
  }
  const double envelope = std::exp(exponent);
  return {curve.offset, envelope * wave,
          round_off * (std::abs(curve.offset) + size * envelope * (1 + travel))};
}

void Segment::expand(double age, double unit, std::size_t order, Row<double>& out) const {
  expand_any(*this, age, age == 0, unit, order, out);
  if (form != Form::polynomial) out[0] = value(age);
}

void Segment::expand(const Interval& ages, double unit, std::size_t order,
                     Row<Interval>& out) const {
  double band = noise + error(ages.low);
  if (form == Form::polynomial && count > 2 && 0 < ages.low && ages.low < ages.high &&
      ages.high < 2 * ages.low) {
    // Bounds taken from the origin are as wide as its terms, however little the curve moves here.
    Row<double> near;
    expand_any(*this, ages.low, false, 1, degree(), near);
    near[0] = value(ages.low);
    expand_any({near.data(), count}, Interval(0, ages.high - ages.low), false, unit, order, out);
    band += error(ages.high);
  } else {
    expand_any(*this, ages, ages.magnitude() == 0, unit, order, out);
  }
  if (ages.low == ages.high) {
    out[0] = Interval::around(value(ages.low), band);
  } else if (std::isfinite(band)) {
    out[0] += Interval(-band, band);
  }
}

Segment Segment::derivative(double* storage) const {
  Segment slope{storage, std::max(count, 2U) - 1};
  if (form == Form::exponential) {
    const Exponential curve = exponential();
    const Exponential rate{curve.drift, curve.size * curve.rate, curve.rate,
                           curve.second_size * curve.second_rate, curve.second_rate};
    slope = of(rate, rate.offset + rate.size + rate.second_size, storage);
  } else if (form == Form::sinusoid) {
    const Sinusoid curve = sinusoid();
    const Sinusoid rate{0, curve.rate * curve.cosine + curve.frequency * curve.sine,
                        curve.rate * curve.sine - curve.frequency * curve.cosine, curve.frequency,
                        curve.rate};
    slope = of(rate, rate.cosine, storage);
  } else {
    storage[0] = 0;
    for (std::size_t k = 1; k < count; ++k) storage[k - 1] = static_cast<double>(k) * terms[k];
  }
  slope.origin = origin;
  slope.end = end;
  return slope;
}

}  // namespace saltus
