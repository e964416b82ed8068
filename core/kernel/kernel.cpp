#include <fmt/core.h>

#include <bit>
#include <saltus/core/kernel/kernel.hpp>

namespace saltus {
namespace {

/// A wave with this many predictions will never end.
constexpr std::uint64_t most_predictions_in_a_wave = 20'000'000;

constexpr int most_turns_in_a_row = 256;

constexpr std::uintptr_t cache_line = 64, most_lines_fetched = 40;
constexpr int lines_at_once = 8, lines_of_a_process = 6;

// Left to itself, GCC drops a call to a function that only prefetches.
template <int count>
[[gnu::always_inline]] inline void fetch_lines(const void* memory) {
#pragma GCC unroll 8
  for (int line = 0; line < count; ++line) {
    __builtin_prefetch(static_cast<const char*>(memory) + line * cache_line);
  }
}

[[noreturn, gnu::noinline]] void fail_as_loop(const Kernel& kernel, const Component& culprit) {
  kernel.fail(Failure::invalid,
              fmt::format("'{}' depends on itself at t = {}, with no delay between",
                          culprit.describe().name, kernel.now()));
}

[[noreturn, gnu::noinline]] void fail_as_cascade(const Kernel& kernel, const Component& culprit) {
  kernel.fail(Failure::cascade, fmt::format("'{}' is part of a cascade at t = {} that does not end",
                                            culprit.describe().name, kernel.now()));
}

}  // namespace

void Component::fire(Kernel& kernel) { kernel.touch(*this, Change::smooth); }
void Component::tick(Kernel& kernel) { kernel.touch(*this, Change::smooth); }
void Component::assigned(Kernel& kernel, Track& /*track*/) { kernel.touch(*this, Change::jump); }

void Component::serve_readers_of(const Track& track) {
  traits_.passive = true;
  for (const Subscription* link = track.readers; link != nullptr; link = link->next()) {
    traits_.passive &= link->reader().traits_.passive;
  }
}

Kernel::Kernel(Run& run, Options options)
    : time_{options.from}, last_instant_(options.from), run_(run), options_(std::move(options)) {}

inline void Kernel::count_departure(const Component& component) {
  if (component.traits_.passive) --passive_bookings_;
}

[[gnu::flatten]] void Kernel::withdraw(Component& component) {
  if (component.booking_ == Component::Booking::calendar) {
    calendar_.cancel(component.ticket_);
    count_departure(component);
  } else {
    agenda_.withdraw(component.agenda_slot_);
  }
  component.booking_ = Component::Booking::none;
  if (component.traits_.passive) return;
  ++counters_.cancellations;
  if (tracer_) trace(TraceRecord::Verb::cancel, component);
}

void Kernel::join_busy_instant(Component& component) {
  if (component.booking_ == Component::Booking::agenda) return;
  cancel(component);
  add_to_agenda(component);
}

bool Kernel::make_active(Component& component) {
  if (!std::exchange(component.traits_.passive, false)) return false;
  if (component.booking_ == Component::Booking::calendar) --passive_bookings_;
  return true;
}

void Kernel::set_neighbours(std::span<Component* const> components, const void* end) {
  const auto lines = [](const void* from, const void* to) {
    const auto bytes =
        reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from);
    return static_cast<std::uint8_t>(std::min(bytes / cache_line + 1, most_lines_fetched));
  };
  for (Component* component : components) {
    component->lines_before_ = lines(components.front(), component);
    component->lines_after_ = lines(component, end);
  }
  prefetches_ = true;
}

// A CPU drops prefetches that come in a long burst, so a few go out with each prediction.
[[gnu::always_inline]] inline void Kernel::fetch_some() {
  if (lines_to_fetch_ <= 0) return;
  fetch_lines<lines_at_once>(to_fetch_);
  to_fetch_ += lines_at_once * cache_line;
  lines_to_fetch_ -= lines_at_once;
}

// The second entry says what to fetch at the next event, when it has become the first.
[[gnu::always_inline]] inline void Kernel::start_fetching() {
  if (const void* second = calendar_.upcoming(1)) {
    __builtin_prefetch(&static_cast<const Component*>(second)->lines_before_);
  }
  const auto* next = static_cast<const Component*>(calendar_.upcoming(0));
  if (next == nullptr) return;
  if (next->traits_.is_process) {
    fetch_lines<lines_of_a_process>(next);
    if (next->workplace_ != nullptr) fetch_lines<lines_of_a_process>(next->workplace_);
    return;
  }
  to_fetch_ = reinterpret_cast<const char*>(next) - next->lines_before_ * cache_line;
  lines_to_fetch_ = next->lines_before_ + next->lines_after_;
  fetch_some();
}

void Kernel::adopt(Component& component) {
  touch(component, Change::jump);
  if (!is_sliced() || !component.traits_.ticks) return;
  tickers_.push_back(&component);
  component.ticker_slot_ = static_cast<std::uint32_t>(tickers_.size());
}

void Kernel::retire(std::span<Component* const> components) {
  bool listed = false;
  for (Component* component : components) {
    cancel(*component);
    listed |= std::exchange(component->stale_, false);
    if (component->ticker_slot_ == 0) continue;
    tickers_[component->ticker_slot_ - 1] = nullptr;
    has_retired_tickers_ = true;
  }
  if (!listed) return;
  // The lists are linked one way, so take them apart and put back the others.
  for (std::uint64_t stages = stale_stages_; stages != 0; stages &= stages - 1) {
    const auto stage = static_cast<std::size_t>(std::countr_zero(stages));
    const StaleList list = stale_[stage];
    stale_stages_ &= ~(std::uint64_t{1} << stage);
    for (Component* next = list.first; next != nullptr;) {
      Component& other = *std::exchange(next, next == list.last ? nullptr : next->next_stale_);
      if (other.stale_) list_as_stale(other, stage);
    }
  }
}

