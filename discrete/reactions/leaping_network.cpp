#include <fmt/core.h>

#include <saltus/core/run.hpp>
#include <saltus/discrete/reactions/leaping_network.hpp>

namespace saltus::reactions {
namespace {

/// Beyond this, a double no longer counts by ones.
constexpr double largest_count = 0x1p53;

/// A leap costs about as much as this many exact jumps, and this many more for each reaction.
constexpr double leap_cost = 10;
constexpr double leap_cost_per_reaction = 2;

constexpr std::size_t fewest_exact_jumps = 100;

/// The longest of 1, 2 or 5 times a power of ten that is not noticeably above the length.
double round_length(double length) {
  if (!(length > 0 && length < infinity)) return length;
  const double most = 1.05 * length;
  const double unit = std::pow(10.0, std::floor(std::log10(most)));
  return unit * (most >= 5 * unit ? 5 : (most >= 2 * unit ? 2 : 1));
}

/// How long until a hair before the next multiple of the stride. Samples and events tend to come at
/// round times, and then find the counts up to date.
double time_to_multiple(const Time& now, double stride) {
  const double strides = now.rounded / stride;
  if (!(stride < infinity && std::abs(strides) < 1e8)) return stride;
  const double multiple = (std::floor(strides + 1e-6) + 1) * stride;
  return Time{multiple - 8 * epsilon * std::max(std::abs(multiple), stride)} - now;
}

}  // namespace

LeapingNetwork::LeapingNetwork(Instance& instance, const Plan& plan)
    : Network(instance, plan),
      courses_(plan.jumps.size()),
      traffic_(plan.counts.size()),
      shares_(plan.factors.size()) {
  jumps_to_review_ = 1;
}

void LeapingNetwork::fire(Kernel& kernel) {
  if (kernel.is_sliced()) kernel.touch(*this, Change::jump);
  if (!is_leaping_) return Network::fire(kernel);
  const Time time = due();
  land(kernel, time);
  if (ends_in_jump_) {
    rates_.refresh();
    perform(kernel, choose_rare());
    draw_next(time);
  }
  rates_.refresh();
  review(kernel);
}

// A change from outside ends the leap there.
bool LeapingNetwork::catch_up(Kernel& kernel) {
  if (kernel.is_sliced() && is_booked() && due().rounded <= with_slack(kernel.now())) return false;
  if (is_leaping_) {
    rates_.refresh();
    land(kernel, kernel.time());
  }
  return true;
}

void LeapingNetwork::retime(Kernel& kernel) {
  if (is_leaping_) return review(kernel);
  Network::retime(kernel);
}

void LeapingNetwork::review(Kernel& kernel) {
  is_leaping_ = rates_.total() > 0 && plan_leap(kernel);
  if (!is_leaping_) {
    jumps_to_review_ = std::max(fewest_exact_jumps, 2 * plan_.jumps.size());
    return book_jump(kernel);
  }
  const double wait = next_.hazard / rare_total_;
  const double to_multiple = time_to_multiple(since(), stride_);
  const double length = length_ < stride_ ? std::min(length_, to_multiple) : to_multiple;
  ends_in_jump_ = wait <= length;
  kernel.book(*this, since() + std::min(wait, length));
}

bool LeapingNetwork::is_rare(std::size_t index) const {
  const Plan::Jump& jump = plan_.jumps[index];
  const std::span<const Plan::Gain> gains = plan_.gains[index];
  const auto is_coarse = [&](const Plan::Gain& gain) {
    return plan_.leap_tolerance * rates_.slots()[gain.slot] <= std::abs(gain.amount);
  };
  return jump.declared.action || !jump.to_curves.empty() || gains.empty() ||
         std::any_of(gains.begin(), gains.end(), is_coarse);
}

// Gains and losses are limited apart. Limiting only the net change lets a count that is in balance
// leap past its own lifetime, which inflates its variance.
bool LeapingNetwork::plan_leap(Kernel& kernel) {
  double bounded_for = infinity;
  stride_ = infinity;
  for (std::size_t i = 0; i < ceilings_.size(); ++i) {
    bounded_for = std::min(bounded_for, ceilings_[i].time_left(kernel));
    shares_[i] = ceilings_[i].shares(kernel, 0);
  }
  std::fill(traffic_.begin(), traffic_.end(), Traffic{});
  double leaping_total = rare_total_ = 0;
  for (std::size_t index = 0; index < courses_.size(); ++index) {
    Course& course = courses_[index];
    course.is_rare = is_rare(index);
    course.bound = rates_[index];
    course.first = course.bound * shares_of(index).first;
    (course.is_rare ? rare_total_ : leaping_total) += course.first;
    if (course.is_rare) continue;
    for (const auto& [slot, amount] : plan_.gains[index]) {
      (amount > 0 ? traffic_[slot].gains : traffic_[slot].losses) +=
          std::abs(amount) * course.first;
    }
  }
  for (std::size_t slot = 0; slot < traffic_.size(); ++slot) {
    const double count = traffic_[slot].count = rates_.slots()[slot];
    const double turnover = std::max(traffic_[slot].gains, traffic_[slot].losses);
    if (turnover == 0) continue;
    if (count > largest_count) {
      kernel.fail(Failure::diverged,
                  fmt::format("'{}' is {:g} at t = {:.9g}, too many to count. Let it flow instead",
                              instance_.name(plan_.counts[slot]), count, kernel.now()));
    }
    stride_ = std::min(stride_, plan_.leap_tolerance * count / turnover);
  }
  const double cost = leap_cost + leap_cost_per_reaction * static_cast<double>(courses_.size());
  for (;; stride_ = length_ / 2) {
    stride_ = round_length(stride_);
    length_ = std::min(stride_, bounded_for);
    if (!(leaping_total * std::min(length_, 1 / rare_total_) >= cost)) return false;
    if (rates_hold_over(kernel, length_)) return true;
  }
}

// A rare reaction is proposed at its bound, and thinned when it jumps.
Ceiling::Shares LeapingNetwork::shares_of(std::size_t index) const {
  const std::uint32_t ceiling = plan_.jumps[index].ceiling;
  return ceiling == Plan::none || courses_[index].is_rare ? Ceiling::Shares{} : shares_[ceiling];
}

// The test is on the expected end of the leap. Rejecting a leap for its draws would bias them.
bool LeapingNetwork::rates_hold_over(Kernel& kernel, double length) {
  slots_ahead_.assign(rates_.slots().begin(), rates_.slots().end());
  for (std::size_t slot = 0; slot < traffic_.size(); ++slot) {
    slots_ahead_[slot] += (traffic_[slot].gains - traffic_[slot].losses) * length;
  }
  for (const RateCode::Step& step : plan_.code.counted_steps) {
    slots_ahead_[step.out] = step(slots_ahead_.data());
  }
  for (std::size_t i = 0; i < ceilings_.size(); ++i) {
    shares_[i] = ceilings_[i].shares(kernel, length);
  }
  for (std::size_t index = 0; index < courses_.size(); ++index) {
    Course& course = courses_[index];
    const Ceiling::Shares shares = shares_of(index);
    course.last = plan_.code.products[index](slots_ahead_.data()) * shares.last;
    // Three factors that each change by the tolerance, or a small fraction of one firing.
    const double allowed = plan_.leap_tolerance * (4 * course.first + 1 / length);
    if (!(std::abs(course.last - course.first) <= allowed &&
          course.bound * shares.spread <= allowed)) {
      return false;
    }
  }
  return true;
}

// Each rate is taken as linear over the leap, which makes the means right to second order.
void LeapingNetwork::land(Kernel& kernel, const Time& time) {
  const double elapsed = time - since();
  if (elapsed <= 0) return;
  spend_hazard(time, rare_total_);
  for (std::size_t index = 0; index < courses_.size(); ++index) {
    Course& course = courses_[index];
    course.firings = 0;
    if (course.is_rare || !(rates_[index] > 0 && course.bound > 0)) continue;
    // An event that has just removed part of a population has removed its share of the leap too.
    double kept = std::min(rates_[index] / course.bound, 1.0);
    for (const Plan::Gain& gain : plan_.gains[index]) {
      kept = std::min(kept, rates_.slots()[gain.slot] / traffic_[gain.slot].count);
    }
    const double rate = course.first + (course.last - course.first) * elapsed / (2 * length_);
    course.firings = static_cast<double>(random_->poisson(std::max(kept * rate * elapsed, 0.0)));
  }
  for (std::size_t index = 0; index < courses_.size(); ++index) {
    double firings = courses_[index].firings;
    for (const auto& [slot, amount] : plan_.gains[index]) {
      if (amount < 0) firings = std::min(firings, std::floor(rates_.slots()[slot] / -amount));
    }
    if (firings <= 0) continue;
    for (const auto& [slot, amount] : plan_.gains[index]) {
      add_to_count(kernel, slot, firings * amount);
    }
  }
}

std::size_t LeapingNetwork::choose_rare() const {
  const double target = next_.pick * rare_total_;
  double reached = 0;
  for (std::size_t index = 0; index + 1 < courses_.size(); ++index) {
    if (courses_[index].is_rare) reached += courses_[index].first;
    if (reached > target) return index;
  }
  return courses_.size() - 1;
}

Description LeapingNetwork::explain(Kernel& kernel) {
  Description description = Network::explain(kernel);
  description.detail =
      fmt::format("leaps that change a count by up to about {:g}%; at {:g} or fewer, {}",
                  100 * plan_.leap_tolerance, 1 / plan_.leap_tolerance, description.detail);
  return description;
}

}  // namespace saltus::reactions
