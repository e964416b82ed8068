#include <fmt/core.h>

#include <algorithm>
#include <saltus/discrete/resources/resource.hpp>

namespace saltus {
namespace {

constexpr double most_units = 1e9;

}  // namespace

void Claim::give_back() noexcept { station_.end(*this); }
std::string Claim::describe() const { return station_.describe(*this); }

// The next in line may now fit, but is served only once this race is over.
void Claim::withdraw() noexcept {
  station_.dequeue(*this);
  state_ = State::idle;
  ++station_.totals_.gave_up;
  if (station_.waiting_.head() != nullptr) station_.kernel_.touch(station_, Change::jump);
}

Station::Station(Instance& instance, const Plan& plan)
    : Component({.stage = Stage::switches}),
      kernel_(instance.kernel()),
      waiting_(plan.order),
      busy_(kernel_, instance.claim(plan.busy)),
      queue_(kernel_, instance.claim(plan.queue)),
      capacity_track_(instance.claim(plan.capacity), *this),
      down_track_(instance.claim(plan.down), *this),
      settings_since_(kernel_.now()),
      plan_(plan) {}

std::uint32_t Station::checked_units(double units) const {
  if (!(units >= 0 && units <= most_units && units == std::floor(units))) {
    throw ModelError(fmt::format("'units' of '{}' is {}; it must be a whole number from 0 to {:g}",
                                 name(), units, most_units));
  }
  return static_cast<std::uint32_t>(units);
}

Claim& Station::make_claim(const Request& request) {
  const std::uint32_t units = checked_units(request.units);
  if (std::isnan(request.key)) {
    throw ModelError(fmt::format("the 'key' of a request for '{}' is not a number", name()));
  }
  if (!(request.timeout >= 0)) {
    throw ModelError(fmt::format("the 'timeout' of a wait for '{}' is {}; it must be 0 or more",
                                 name(), request.timeout));
  }
  if (request.preempt && !waiting_.is_keyed()) {
    throw ModelError(fmt::format(
        "'preempt' goes by keys, which '{}' ignores; give it order = lowest or highest", name()));
  }
  return *pool().make<Claim>(*this, units, waiting_.rank_of(request.key), request.preempt);
}

inline void Station::dequeue(Claim& claim) noexcept {
  waiting_.remove(claim);
  queue_.add(kernel_, -1);
}

inline void Station::hold(Claim& claim) noexcept {
  claim.state_ = Claim::State::held;
  holders_.push_back(claim);
  in_use_ += claim.units_;
}

inline void Station::let_go(Claim& claim) noexcept {
  holders_.remove(claim);
  in_use_ -= claim.units_;
}

// Units that pass straight from one holder to the next are no news to those who read the curve.
inline void Station::show_busy() noexcept {
  const double busy = is_down_ ? 0 : static_cast<double>(in_use_);
  if (busy != busy_.value()) busy_.set(kernel_, busy);
}

inline void Station::count_service(double waited) noexcept {
  ++totals_.served;
  totals_.waited += waited;
  totals_.longest_wait = std::max(totals_.longest_wait, waited);
}

[[gnu::always_inline]] inline void Station::end_wait(Claim& claim) noexcept {
  count_service(kernel_.now() - claim.asked_at_);
  Actor& actor = claim.actor();
  actor.finish(claim);
  actor.add_holding(claim);
}

[[gnu::noinline]] void Station::grant_all() noexcept {
  while (Claim* head = waiting_.head()) {
    if (is_down_ || !(fits(*head) || (head->preempts_ && make_room(*head)))) break;
    const bool is_back = head->state_ == Claim::State::displaced;
    dequeue(*head);
    hold(*head);
    is_back ? head->actor().unpause() : end_wait(*head);
  }
  show_busy();
}

inline void Station::enqueue(Claim& claim) {
  claim.state_ = Claim::State::queued;
  claim.asked_at_ = kernel_.now();
  waiting_.push(claim);
  queue_.add(kernel_, 1);
}

void Claim::begin() {
  if (station_.was_just_set()) station_.follow_settings();
  station_.enqueue(*this);
  station_.grant_all();
}

// Most who ask find others in line. Behind those, only a new setting could change anything.
[[gnu::flatten]] bool Station::request(Actor& actor, Claim& claim, double timeout) {
  actor.set_workplace(&capacity_);
  if (!waiting_.puts_last() || is_stale() || timeout < infinity) [[unlikely]] {
    return request_in_full(actor, claim, timeout);
  }
  actor.await_queued(claim);
  enqueue(claim);
  return false;
}

[[gnu::noinline]] bool Station::request_in_full(Actor& actor, Claim& claim, double timeout) {
  actor.scheduler().count_step("asks for a resource");
  if (waiting_.head() == nullptr && fits(claim) && !is_down_ && actor.is_unhindered() &&
      !was_just_set()) {
    actor.add_holding(claim);
    hold(claim);
    show_busy();
    count_service(0);
    return true;
  }
  actor.enter(claim);
  return actor.await_or_balk(timeout);
}

// In a busy queue the units pass straight on to the next in line, and the resource stays full.
[[gnu::flatten]] void Station::end(Claim& claim) noexcept {
  if (claim.owner_ != nullptr) claim.owner_->claim_ = nullptr;
  if (!waiting_.puts_last() || claim.state_ != Claim::State::held || is_down_ || is_stale() ||
      in_use_ != room_ || waiting_.head()->units_ != claim.units_) [[unlikely]] {
    return end_in_full(claim);
  }
  Claim& heir = waiting_.pop_first_come();
  heir.state_ = Claim::State::held;
  claim.actor().remove_holding(claim);
  holders_.push_back(heir);
  holders_.remove(claim);
  pool_->destroy(&claim);
  queue_.add(kernel_, -1);
  end_wait(heir);
  if (const Claim* next = waiting_.head(); next != nullptr && next->units_ == 0) grant_all();
}

[[gnu::noinline]] void Station::end_in_full(Claim& claim) noexcept {
  if (!claim.is_granted()) return pool_->destroy(&claim);
  const bool is_displaced = claim.state_ == Claim::State::displaced;
  claim.actor().remove_holding(claim);
  is_displaced ? dequeue(claim) : let_go(claim);
  if (is_displaced || is_down_) claim.actor().unpause();
  pool_->destroy(&claim);
  // A new capacity may be refused, which must wait for `predict`.
  was_just_set() ? show_busy() : grant_all();
}

inline Claim* Station::latest_claim_of(const Actor& actor) const {
  return static_cast<Claim*>(actor.find_holding([&](const Wait& held) { return is_here(held); }));
}

void Station::release(Actor& actor) {
  Claim* const claim = latest_claim_of(actor);
  if (claim == nullptr) refuse_release(actor, 1, 0);
  end(*claim);
}

void Station::release(Actor& actor, double units) {
  Claim* const claim = latest_claim_of(actor);
  if (claim != nullptr && units == claim->units_) return end(*claim);
  release_in_parts(actor, units);
}

void Station::refuse_release(const Actor& actor, double units, double held) const {
  throw ModelError(
      held == 0 ? fmt::format("'{}' releases '{}', which it does not hold", actor.name(), name())
                : fmt::format("'{}' releases {} units of '{}', but holds only {}", actor.name(),
                              units, name(), held));
}

[[gnu::noinline]] void Station::release_in_parts(Actor& actor, double units) {
  std::uint32_t left = checked_units(units);
  double held = 0;
  actor.find_holding([&](const Wait& holding) {
    if (is_here(holding)) held += static_cast<const Claim&>(holding).units_;
    return held >= units;
  });
  if (held < units) refuse_release(actor, units, held);
  while (left > 0) {
    Claim* const claim = latest_claim_of(actor);
    const std::uint32_t part = std::min(left, claim->units_);
    left -= part;
    if (part == claim->units_) {
      end(*claim);
      continue;
    }
    claim->units_ -= part;
    if (claim->state_ == Claim::State::held) in_use_ -= part;
    was_just_set() ? show_busy() : grant_all();
  }
}

[[gnu::noinline]] bool Station::make_room(const Claim& claim) {
  std::int64_t lacking = in_use_ + claim.units_ - room_;
  victims_.clear();
  for (Claim* holder = holders_.last(); lacking > 0; holder = Line<Claim>::before(*holder)) {
    if (holder == nullptr) return false;
    if (holder->rank_ <= claim.rank_ || holder->actor_ == claim.actor_) continue;
    victims_.push_back(holder);
    lacking -= holder->units_;
  }
  // A large holder may have made room enough to spare some that were picked before it.
  for (auto victim = victims_.rbegin(); victim != victims_.rend(); ++victim) {
    if (lacking + (*victim)->units_ <= 0) lacking += std::exchange(*victim, nullptr)->units_;
  }
  for (Claim* victim : victims_) {
    if (victim == nullptr) continue;
    let_go(*victim);
    victim->state_ = Claim::State::displaced;
    victim->actor().pause();
    waiting_.push_ahead_of_equals(*victim);
    queue_.add(kernel_, 1);
    ++totals_.displaced;
  }
  return true;
}

[[gnu::noinline]] void Station::predict(Kernel& /*kernel*/, Change /*change*/) {
  if (has_new_settings()) follow_settings();
  grant_all();
}

[[gnu::noinline]] void Station::follow_settings() {
  const double capacity = capacity_track_.track().constant;
  if (!(capacity >= 0 && capacity == std::floor(capacity))) {
    throw ModelError(fmt::format("the capacity of '{}' is {}; it must be a whole number, 0 or more",
                                 name(), capacity));
  }
  add_settings_to(totals_);
  settings_since_ = kernel_.now();
  capacity_ = capacity;
  room_ = static_cast<std::int64_t>(std::min(capacity, 0x1p62));
  if (is_down_ == (down_track_.track().constant != 0)) return;
  is_down_ = !is_down_;
  for (Claim* holder = holders_.first(); holder != nullptr; holder = Line<Claim>::after(*holder)) {
    is_down_ ? holder->actor().pause() : holder->actor().unpause();
  }
}

void Station::add_settings_to(Totals& totals) const {
  const double lasted = kernel_.now() - settings_since_;
  if (lasted > 0) totals.capacity_area += lasted * capacity_;
  if (is_down_) totals.time_down += lasted;
}

void Station::reset(Kernel& kernel) {
  busy_.reset(kernel);
  queue_.reset(kernel);
  totals_ = {};
  settings_since_ = kernel.now();
}

ResourceReport Station::report() const {
  Totals totals;
  if (!kernel_.run().is_warming_up()) add_settings_to(totals = totals_);
  const double duration = observed_time(kernel_);
  const LevelReport busy = busy_.report(kernel_, duration);
  const double mean_capacity = totals.capacity_area / duration;
  return {.name = name(),
          .utilization = busy.mean / mean_capacity,
          .mean_capacity = mean_capacity,
          .share_down = totals.time_down / duration,
          .busy = busy,
          .queue = queue_.report(kernel_, duration),
          .mean_wait = totals.waited / static_cast<double>(totals.served),
          .longest_wait = totals.served > 0 ? totals.longest_wait : not_a_number,
          .served = totals.served,
          .gave_up = totals.gave_up,
          .displaced = totals.displaced};
}

std::string Station::describe(const Claim& claim) const {
  if (is_down_) return fmt::format("'{}', which is down", name());
  if (claim.state_ == Claim::State::held) return {};
  if (claim.units_ > capacity_) {
    return fmt::format("{} of '{}', whose capacity is {}", claim.units_, name(), capacity_);
  }
  if (holders_.empty()) return fmt::format("'{}', behind a request that does not fit", name());
  return fmt::format("'{}', held by '{}'{}", name(), holders_.first()->actor().name(),
                     holders_.first() == holders_.last() ? "" : " and others");
}

}  // namespace saltus
