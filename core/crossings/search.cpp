#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/scan.hpp>
#include <saltus/core/crossings/search.hpp>

namespace saltus {
namespace {

Outlook standing(double value, double band, const Stance& stance) {
  const double reach = stance.residual + (value * stance.side > 0 ? 0 : band);
  return {.side = sign_of(value),
          .value = value,
          .on_boundary = stance.arrived || std::abs(value) <= reach};
}

Outlook along_polynomial(Patch& patch, const Time& now, const Stance& stance) {
  Outlook outlook = standing(patch.terms[0], patch.noise, stance);
  Root root;
  if (outlook.on_boundary) {
    const Departure departure = depart(patch, now, stance);
    outlook.side = departure.side;
    outlook.stalled = departure.stalled;
    outlook.slow = departure.slow;
    outlook.faint = departure.faint;
    root = departure.root;
  } else if (patch.count > 1) {
    root = find_root(patch.polynomial(), patch.limit, patch.noise);
  }
  if (root.at == infinity) return outlook;
  outlook.next = now + root.at;
  if (root.is_last && !outlook.stalled) {
    outlook.last_residual = (outlook.on_boundary ? std::abs(outlook.value) : 0) +
                            round_off * magnitude_at(patch.polynomial(), root.at);
  }
  return outlook;
}

/// Most steps of an integrator stay far from a threshold, which their terms' sizes alone show.
bool stays_clear(const Threshold& gap, const Segment& curve, const Stance& stance,
                 Outlook& outlook) {
  const double length = curve.end - curve.origin;
  if (stance.arrived || length == infinity || curve.is_constant()) return false;
  const double swing = length * magnitude_at(curve.polynomial().subspan(1), length);
  const double margin = curve.noise + 1e-9 * (std::abs(*curve.terms) + swing);
  outlook = {.value = gap.factor * *curve.terms + gap.offset};
  outlook.side = sign_of(outlook.value);
  return std::abs(outlook.value) > std::abs(gap.factor) * (swing + margin) + stance.residual;
}

bool is_monotone(const Segment& curve) {
  if (curve.form == Segment::Form::polynomial) return curve.count == 2 && curve.terms[1] != 0;
  if (curve.form != Segment::Form::exponential) return false;
  const Exponential terms = curve.exponential();
  return terms.second_size == 0 && terms.drift == 0 && terms.size * terms.rate != 0;
}

/// A line or a single exponential has one root at most, in closed form. It is counted from the
/// segment's origin, so that `t == 10` is at exactly 10.
Outlook along_monotone(const Threshold& gap, const Time& now, const Time& end,
                       const Stance& stance) {
  const auto& [track, factor, offset] = gap;
  const Segment& curve = track->segment;
  const auto [base, rise, error] = curve.read(now - curve.origin);
  const double band = std::abs(factor) * (curve.noise + error) + 2 * round_off * std::abs(offset);
  Outlook outlook = standing(factor * base + offset + factor * rise, band, stance);
  const double start = factor * *curve.terms + offset + factor * curve.remainder;

  const bool is_line = curve.form == Segment::Form::polynomial;
  double size = 0, asymptote = 0, slope = factor * curve.terms[1];
  if (!is_line) {
    size = factor * curve.exponential().size;
    slope = size * curve.exponential().rate;
    asymptote = factor * curve.exponential().offset + offset;
    if (asymptote * sign_of(size) >= -round_off * std::abs(offset) && !stance.arrived) {
      return {.side = sign_of(size), .value = outlook.value};
    }
  }
  if (outlook.on_boundary) outlook.side = sign_of(slope);
  if (outlook.side * slope > 0) return outlook;

  double root = 0;
  if (is_line) {
    root = -start / slope;
  } else {
    const bool near = std::abs(start) < std::abs(size) / 16;
    root =
        (near ? std::log1p(-start / size) : std::log(-asymptote / size)) / curve.exponential().rate;
  }
  if (const Time due = curve.origin + root; due <= end) {
    outlook.next = std::max(due, now);
    outlook.last_residual = 2 * round_off * (std::abs(start) + (is_line ? 0 : std::abs(offset)));
  }
  return outlook;
}

}  // namespace

bool look_ahead(const Threshold& gap, const Time& now, const Stance& stance, Outlook& outlook) {
  const Segment& curve = gap.curve->segment;
  if (is_monotone(curve) && stance.lean == 0) {
    outlook = along_monotone(gap, now, curve.end, stance);
    return true;
  }
  if (curve.form != Segment::Form::polynomial || !std::isfinite(*curve.terms)) return false;
  if (stays_clear(gap, curve, stance, outlook)) return true;
  Patch patch;
  patch.start_at(gap.offset, curve.end - now);
  const double rise = add_to(patch, gap.factor, curve, now);
  patch.terms[0] += rise;
  outlook = along_polynomial(patch, now, stance);
  return true;
}

Outlook look_ahead(Expansion& gap, const Time& now, const Stance& stance, double& window) {
  if (const std::optional<Threshold> threshold = gap.as_threshold(true);
      threshold && is_monotone(threshold->curve->segment) && stance.lean == 0) {
    return along_monotone(*threshold, now, gap.end(), stance);
  }
  if (Patch patch; gap.as_polynomial(patch)) return along_polynomial(patch, now, stance);
  return scan(gap, now, stance, window);
}

}  // namespace saltus
