#include <algorithm>
#include <saltus/core/curves/segment.hpp>

namespace saltus {
namespace {

/// While no exponent is larger than this, a value is computed as a change from the start, since
/// the offset may be vast. Later it is computed from the offset, so that a decay keeps its digits.
constexpr double young = 0.5;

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

Segment Segment::of(const Exponential& curve, double start, double* storage) {
  const std::array<double, analytic_terms> terms{start,      curve.offset,      curve.size,
                                                 curve.rate, curve.second_size, curve.second_rate,
                                                 curve.drift};
  std::copy(terms.begin(), terms.end(), storage);
  return {storage, analytic_terms, Form::exponential};
}

Segment Segment::of(const Sinusoid& curve, double start, double* storage) {
  const std::array terms{start,      curve.offset,    curve.cosine,
                         curve.sine, curve.frequency, curve.rate};
  std::copy(terms.begin(), terms.end(), storage);
  return {storage, terms.size(), Form::sinusoid};
}

double Segment::analytic_value(double age) const {
  if (form == Form::exponential) {
    const Exponential curve = exponential();
    const bool from_start = is_young(curve, age);
    const auto term = [&](double size, double rate) {
      return size == 0 ? 0 : size * (from_start ? std::expm1(rate * age) : std::exp(rate * age));
    };
    return (from_start ? *terms : curve.offset) +
           (term(curve.size, curve.rate) + term(curve.second_size, curve.second_rate) +
            curve.drift * age);
  }
  const Sinusoid curve = sinusoid();
  const double angle = curve.frequency * age;
  const double wave = curve.cosine * std::cos(angle) + curve.sine * std::sin(angle);
  if (!is_young(curve, age)) return curve.offset + std::exp(curve.rate * age) * wave;
  return *terms + (std::expm1(curve.rate * age) * wave + curve.sine * std::sin(angle) -
                   2 * curve.cosine * squared(std::sin(angle / 2)));
}

double Segment::analytic_magnitude(double age) const {
  const auto term = [&](double size, double rate, double speed, bool from_start) {
    if (size == 0) return 0.0;
    return std::abs(size) * (from_start ? 2 * speed * std::abs(age)
                                        : std::exp(rate * age) * (1 + speed * std::abs(age)));
  };
  if (form == Form::exponential) {
    const Exponential curve = exponential();
    const bool from_start = is_young(curve, age);
    return std::abs(from_start ? *terms : curve.offset) + std::abs(curve.drift * age) +
           term(curve.size, curve.rate, std::abs(curve.rate), from_start) +
           term(curve.second_size, curve.second_rate, std::abs(curve.second_rate), from_start);
  }
  const Sinusoid curve = sinusoid();
  const bool from_start = is_young(curve, age);
  return std::abs(from_start ? *terms : curve.offset) +
         term(std::abs(curve.cosine) + std::abs(curve.sine), curve.rate,
              std::abs(curve.rate) + std::abs(curve.frequency), from_start);
}

void Segment::expand(double age, double unit, std::size_t order, Row<double>& out) const {
  expand_any(*this, age, age == 0, unit, order, out);
  if (form != Form::polynomial) out[0] = value(age);
}

void Segment::expand(const Interval& ages, double unit, std::size_t order,
                     Row<Interval>& out) const {
  expand_any(*this, ages, ages.magnitude() == 0, unit, order, out);
  const double band = noise + error(ages.low);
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