// Each predicts at the exact time of the change that it follows. So the sub-ulp remainder of one
// event never leaks into the curves of an unrelated one that shares its instant.
void Kernel::predict_stale() {
  Time resume;
  copy(time_, resume);
  for (std::uint64_t count = 0; stale_stages_ != 0; ++count) {
    StaleList& list = stale_[static_cast<std::size_t>(std::countr_zero(stale_stages_))];
    Component& component = *list.first;
    if (&component == list.last) stale_stages_ &= stale_stages_ - 1;
    list.first = component.next_stale_;
    component.stale_ = false;
    fetch_some();
    copy(component.stale_since_, time_);
    if (count > most_predictions_in_a_wave) fail_as_loop(*this, component);
    component.predict(*this, std::exchange(component.worst_change_, Change::smooth));
  }
  copy(resume, time_);
  ++wave_;
}

inline void Kernel::fire(Component& component) {
  component.booking_ = Component::Booking::none;
  if (!is_sliced()) copy(component.due_, time_);
  if (!component.traits_.passive) {
    if (now() != last_instant_) count_instant();
    if (cascade_instant_ != counters_.instants) {
      cascade_instant_ = counters_.instants;
      firings_before_cascade_ = counters_.firings;
    }
    counters_.firings += static_cast<std::uint64_t>(component.traits_.turn != Turn::internal);
    if (counters_.firings - firings_before_cascade_ > most_firings_in_an_instant) {
      fail_as_cascade(*this, component);
    }
    if (tracer_) [[unlikely]] {
      trace(TraceRecord::Verb::fire, component);
    }
  }
  component.fire(*this);
}

/// For one that has just been popped.
inline void Kernel::admit(Component& component) {
  count_departure(component);
  if (component.traits_.turn == Turn::internal) return fire(component);
  component.agenda_slot_ = agenda_.add(component);
  component.booking_ = Component::Booking::agenda;
}

// Where leaps are allowed, an event or a process goes without the tests that slices and traces
// need.
inline void Kernel::take_plain_turn(Component& component) {
  component.booking_ = Component::Booking::none;
  ++counters_.firings;
  component.fire(*this);
}

// False if the instant needs more than that, or if no more turns are `left`.
inline bool Kernel::take_plain_turns(int& left) {
  while (stale_stages_ == 0) {
    if (agenda_.empty()) return true;
    if (stopped_ || --left <= 0) break;
    Component* const next = agenda_.take();
    if (next == nullptr) return true;
    next->traits_.passive ? fire(*next) : take_plain_turn(*next);
  }
  return false;
}

// The instants of processes run in a row, and a leap may move the clock within any of them.
[[gnu::flatten]] void Kernel::run_next_instant() {
  for (int left = most_turns_in_a_row; left > 0; --left) {
    const auto [instant, owner] = calendar_.pop();
    Component& first = *static_cast<Component*>(owner);
    copy(first.due_, time_);
    if (prefetches_) start_fetching();
    if (calendar_.next_time() <= instant) [[unlikely]] {
      admit(first);
      return run_until_quiet(now());
    }
    const bool is_process = first.traits_.is_process;
    const bool is_plain =
        is_process || (first.traits_.turn != Turn::internal && !first.traits_.passive);
    if (!(is_plain && allows_leaps_ && instant > last_instant_)) {
      count_departure(first);
      fire(first);
      break;
    }
    count_instant();
    take_plain_turn(first);
    if (!is_process && (agenda_.empty() || calendar_.next_time() <= now())) break;
    if (!take_plain_turns(left)) break;
    if (!has_live_bookings() || !(calendar_.next_time() <= leap_gate_)) return;
  }
  if (!is_quiet()) run_until_quiet(now());
}

[[gnu::noinline]] void Kernel::sweep_tickers() {
  std::erase(tickers_, nullptr);
  std::uint32_t slot = 0;
  for (Component* ticker : tickers_) ticker->ticker_slot_ = ++slot;
  has_retired_tickers_ = false;
}

[[gnu::flatten]] void Kernel::run_tick(double time) {
  time_ = {time};
  count_instant();
  if (has_retired_tickers_) [[unlikely]] {
    sweep_tickers();
  }
  for (Component* ticker : tickers_) {
    if (ticker != nullptr) ticker->tick(*this);
  }
  const double past_slack = time + (8 * epsilon * std::abs(time) + 1e-300);  // Quicker than exact.
  if (calendar_.next_time() > past_slack) [[likely]] {
    settle();
    if (agenda_.empty() && calendar_.next_time() > past_slack) [[likely]] {
      return;
    }
  }
  run_until_quiet(with_slack(time));
}

[[gnu::flatten, gnu::noinline]] void Kernel::run_until_quiet(double limit) {
  do {
    while (!stopped_ && calendar_.next_time() <= limit)
      admit(*static_cast<Component*>(calendar_.pop().owner));
    settle();
    while (!stopped_) {
      Component* next = agenda_.take();
      if (next == nullptr) break;
      fire(*next);
      settle();
    }
  } while (!stopped_ && calendar_.next_time() <= limit);
}

void Kernel::fail(Failure kind, const std::string& message) const {
  throw RunError(kind, now(), message);
}

[[gnu::noinline]] void Kernel::trace(TraceRecord::Verb verb, const Component& component) const {
  tracer_({verb, now(), component.due_.rounded, component.describe()});
}

}  // namespace saltus
