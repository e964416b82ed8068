#pragma once

// The quick ways to search a threshold on one curve. They run at most events, and so are inline.

#include <saltus/core/crossings/search.hpp>

namespace saltus {

/// The present side of a gap whose error band is `band`.
inline Outlook standing(double value, double band, const Stance& stance) {
  const double reach = stance.residual + (value * stance.side > 0 ? 0 : band);
  return {.side = sign_of(value),
          .value = value,
          .on_boundary = stance.arrived || std::abs(value) <= reach};
}

/// Most steps of an integrator stay far from a threshold, which their terms' sizes alone show.
inline bool stays_clear(const Threshold& gap, double start, const Stance& stance) {
  const Segment& curve = gap.curve->segment;
  const double length = curve.end - curve.origin;
  if (stance.arrived || length == infinity || curve.is_constant()) return false;
  const double swing = length * magnitude_at(curve.polynomial().subspan(1), length);
  const double margin = curve.noise + 1e-9 * (std::abs(*curve.terms) + swing);
  return std::abs(start) > std::abs(gap.factor) * (swing + margin) + stance.residual;
}

inline bool is_monotone(const Segment& curve) {
  if (curve.form == Segment::Form::polynomial) return curve.count == 2 && curve.terms[1] != 0;
  if (curve.form != Segment::Form::exponential) return false;
  const Exponential terms = curve.exponential();
  return std::abs(terms.second_size) + std::abs(terms.drift) <= 0 &&
         std::abs(terms.size * terms.rate) > 0;
}

/// A line or a single exponential has one root at most, in closed form. It is counted from the
/// segment's origin, so that `t == 10` is at exactly 10.
inline Outlook along_monotone(const Threshold& gap, const Time& now, const Time& end,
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
    const bool past = due < now;
    outlook.next = {past ? now.rounded : due.rounded, past ? now.remainder : due.remainder};
    outlook.last_residual = 2 * round_off * (std::abs(start) + (is_line ? 0 : std::abs(offset)));
  }
  return outlook;
}

/// Gives `take` the outlook of a threshold on a polynomial or a single exponential. False for any
/// other curve. Each way calls `take` itself, which keeps its outlook in registers.
template <class Take>
bool look_ahead(const Threshold& gap, const Time& now, const Stance& stance, const Take& take) {
  const Segment& curve = gap.curve->segment;
  if (is_monotone(curve) && stance.lean == 0) {
    take(along_monotone(gap, now, curve.end, stance));
  } else if (curve.form != Segment::Form::polynomial || !std::isfinite(*curve.terms)) {
    return false;
  } else if (const double value = gap.factor * *curve.terms + gap.offset;
             stays_clear(gap, value, stance)) {
    take({.side = sign_of(value), .value = value});
  } else {
    take(along_polynomial(gap, now, stance));
  }
  return true;
}

}  // namespace saltus
