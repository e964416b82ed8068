#include <algorithm>
#include <saltus/core/crossings/departure.hpp>
#include <saltus/discrete/reactions/ceiling.hpp>

namespace saltus::reactions {
namespace {

/// The bound on a factor that is 0 now and may rise later. It keeps the run alive.
constexpr double dormant = 1e-200;

/// A new window costs about as much as this many refused jumps.
constexpr int most_refusals = 4;

constexpr double longest_window = 1e300;

}  // namespace

// It is passive: the network's booking keeps the run alive for as long as a jump can come.
Ceiling::Ceiling(Instance& instance, const Plan& plan, Inbox& inbox)
    : Source({.stage = Stage::conditions, .passive = true, .ticks = true}, inbox, plan.slot),
      inputs_(instance, *this, plan.binding),
      turned_(instance.claim(plan.turned)),
      tolerance_(instance.kernel().options().tolerance) {}

void Ceiling::predict(Kernel& kernel, Change /*change*/) {
  const std::span<Track* const> curves = inputs_.moving();
  const Time limit = kernel.is_sliced() ? never : inputs_.end(kernel);
  if (limit <= kernel.time()) return;  // That input is about to publish its next segment.
  start_ = kernel.time();
  is_flat_ = kernel.is_sliced() || std::all_of(curves.begin(), curves.end(), [&](Track* curve) {
               return kernel.segment(*curve).is_constant();
             });
  Window window{0, infinity};
  if (is_flat_) {
    window.bound = present_value(kernel);
    peak_ = std::fmax(peak_, window.bound);
    if (window.bound <= 0 && window.bound >= -slack()) {
      window.bound = kernel.is_sliced() || limit != never ? dormant : 0;
    }
  } else {
    Expansion factor(kernel, inputs_);
    window = choose_window(factor, start_, limit - start_);
  }
  end_ = std::min(start_ + window.length, limit);
  kernel.book(*this, end_ < limit ? end_ : never);  // At its input's end, that input wakes it.
  bound_ = window.bound;
  announce(kernel, turned_.constant == 0 ? bound_ : -bound_);
}

void Ceiling::fire(Kernel& kernel) {
  window_ = std::min(2 * window_, longest_window);
  refusals_ = 0;
  kernel.touch(*this, Change::smooth);
}

bool Ceiling::keeps(Kernel& kernel, Random& random) {
  if (is_flat_) return bound_ != dormant;
  const double factor = present_value(kernel);
  if (random.uniform() < factor / bound_) return true;
  if (std::isnan(factor) || ++refusals_ == most_refusals) {
    window_ = std::min(window_, end_ - start_) / 2;
    refusals_ = 0;
    kernel.touch(*this, Change::smooth);
  }
  return false;
}

bool Ceiling::turn_over(Kernel& kernel) {
  if (!(bound_ > 0 && present_value(kernel) <= slack())) return false;
  kernel.hold(turned_, 1 - turned_.constant);
  return true;
}

Ceiling::Shares Ceiling::shares(Kernel& kernel, double length) {
  if (is_flat_ || bound_ == 0) return {};
  Expansion factor(kernel, inputs_);
  const Time& now = kernel.time();
  const auto share = [&](const Time& time) { return std::max(factor.value(time) / bound_, 0.0); };
  return {share(now), share(now + length),
          2 * factor.bounds(now, length).radius() / std::abs(bound_)};
}

Ceiling::Window Ceiling::choose_window(Expansion& factor, const Time& now, double available) {
  const double present = factor.value(now);
  if (std::abs(present) < infinity) peak_ = std::max(peak_, std::abs(present));
  if (std::abs(present) <= dormant && available == infinity) {
    const Interval ever = factor.bounds(now, infinity);
    if (!ever.gap && ever.magnitude() <= dormant) return {0, infinity};
  }
  const double finest = std::max(4 * resolution_at(now), 1e-30);
  window_ = std::max(window_, finest);
  for (double length = std::min(window_, available);; window_ = length /= 2) {
    if (const std::optional<Window> window = try_window(factor, now, length)) {
      return {window->bound, std::max(window->length, finest)};
    }
    // At a singularity, or where the factor is undefined, one value stands for the window.
    if (length <= finest) return {factor.value(now + length), length};
  }
}

// A window ends where the factor changes its sign, so that a rate is negative just when its bound
// is, and the run fails then.
std::optional<Ceiling::Window> Ceiling::try_window(Expansion& factor, const Time& now,
                                                   double length) const {
  const Interval range = factor.bounds(now, length);
  if (!range.bounded() || (range.gap && std::isnan(factor.value(now + length)))) return {};
  const Window positive{std::max(range.high, dormant), length};
  if (range.low >= -slack()) return positive;
  if (range.high <= 0 && factor.value(now) < -slack()) return Window{range.low, length};

  Patch patch;
  if (!factor.fit(now, length, patch)) return {};
  const double margin = slack() + patch.noise;
  const bool is_negative = patch.terms[0] < -margin;
  if (!is_negative) patch.terms[0] += 2 * margin;
  const double reach = std::min(first_root(patch.polynomial(), patch.limit), patch.limit);
  return Window{is_negative ? range.low : positive.bound, reach * patch.unit};
}

double Ceiling::present_value(Kernel& kernel) const {
  return inputs_.evaluate(kernel)[inputs_.shape().tape().output(0)];
}

// An integrated curve that settles on 0 strays below it by its tolerance.
double Ceiling::slack() const { return 10 * tolerance_.at(peak_); }

}  // namespace saltus::reactions
