#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/scan.hpp>
#include <saltus/core/crossings/threshold.hpp>

namespace saltus {
namespace {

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

}  // namespace

[[gnu::flatten]] Outlook along_polynomial(const Threshold& gap, const Time& now,
                                          const Stance& stance) {
  const Segment& curve = gap.curve->segment;
  Patch patch;
  patch.start_at(gap.offset, curve.end - now);
  const double rise = add_to(patch, gap.factor, curve, now);
  patch.terms[0] += rise;
  return along_polynomial(patch, now, stance);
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
