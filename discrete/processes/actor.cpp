#include <fmt/core.h>

#include <saltus/discrete/processes/actor.hpp>

namespace saltus {

struct Actor::Others {
  Line<> followers;
  std::vector<std::string> causes;
};

bool Actor::await(double timeout) {
  if (!(timeout >= 0)) [[unlikely]] {
    call_off();
    refuse_duration(timeout);
  }
  if (phase_ == Phase::won) {
    phase_ = pauses_ == 0 ? Phase::running : Phase::ready;
    if (pauses_ == 0) return true;
  } else if (phase_ == Phase::entering) {
    phase_ = Phase::racing;
  } else {
    phase_ = Phase::sleeping;
    waits_ = nullptr;
  }
  set_turn(Turn::scheduled, scheduler_.next_seniority_++);
  deadline_ = timeout;
  if (pauses_ == 0 && timeout < infinity) set_timer(kernel().time() + timeout);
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

void Actor::fire(Kernel& /*kernel*/) {
  if (phase_ == Phase::racing && !decide()) return;
  take_turn();
}

void Actor::take_turn() {
  phase_ = Phase::running;
  scheduler_.current_ = this;
  const bool has_ended = proceed();
  scheduler_.current_ = nullptr;
  is_nested_ = false;
  if (!has_ended) return;
  scheduler_.dismiss(*this);
  dispose();
}

void Actor::discard() noexcept {
  kernel().cancel(*this);
  phase_ = Phase::running;  // Or the end of a pause, as it gives things back, would book it again.
  scheduler_.dismiss(*this);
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

void Actor::finish(Wait& wait) noexcept {
  for (Wait* loser = waits_; loser != nullptr;) {
    Wait* const next = loser->sibling_;
    if (loser != &wait) loser->withdraw();
    loser = next;
  }
  waits_ = &wait;
  phase_ = is_waiting() ? Phase::ready : Phase::won;
  if (phase_ == Phase::ready && pauses_ == 0) kernel().join_instant(*this);
}

void Actor::nudge(bool at_once) {
  if (phase_ != Phase::racing || pauses_ != 0) return;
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
  if (pauses_++ != 0 || !is_waiting() || was_interrupted_) return;
  if (phase_ == Phase::sleeping) {
    deadline_ = is_booked() ? due() - kernel().time() : infinity;
  } else {
    deadline_ -= kernel().now();
  }
  kernel().cancel(*this);
}

void Actor::unpause() {
  if (--pauses_ != 0 || !is_waiting() || was_interrupted_) return;
  if (phase_ != Phase::ready) set_timer(kernel().time() + std::max(deadline_, 0.0));
  if (phase_ != Phase::sleeping) kernel().join_instant(*this);
}

void Actor::interrupt(const std::string& cause) {
  others().causes.push_back(cause);
  has_interrupts_ = true;
  if (phase_ != Phase::sleeping && phase_ != Phase::racing) return;
  give_up();
  phase_ = Phase::ready;
  was_interrupted_ = true;
  kernel().join_instant(*this);
}

void Actor::throw_interrupt() {
  std::vector<std::string>& causes = others_->causes;
  const std::string cause = std::move(causes.front());
  causes.erase(causes.begin());
  has_interrupts_ = !causes.empty();
  was_interrupted_ = false;
  throw Interrupt(cause);
}

Actor::Others& Actor::others() {
  if (others_ == nullptr) others_ = scheduler_.pool().make<Others>();
  return *others_;
}

Line<>& Actor::followers() { return others().followers; }

void Actor::leave_others() noexcept {
  while (holdings_ != nullptr) static_cast<Holding*>(holdings_)->give_back();
  if (others_ == nullptr) return;
  while (!others_->followers.empty()) {
    Wait& follower = others_->followers.pop_front();
    follower.actor().finish(follower);
  }
  scheduler_.pool().destroy(others_);
}

std::string Actor::obstacle() const {
  std::string text;
  const auto add = [&](const Wait* first) {
    for (const Wait* wait = first; wait != nullptr; wait = wait->sibling_) {
      const std::string part = wait->describe();
      if (!part.empty()) text.insert(0, text.empty() ? part : part + " or ");
    }
  };
  if (pauses_ != 0) {
    add(holdings_);
  } else if (phase_ == Phase::racing) {
    add(waits_);
  }
  return text;
}

void Actor::refuse_duration(double duration) const {
  throw ModelError(
      fmt::format("'{}' is to wait for {}; a wait or timeout must be 0 or more", name_, duration));
}

}  // namespace saltus
