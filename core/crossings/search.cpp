#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/scan.hpp>
#include <saltus/core/crossings/search.hpp>

namespace saltus {
namespace {

Outlook standing(double value, double band, const Stance& stance) {
  const double reach = stance.residual + (value * stance.side > 0 ? 0 : band);
  return {.side = sign_of(value),
          .value = value,
          .band = band,
          .on_boundary = stance.arrived || std::abs(value) <= reach};
}

Outlook along_polynomial(Patch& patch, const Time& now, const Stance& stance) {
  Outlook outlook = standing(patch.terms[0], patch.noise, stance);
  double root = infinity;
  if (outlook.on_boundary) {
    const Departure departure = depart(patch, now, stance);
    outlook.side = departure.side;
    outlook.stalled = departure.stalled;
    outlook.slow = departure.slow;
    outlook.faint = departure.faint;
    root = departure.root;
  } else if (patch.count > 1) {
    root = first_root(patch.polynomial(), patch.limit, patch.noise);
  }
  if (root < infinity) outlook.next = now + root;
  return outlook;
}

bool is_monotone(const Segment& curve) {
  if (curve.form == Segment::Form::polynomial) return curve.count == 2 && curve.terms[1] != 0;
  if (curve.form != Segment::Form::exponential) return false;
  const Exponential terms = curve.exponential();
  return terms.second_size == 0 && terms.drift == 0 && terms.size * terms.rate != 0;
}

/// A line or a single exponential has one root at most, in closed form. It is counted from the
/// segment's origin, so that `t == 10` is at exactly 10.
Outlook along_monotone(const Expansion::Affine& gap, const Time& now, const Time& end,
                       const Stance& stance) {
  const auto& [curve, factor, offset] = gap;
  const double age = now - curve->origin;
  const double band =
      std::abs(factor) * (curve->noise + curve->error(age)) + 2 * round_off * std::abs(offset);
  Outlook outlook = standing(factor * curve->value(age) + offset, band, stance);
  const double start = factor * *curve->terms + offset;

  const bool is_line = curve->form == Segment::Form::polynomial;
  double size = 0, asymptote = 0, slope = factor * curve->terms[1];
  if (!is_line) {
    size = factor * curve->exponential().size;
    slope = size * curve->exponential().rate;
    asymptote = factor * curve->exponential().offset + offset;
    if (asymptote * sign_of(size) >= -round_off * std::abs(offset) && !stance.arrived) {
      return {.side = sign_of(size), .value = outlook.value, .band = band};
    }
  }
  if (outlook.on_boundary) outlook.side = sign_of(slope);
  if (outlook.side == sign_of(slope)) return outlook;

  double root = -start / slope;
  if (!is_line) {
    const bool near = std::abs(start) < std::abs(size) / 16;
    root = (near ? std::log1p(-start / size) : std::log(-asymptote / size)) /
           curve->exponential().rate;
  }
  if (const Time due = curve->origin + root; due <= end) outlook.next = std::max(due, now);
  return outlook;
}

}  // namespace

Outlook look_ahead(Expansion& gap, const Time& now, const Stance& stance, double& window) {
  if (const auto threshold = gap.as_threshold();
      threshold && is_monotone(*threshold->curve) && stance.lean == 0 &&
      std::isfinite(threshold->offset * threshold->factor)) {
    return along_monotone(*threshold, now, gap.end(), stance);
  }
  if (Patch patch; gap.as_polynomial(patch)) return along_polynomial(patch, now, stance);
  return scan(gap, now, stance, window);
}

}  // namespace saltus
