#include <algorithm>
#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/scan.hpp>

namespace saltus {
namespace {

/// One search may be cut short by any event, so it does a bounded share of work and books the rest.
constexpr int budget = 400;
constexpr int cost_of_a_remainder = 25;

constexpr double shortest_window = 1e-60;
constexpr double end_of_time = 1e100;

bool same_side(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

/// The side that bounds prove, if they prove one.
std::optional<double> side_within(const Interval& bounds) {
  if (bounds.empty()) return not_a_number;
  if (bounds.gap || bounds.contains(0)) return std::nullopt;
  return sign_of(bounds.low);
}

class Scan {
 public:
  Scan(Expansion& gap, const Time& now, double& window)
      : gap_(gap), start_(now), at_(now), window_(window) {}

  Outlook run(const Stance& stance) {
    find_side(stance);
    const bool never_leaves = outlook_.side == 0 && gap_.is_polynomial();
    if (never_leaves || is_clear(gap_.end() - at_)) return outlook_;
    while (outlook_.next == never && at_ < gap_.end() && at_.rounded < end_of_time) {
      if (work_ > budget && at_.rounded > start_.rounded && !in_band_) {
        wake(Outlook::Wake::resume, 0);
      } else if (outlook_.side == 0) {
        follow_flat();
      } else {
        search_window();
      }
    }
    return outlook_;
  }

 private:
  double finest() const { return std::max(resolution_at(at_), shortest_window); }
  double length() const { return std::min(std::max(window_, finest()), gap_.end() - at_); }

  void advance(double by, double next_window) {
    at_ = by >= gap_.end() - at_ ? gap_.end() : at_ + by;
    window_ = std::min(next_window, end_of_time);
  }

  void wake(Outlook::Wake kind, double after) {
    outlook_.wake = kind;
    outlook_.next = std::min(at_ + after, gap_.end());
  }

  bool is_clear(double length) {
    ++work_;
    const std::optional<double> side = side_within(gap_.bounds(at_, length));
    return side && same_side(*side, outlook_.side);
  }

  bool fit(double length, Patch& patch) {
    work_ += gap_.is_polynomial() ? 1 : cost_of_a_remainder;
    return gap_.fit(at_, length, patch);
  }

  void find_side(const Stance& stance) {
    const Interval here = gap_.bounds(at_, 0);
    outlook_.value = gap_.value(at_);
    outlook_.on_boundary = stance.arrived || (here.bounded() && here.low <= stance.residual &&
                                              -stance.residual <= here.high);
    const std::optional<double> side = side_within(here);
    if (side && !outlook_.on_boundary) {
      outlook_.side = *side;
      return;
    }
    if (outlook_.on_boundary && !here.gap && leave_boundary(stance)) return;
    // There is no series here, so the side is the first that shows beyond the error band.
    outlook_.stalled = false;
    outlook_.side = sign_of(outlook_.value);
    const double longest = std::min(gap_.end() - at_, end_of_time);
    for (double step = finest(); step <= longest; step *= 2) {
      if (const std::optional<double> later = side_within(gap_.bounds(at_ + step, 0))) {
        if (std::isnan(*later) && !here.empty()) {  // Something may yet happen on the way there.
          outlook_.side = outlook_.on_boundary ? 0 : side_within({here.low, here.high}).value_or(0);
          return wake(Outlook::Wake::leap, step);
        }
        outlook_.side = *later;
        return advance(step, step);
      }
    }
    if (outlook_.on_boundary) outlook_.side = 0;
    at_ = gap_.end();
  }

  bool leave_boundary(const Stance& stance) {
    Patch patch;
    for (; !fit(length(), patch); window_ = length() / 8) {
      if (length() <= finest()) return false;
    }
    const Departure departure = leave(patch, stance);
    outlook_.side = departure.side;
    outlook_.stalled = departure.stalled;
    outlook_.slow = departure.slow;
    outlook_.faint = departure.faint;
    if (departure.side != 0) finish_patch(patch, departure.root.at);
    return true;
  }

  Departure leave(Patch patch, const Stance& stance) {
    gap_.drop_noise(at_, patch);
    return depart(patch, at_, stance);
  }

  void search_window() {
    const double length = this->length();
    if (is_clear(length)) {
      in_band_ = false;
      return advance(length, 4 * std::max(length, window_));
    }
    Patch patch;
    if (!std::isnan(outlook_.side) && fit(length, patch)) return search_patch(patch);
    if (length > std::max(finest(), stride_)) {
      window_ = length / 4;
    } else {
      step_across(length);
    }
  }

  void search_patch(const Patch& patch) {
    stride_ = 0;
    if (outlook_.side * patch.terms[0] > patch.noise) {
      return finish_patch(patch, first_root(patch.polynomial(), patch.limit, patch.noise));
    }
    // In the error band, the side stands until the gap leaves the band on the other one.
    if (lingers(patch, 0)) return finish_patch(patch, infinity);
    const Departure departure = leave(patch, {.arrived = true});
    if (departure.side == -outlook_.side) return wake(Outlook::Wake::arrival, 0);
    finish_patch(patch, departure.root.at);
  }

  static bool lingers(const Patch& patch, double from) {
    const auto in_band = [&](double share) {
      const double x = from + share * (patch.limit - from);
      return std::abs(value_at(patch.polynomial(), x)) <= 2 * patch.noise;
    };
    return from < 0.99 * patch.limit && in_band(0.3) && in_band(0.7) && in_band(1);
  }

  void finish_patch(const Patch& patch, double root) {
    const double length = patch.limit * patch.unit;
    if (root == infinity ||
        (patch.terms[0] * outlook_.side > patch.noise && lingers(patch, root))) {
      in_band_ = std::abs(value_at(patch.polynomial(), patch.limit)) <= 2 * patch.noise &&
                 work_ < 20 * budget;
      // A patch that was cut by the segment's end says nothing of how long the next may be.
      return advance(length, patch.limit < 1 ? 2 * length : std::max(4 * length, window_));
    }
    // Far from its start a patch may be much less accurate than the expression; if so, go nearer.
    const double after = root * patch.unit;
    const double blur = epsilon * magnitude_at(patch.polynomial(), root);
    if (after > 4 * finest() && blur > 4 * gap_.bounds(at_ + after, 0).radius() + 1e-300) {
      window_ = after * (7.0 / 8);
      if (patch.terms[0] * outlook_.side <= patch.noise) advance(after / 1024, window_);
      return;
    }
    wake(Outlook::Wake::arrival, after);
  }

  /// No window here is short enough to analyse: compare the two ends of one that grows.
  void step_across(double length) {
    const Interval within = gap_.bounds(at_, length);
    if (!std::isnan(outlook_.side) && within.bounded() && within.contains(0) && !in_band_) {
      return wake(Outlook::Wake::arrival, length);
    }
    if (!same_side(sign_of(gap_.value(at_ + length)), outlook_.side)) {
      return wake(Outlook::Wake::leap, length);
    }
    stride_ = 2 * length;
    advance(length, stride_);
  }

  /// The gap is zero to every order seen, yet it may come to life, as t^20 or a distant pulse does.
  void follow_flat() {
    const double length = this->length();
    ++work_;
    if (!side_within(gap_.bounds(at_ + length, 0))) return advance(length, 1.5 * length);
    if (length <= finest()) return wake(Outlook::Wake::leap, length);
    window_ = length / 4;
  }

  Expansion& gap_;
  const Time start_;
  Time at_;  ///< Nothing happens before this.
  double& window_;
  double stride_ = 0;  ///< The present step across a singularity.
  int work_ = 0;
  bool in_band_ = false;
  Outlook outlook_;
};

}  // namespace

Outlook scan(Expansion& gap, const Time& now, const Stance& stance, double& window) {
  return Scan(gap, now, window).run(stance);
}

}  // namespace saltus
