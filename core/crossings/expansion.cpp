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

std::optional<Threshold> Expansion::as_threshold(bool for_now) const {
  if (!series_.is_affine() || (!for_now && moving_.size() != 1)) return std::nullopt;
  Threshold found{nullptr, 0, offset_};
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    const double weight = factor(i);
    if (weight == 0) continue;
    if (for_now && segment(i).is_constant()) {
      found.offset += weight * *segment(i).terms;
    } else if (found.curve == nullptr) {
      found = {moving_[i], weight, found.offset};
    } else {
      return std::nullopt;
    }
  }
  const bool usable = found.curve != nullptr && std::isfinite(found.factor + found.offset);
  return usable ? std::optional(found) : std::nullopt;
}

double add_to(Patch& patch, double factor, const Segment& curve, const Time& now) {
  Row<double> shifted;
  const Polynomial terms = curve.polynomial_at(now, shifted);
  const auto [base, rise, error] = curve.read(now - curve.origin);
  patch.terms[0] += factor * base;
  patch.noise += std::abs(factor) * (curve.noise + error + round_off * std::abs(terms[0]));
  const std::size_t shared = std::min(patch.count, terms.size());
  for (std::size_t k = 1; k < shared; ++k) {
    const double total = patch.terms[k] + factor * terms[k];
    patch.terms[k] = std::abs(total) <= round_off * std::abs(patch.terms[k]) ? 0 : total;
  }
  for (std::size_t k = shared; k < terms.size(); ++k) patch.terms[k] = factor * terms[k];
  patch.count = std::max(patch.count, terms.size());
  return factor * rise;
}

bool Expansion::as_polynomial(Patch& patch) const {
  if (!series_.is_affine()) return false;
  patch.start_at(offset_, end_ - kernel_.time());
  double rise = 0;
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    const double weight = factor(i);
    if (weight == 0) continue;
    if (segment(i).form != Segment::Form::polynomial) return false;
    rise += add_to(patch, weight, segment(i), kernel_.time());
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
