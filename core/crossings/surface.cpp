#include <fmt/core.h>

#include <saltus/core/crossings/departure.hpp>
#include <saltus/core/crossings/surface.hpp>
#include <saltus/core/crossings/threshold.hpp>

namespace saltus {
namespace {

/// A side that changes this often in one wave has been refuted by the flow on either side.
constexpr int flips_that_start_a_slide = 3;
constexpr int most_flips = 40;
constexpr int most_flips_at_a_corner = 30;
constexpr int most_faint_bounces = 50'000;

}  // namespace

Surface::Surface(Instance& instance, const Plan& plan) : Boundary(instance, plan) {
  if (!plan.is_relay) return;
  relay_ = std::construct_at(instance.allocate<Relay>(1));
  if (plan.sliding) relay_->sliding = &instance.claim(*plan.sliding);
}

[[gnu::flatten]] void Surface::fire(Kernel& kernel) {
  if (last_residual_ < 0 || is_stale()) return wake(kernel);
  // The search has seen already what lies beyond this crossing.
  on_boundary_at_ = arrived_with_speed_at_ = kernel.now();
  residual_ = last_residual_;
  stalled_ = slow_ = false;
  start_wave(kernel);
  pass(kernel, 0);
  flip_to(kernel, -side_.constant);
}

void Surface::start_wave(const Kernel& kernel) {
  if (std::exchange(wave_, kernel.wave()) == kernel.wave()) return;
  flips_ = 0;
  change_ = Change::smooth;
}

void Surface::wake(Kernel& kernel) {
  woken_ = true;
  woken_remainder_ = kernel.time().remainder;
  kernel.touch(*this, Change::smooth);
}

[[gnu::flatten]] void Surface::predict(Kernel& kernel, Change change) {
  if (woken_) kernel.set_time({kernel.now(), woken_remainder_});
  change = std::min(change, std::exchange(postponed_, Change::smooth));
  // Every change of a steady input is a jump.
  if (change == Change::jump && !inputs_.steady().empty()) threshold_ = {};
  const Time end =
      threshold_.curve != nullptr ? kernel.segment(*threshold_.curve).end : inputs_.end(kernel);
  if (end < kernel.time() || (end == kernel.time() && !woken_)) [[unlikely]] {
    postponed_ = change;  // An input is about to publish its next segment.
    return;
  }
  start_wave(kernel);
  change_ = std::min(change_, change);
  const bool woken = std::exchange(woken_, false) && wake_ == Outlook::Wake::arrival;

  // A gap that has stalled on its boundary stays there for the instant, whatever steps fit into it.
  const bool stays = stalled_ && on_boundary_at_ == kernel.now();
  const bool continuous = change != Change::jump;
  Stance stance{.arrived = (woken || stays) && continuous,
                .residual = residual_,
                .side = continuous && on_boundary_at_ != kernel.now() && !is_all_but_due(kernel)
                            ? side_.constant
                            : 0,
                .weary = faint_bounces_ >= most_faint_bounces};
  if (relay_ != nullptr) [[unlikely]] {
    if (keeps_sliding(kernel, change)) return;
    if (relay_->released_in == wave_) {
      stance.arrived = true;
      stance.lean = relay_->lean;
    }
  }
  const auto accept = [&](const Outlook& outlook) { take(kernel, outlook, change, woken); };
  if (threshold_.curve == nullptr || !look_ahead(threshold_, kernel.time(), stance, accept)) {
    accept(search(kernel, stance));
  }
}

[[gnu::noinline]] Outlook Surface::search(Kernel& kernel, Stance stance) {
  Expansion gap(kernel, inputs_);
  if (threshold_.curve == nullptr) {
    threshold_ = gap.as_threshold(false).value_or(Threshold());
    Outlook found;
    const auto keep = [&](const Outlook& outlook) { found = outlook; };
    if (threshold_.curve != nullptr && look_ahead(threshold_, kernel.time(), stance, keep)) {
      return found;
    }
  }
  return look_ahead(gap, kernel.time(), stance, window_);
}

// Another event may come a hair before the booked crossing, and find the gap in its error band.
bool Surface::is_all_but_due(const Kernel& kernel) const {
  return is_booked() && wake_ == Outlook::Wake::arrival &&
         due() - kernel.time() <= 8 * resolution_at(kernel.time());
}

void Surface::take(Kernel& kernel, const Outlook& outlook, Change change, bool woken) {
  const double now = kernel.now();
  const bool drifted_in = change != Change::jump && on_boundary_at_ != now &&
                          std::abs(side_.constant) == 1 &&
                          (outlook.side != side_.constant || is_all_but_due(kernel));
  const bool arrives = outlook.on_boundary && (woken || drifted_in);

  on_boundary_at_ = outlook.on_boundary ? now : not_a_number;
  stalled_ = outlook.stalled;
  slow_ = outlook.stalled || outlook.slow;
  if (outlook.on_boundary && !arrives && outlook.side != side_.constant) {
    faint_bounces_ = outlook.faint ? faint_bounces_ + 1 : 0;
  }
  if (arrives || outlook.stalled || (outlook.on_boundary && change == Change::jump)) {
    residual_ = std::isfinite(outlook.value) ? std::abs(outlook.value) : 0;
  } else if (std::abs(outlook.value) > 1e3 * residual_) {
    residual_ = 0;
  }
  wake_ = outlook.wake;
  // A crossing too near to move even the clock's remainder leaves the whole value behind.
  last_residual_ = outlook.next == kernel.time() ? -1 : outlook.last_residual;
  kernel.book(*this, outlook.next);

  if (arrives) {
    if (!slow_) arrived_with_speed_at_ = now;
    pass(kernel, 0);
  }
  if (inputs_.is_passing(kernel)) pass_with_inner_sides(kernel);
  flip_to(kernel, outlook.side);
}

void Surface::flip_to(Kernel& kernel, double side) {
  if (flips_ >= most_flips_at_a_corner && relay_ == nullptr && plan_.traits.early) [[unlikely]] {
    // The flow is the same on both sides, so only round-off tells them apart, and either will do.
    last_residual_ = -1;
    return;
  }
  if (set_side(kernel, side) && (++flips_ > most_flips || relay_ != nullptr)) count_flip(kernel);
}

// A gap such as mod(t, 7) has a value of its own at the instant when a side within it is zero.
[[gnu::noinline]] void Surface::pass_with_inner_sides(Kernel& kernel) {
  const Tape& tape = inputs_.shape().tape();
  auto* points = kernel.workspace().take<double>(tape.register_count());
  auto* bands = kernel.workspace().take<Interval>(tape.register_count());
  std::fill_n(points, inputs_.moving().size(), 0.0);
  inputs_.load_steady(kernel, points);
  inputs_.load_passing(kernel, points);
  tape.run(points);
  std::copy_n(points, tape.register_count(), bands);
  for (std::size_t i = 0; i < inputs_.moving().size(); ++i) {
    const Segment& curve = kernel.segment(*inputs_.moving()[i]);
    const double age = kernel.time() - curve.origin;
    bands[i] = Interval::around(curve.value(age), 2 * (curve.noise + curve.error(age)));
  }
  tape.rerun(bands);
  const Interval gap = bands[tape.output(0)];
  const double side = gap.contains(0) ? 0 : sign_of(gap.low);
  // A block that reads this side answers each telling with a new segment.
  const bool is_news = side_.passing_wave != kernel.wave() || side_.passing != side;
  if (gap.bounded() && is_news) pass(kernel, side);
}

[[gnu::noinline]] void Surface::count_flip(Kernel& kernel) {
  if (flips_ > most_flips) {
    kernel.fail(Failure::invalid,
                fmt::format("at t = {} the flow keeps turning back across '{}', and no slide along "
                            "it is defined. Give the switch some hysteresis, or use a mode",
                            kernel.now(), describe().name));
  }
  if (relay_ == nullptr) return;
  if (flips_ == 1) relay_->pace.note(kernel.time());
  if (relay_->pace.is_chattering()) {
    kernel.fail(Failure::invalid,
                fmt::format("the switch at '{}' chatters ever faster by t = {}, and no slide along "
                            "it is defined. Give it some hysteresis, or use a mode",
                            describe().name, kernel.now()));
  }
  if (relay_->sliding != nullptr && flips_ % flips_that_start_a_slide == 0 &&
      on_boundary_at_ == kernel.now()) {
    relay_->released_in = 0;
    kernel.cancel(*this);
    set_side(kernel, 0);
    kernel.hold(*relay_->sliding, 1);
  }
}

bool Surface::keeps_sliding(Kernel& kernel, Change change) {
  if (relay_->sliding == nullptr || relay_->sliding->constant == 0) return false;
  if (change != Change::jump || is_within_tolerance(kernel)) return true;
  kernel.hold(*relay_->sliding, 0);
  return false;
}

void Surface::let_go(Kernel& kernel, double side) {
  relay_->released_in = kernel.wave();
  relay_->lean = side;
  kernel.hold(*relay_->sliding, 0);
  set_side(kernel, side);
}

// Widens each input's error band to the integrator's tolerance for one evaluation.
[[gnu::noinline]] bool Surface::is_within_tolerance(Kernel& kernel) {
  Expansion gap(kernel, inputs_);
  std::vector<double> noises;
  for (Track* track : inputs_.moving()) {
    const double allowance = 10 * kernel.options().tolerance.at(kernel.value(*track));
    noises.push_back(track->segment.noise);
    if (track->writer != nullptr) track->segment.noise += allowance;
  }
  const bool within = gap.bounds(kernel.time(), 0).contains(0);
  for (std::size_t i = 0; i < noises.size(); ++i) inputs_.moving()[i]->segment.noise = noises[i];
  return within;
}

void Surface::close_in(Kernel& kernel) {
  if (std::abs(side_.constant) != 1 || on_boundary_at_ == kernel.now()) return;
  if (!is_within_tolerance(kernel)) return;
  wake_ = Outlook::Wake::arrival;
  kernel.cancel(*this);
  wake(kernel);
}

bool Surface::is_pushed_through(const SinceBlock& block) const {
  if (!slow_ || wave_ < block.wave || on_boundary_at_ != block.time) return false;
  const bool was_stopped =
      arrived_with_speed_at_ == block.time || (block.assigned_a_curve && change_ <= Change::kink);
  return was_stopped && std::abs(side_.constant) == 1;
}

Description Surface::describe() const {
  Description description = Boundary::describe();
  if (wake_ == Outlook::Wake::resume) description.kind = "search";
  return description;
}

}  // namespace saltus
