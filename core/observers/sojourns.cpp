#include <numbers>
#include <saltus/core/curves/roots.hpp>
#include <saltus/core/observers/sojourns.hpp>

namespace saltus {
namespace {

/// A stretch that fills all the time so far is reduced to this many points, and none to under 4.
constexpr double points_in_all = 16384;

/// Narrows [low, high] to where `is_beyond` turns true, and gives the upper end.
template <class Test>
double bisect(double low, double high, const Test& is_beyond) {
  for (int halvings = 0; halvings < 100; ++halvings) {
    const double middle = low / 2 + high / 2;
    if (!(middle > low && middle < high)) break;
    (is_beyond(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

void Sojourns::add(Polynomial terms, double end, Piece piece) {
  spread_.add_to_batches(piece);
  duration_ += piece.weight;
  if (!std::isfinite(piece.mean)) scatter_stretches();
  if (is_scattered_) return scatter(terms, 0, end, piece.weight);
  has_moved_ |= terms.size() > 1;
  double from = 0;
  const auto keep = [&](double to) {
    stretches_.push_back(
        {{terms.begin(), terms.end()}, from, to, piece.weight * (to - from) / end});
    from = to;
  };
  if (terms.size() > 2) {
    for (const double turn : turning_points(terms, end)) keep(turn);
  }
  keep(end);
  if (stretches_.size() > most_stretches) scatter_stretches();
}

// The offsets go round by the golden ratio, so a periodic curve is not always met at one phase.
void Sojourns::scatter(Polynomial terms, double from, double to, double duration) {
  if (terms.size() == 1) return spread_.add_value(terms[0], duration);
  const int count = 4 + static_cast<int>(points_in_all * duration / duration_);
  offset_ = std::fmod(offset_ + std::numbers::phi, 1.0);
  for (int k = 0; k < count; ++k) {
    spread_.add_value(value_at(terms, from + (to - from) * (k + offset_) / count),
                      duration / count);
  }
}

void Sojourns::scatter_stretches() {
  for (const auto& [terms, from, to, duration] : stretches_) scatter(terms, from, to, duration);
  stretches_ = std::vector<Stretch>();
  is_scattered_ = true;
}

Spread Sojourns::spread() && {
  scatter_stretches();
  return std::move(spread_);
}

double Sojourns::Stretch::time_at_or_below(double value) const {
  const double first = value_at(terms, from), last = value_at(terms, to);
  if (value >= std::max(first, last)) return duration;
  if (value <= std::min(first, last)) return 0;
  const bool rises = last > first;
  const double at =
      bisect(from, to, [&](double x) { return (value_at(terms, x) > value) == rises; });
  return duration * (rises ? at - from : to - at) / (to - from);
}

double Sojourns::least_value_with(double time, bool exceeded) const {
  double lowest = infinity, highest = -infinity;
  for (const Stretch& stretch : stretches_) {
    for (const double x : {stretch.from, stretch.to}) {
      lowest = std::min(lowest, value_at(stretch.terms, x));
      highest = std::max(highest, value_at(stretch.terms, x));
    }
  }
  const auto is_enough = [&](double value) {
    double below = 0;
    for (const Stretch& stretch : stretches_) below += stretch.time_at_or_below(value);
    return exceeded ? below > time : below >= time;
  };
  return is_enough(lowest) ? lowest : bisect(lowest, highest, is_enough);
}

double Sojourns::quantile(double p) && {
  if (is_scattered_ || !has_moved_ || !spread_.detail().quantiles) {
    return std::move(*this).spread().quantiles().quantile(p);
  }
  Arguments("quantile").probability("p", p);
  // As for observations, a share that holds all across a gap gives the gap's middle.
  return least_value_with(p * duration_, false) / 2 + least_value_with(p * duration_, true) / 2;
}

}  // namespace saltus
