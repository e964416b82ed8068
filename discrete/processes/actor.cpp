#include <fmt/core.h>

#include <saltus/discrete/processes/actor.hpp>

namespace saltus {
namespace {

/// The same bits as `+`, sooner, for a duration no larger than the time. An overflow gives NaN.
Time add_lesser(const Time& time, double duration) {
  const double sum = time.rounded + duration;
  const double lost = (duration - (sum - time.rounded)) + time.remainder;  // Dekker's two-sum
  const double rounded = sum + lost;
  return {rounded, lost - (rounded - sum)};
}

}  // namespace

// A lambda has no name of its own.
const char* Actor::name() const {
  return std::string_view(name_).starts_with("operator(") ? "process" : name_;
}

// All that is rare is left to the last call, so that the rest needs no stack.
bool Actor::sleep(double duration) {
  Kernel& clock = kernel();
  const double now = clock.now();
  const Time due = add_lesser(clock.time(), duration);
  if (has(~company) || !(duration <= now && due.rounded > now)) [[unlikely]] {
    return sleep_with_care(duration);
  }
  // No CPU can guess who is next, and the plain sum says so long before the exact one.
  if (now + duration < clock.next_time() && clock.leap(due)) return true;
  begin_waiting(Phase::sleeping);
  return clock.book_at_hand(*this, due) ? false : book_waking(due.rounded, due.remainder);
}

[[gnu::noinline]] bool Actor::sleep_with_care(double duration) {
  check_interrupts();
  return await(duration);
}

[[gnu::noinline, gnu::flatten]] bool Actor::book_waking(double rounded, double remainder) {
  kernel().book(*this, {rounded, remainder});
  return false;
}

bool Actor::await(double timeout) {
  if (!(timeout >= 0)) [[unlikely]] {
    call_off();
    refuse_duration(timeout);
  }
  if (phase_ == Phase::won && !is_paused()) {
    phase_ = Phase::running;
    return true;
  }
  if (phase_ == Phase::running) {
    waits_ = nullptr;
    begin_waiting(Phase::sleeping);
  } else {
    begin_waiting(phase_ == Phase::won ? Phase::ready : Phase::racing);
  }
  deadline_ = timeout;
  if (!is_paused() && timeout < infinity) set_timer(kernel().time() + timeout);
  return false;
}

void Actor::set_timer(const Time& due) {
  deadline_ = due.rounded;
  if (due.rounded <= kernel().now()) {
    kernel().join_instant(*this);
  } else {
    kernel().book(*this, due);
  }
}

void Actor::discard() noexcept {
  kernel().cancel(*this);
  phase_ = Phase::running;  // Or the end of a pause, as it gives things back, would book it again.
  scheduler_.dismiss(id_);
  dispose();
}

bool Actor::decide() {
  Wait* earliest = nullptr;
  for (Wait* wait = waits_; wait != nullptr; wait = wait->sibling_) {
    if (wait->holds()) earliest = wait;
  }
  const double now = kernel().now();
  if (earliest == nullptr && deadline_ > (kernel().is_sliced() ? with_slack(now) : now)) {
    set_turn(Turn::scheduled, seniority());
    kernel().book(*this, {deadline_});
    return false;
  }
  give_up();
  waits_ = earliest;
  return true;
}

void Actor::withdraw_all_but(Wait& winner) noexcept {
  while (waits_ != nullptr) {
    Wait* const loser = std::exchange(waits_, waits_->sibling_);
    if (loser != &winner) loser->withdraw();
  }
  waits_ = &winner;
}

void Actor::nudge(bool at_once) {
  if (phase_ != Phase::racing || is_paused()) return;
  if (at_once) {
    kernel().cancel(*this);
    set_turn(Turn::continued, seniority());
  }
  kernel().join_instant(*this);
}

void Actor::give_up() noexcept {
  if (phase_ != Phase::entering && phase_ != Phase::racing) return;
  while (waits_ != nullptr) std::exchange(waits_, waits_->sibling_)->withdraw();
}

void Actor::pause() {
  marks_ += one_pause;
  if (marks_ >= 2 * one_pause || !is_waiting() || has(cut_short)) return;
  if (phase_ == Phase::sleeping) {
    deadline_ = is_booked() ? due() - kernel().time() : infinity;
  } else {
    deadline_ -= kernel().now();
  }
  kernel().cancel(*this);
}

void Actor::unpause() {
  marks_ -= one_pause;
  if (is_paused() || !is_waiting() || has(cut_short)) return;
  if (phase_ != Phase::ready) set_timer(kernel().time() + std::max(deadline_, 0.0));
  if (phase_ != Phase::sleeping) kernel().join_instant(*this);
}

void Actor::interrupt(const std::string& cause) {
  others().causes.push_back(cause);
  marks_ |= interrupts;
  if (phase_ != Phase::sleeping && phase_ != Phase::racing) return;
  give_up();
  phase_ = Phase::ready;
  marks_ |= cut_short;
  kernel().join_instant(*this);
}

void Actor::throw_interrupt() {
  std::vector<std::string>& causes = others().causes;
  const std::string cause = std::move(causes.front());
  causes.erase(causes.begin());
  marks_ &= ~(causes.empty() ? cut_short | interrupts : cut_short);
  throw Interrupt(cause);
}

Scheduler::Others& Actor::others() {
  marks_ |= company;
  return scheduler_.others_[this];
}

Line<>& Actor::followers() { return others().followers; }

void Actor::leave_others() noexcept {
  while (holdings_ != nullptr) static_cast<Holding*>(holdings_)->give_back();
  if (!has(company)) return;
  for (Line<>& line = followers(); !line.empty();) {
    Wait& follower = line.pop_front();
    follower.actor().finish(follower);
  }
  scheduler_.others_.erase(this);
}

std::string Actor::obstacle() const {
  std::string text;
  const auto add = [&](const Wait* first) {
    for (const Wait* wait = first; wait != nullptr; wait = wait->sibling_) {
      const std::string part = wait->describe();
      if (!part.empty()) text.insert(0, text.empty() ? part : part + " or ");
    }
  };
  if (is_paused()) {
    add(holdings_);
  } else if (phase_ == Phase::racing) {
    add(waits_);
  }
  return text;
}

void Actor::refuse_duration(double duration) const {
  throw ModelError(
      fmt::format("'{}' is to wait for {}; a wait or timeout must be 0 or more", name(), duration));
}

}  // namespace saltus
