#include <algorithm>
#include <saltus/core/crossings/expansion.hpp>

namespace saltus {
namespace {

constexpr std::size_t patch_order = 12;

}  // namespace

Expansion::Expansion(Kernel& kernel, Inputs& inputs)
    : kernel_(kernel),
      moving_(inputs.moving()),
      series_(inputs.prepare(kernel, registers_).series),
      end_(inputs.end(kernel)) {
  for (std::size_t i = 0; i < moving_.size(); ++i) registers_[i] = 0;
  series_.tape().run(registers_);
  offset_ = registers_[series_.tape().output(0)];
}

std::optional<Expansion::Affine> Expansion::as_threshold() const {
  if (!series_.is_affine()) return std::nullopt;
  Affine affine{nullptr, 0, offset_};
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    const double weight = factor(i);
    if (weight == 0) continue;
    if (segment(i).is_constant()) {
      affine.offset += weight * *segment(i).terms;
    } else if (affine.curve == nullptr) {
      affine = {&segment(i), weight, affine.offset};
    } else {
      return std::nullopt;
    }
  }
  return affine.curve != nullptr ? std::optional(affine) : std::nullopt;
}

bool Expansion::as_polynomial(Patch& patch) const {
  if (!series_.is_affine()) return false;
  patch.terms[0] = offset_;
  double rise = 0;
  patch.count = 1;
  patch.unit = 1;
  patch.limit = end_ - kernel_.time();
  patch.noise = round_off * std::abs(offset_);
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    const double weight = factor(i);
    if (weight == 0) continue;
    const Segment& curve = segment(i);
    if (curve.form != Segment::Form::polynomial) return false;
    const double age = curve.is_constant() ? 0 : kernel_.time() - curve.origin;
    Row<double> shifted;
    if (age != 0) curve.expand(age, 1, curve.degree(), shifted);
    const double* terms = age != 0 ? shifted.data() : curve.terms;

    patch.terms[0] += weight * *curve.terms;
    rise += weight * (age != 0 ? curve.rise(age) : curve.remainder);
    patch.noise +=
        std::abs(weight) * (curve.noise + curve.error(age) + round_off * std::abs(terms[0]));
    const std::size_t shared = std::min<std::size_t>(patch.count, curve.count);
    for (std::size_t k = 1; k < shared; ++k) {
      const double total = patch.terms[k] + weight * terms[k];
      patch.terms[k] = std::abs(total) <= round_off * std::abs(patch.terms[k]) ? 0 : total;
    }
    for (std::size_t k = shared; k < curve.count; ++k) patch.terms[k] = weight * terms[k];
    patch.count = std::max<std::size_t>(patch.count, curve.count);
  }
  patch.terms[0] += rise;
  if (!std::isfinite(patch.terms[0])) {
    patch.count = 1;
    patch.noise = 0;
  }
  return true;
}

template <class Number>
void Expansion::expand(const Time& start, double length, double unit, std::size_t order,
                       Row<Number>& out) {
  Number* registers = nullptr;
  if constexpr (std::is_same_v<Number, double>) {
    registers = registers_;
  } else {
    if (intervals_ == nullptr) {  // Steady values are exact: they carry no error band.
      intervals_ = kernel_.workspace().take<Interval>(series_.tape().register_count());
      std::copy_n(registers_, series_.tape().register_count(), intervals_);
    }
    registers = intervals_;
  }
  auto* rows = kernel_.workspace().take<Row<Number>>(series_.row_count());
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    const double age = segment(i).is_constant() ? 0 : start - segment(i).origin;
    if constexpr (std::is_same_v<Number, double>) {
      segment(i).expand(age, unit, order, rows[i]);
    } else {
      segment(i).expand(Interval(age, age + length), unit, order, rows[i]);
    }
    registers[i] = rows[i][0];
  }
  series_.tape().rerun(registers);
  out[0] = registers[series_.tape().output(0)];
  if (order > 0) series_.seed(registers, rows);
  for (std::size_t k = 1; k <= order; ++k) {
    series_.advance(k, registers, rows);
    out[k] = series_.output(0, k, registers, rows);
  }
}

double Expansion::value(const Time& time) {
  for (std::size_t i = 0; i < moving_.size(); ++i) registers_[i] = segment(i).value_at(time);
  series_.tape().rerun(registers_);
  return registers_[series_.tape().output(0)];
}

Interval Expansion::bounds(const Time& start, double length) {
  Row<Interval> row;
  expand(start, length, 1, 0, row);
  return row[0];
}

std::size_t Expansion::degree() {
  if (!degree_) {
    auto* degrees = kernel_.workspace().take<std::size_t>(series_.row_count());
    for (std::size_t i = 0; i < moving_.size(); ++i) degrees[i] = segment(i).degree();
    series_.spread_degrees(degrees);
    degree_ = series_.degree(0, degrees);
  }
  return *degree_;
}

bool Expansion::fit(const Time& start, double length, Patch& patch) {
  const std::size_t order = is_polynomial() ? degree() : patch_order;
  double remainder = 0;
  if (!is_polynomial()) {
    Row<Interval> range;
    expand(start, length, length, order + 1, range);
    if (range[0].gap || !range[0].bounded() || !range[order + 1].bounded()) return false;
    remainder = range[order + 1].magnitude();
  }
  expand(start, 0, length, order, patch.terms);
  patch.count = order + 1;
  patch.unit = length;
  patch.limit = 1;
  patch.noise = bounds(start, 0).radius() + 1e-300;
  if (!std::isfinite(magnitude_at(patch.polynomial(), 1) + patch.noise)) return false;
  if (remainder == 0) return true;

  // The bound holds on any part of the stretch, where the remainder shrinks as a power.
  const double allowed = patch.noise + epsilon * magnitude_at(patch.polynomial(), 1.0 / 8);
  patch.limit = std::min(1.0, std::pow(allowed / remainder, 1.0 / (patch_order + 1)));
  return patch.limit >= 1.0 / 8;
}

void Expansion::drop_noise(const Time& start, Patch& patch) {
  Row<Interval> range;
  expand(start, 0, patch.unit, patch.count - 1, range);
  for (std::size_t k = 1; k < patch.count && range[k].contains(0); ++k) patch.terms[k] = 0;
}

}  // namespace saltus
