#pragma once

#include <array>
#include <functional>
#include <saltus/core/calendar/calendar.hpp>
#include <saltus/core/errors.hpp>
#include <saltus/core/kernel/agenda.hpp>
#include <saltus/core/kernel/component.hpp>
#include <saltus/core/kernel/track.hpp>
#include <saltus/core/kernel/workspace.hpp>
#include <saltus/core/options.hpp>
#include <saltus/core/random/keep_scalar.hpp>

namespace saltus {

class Run;

/// The work that a run has done. Observers' own bookings are left out.
struct Counters {
  std::uint64_t instants = 0;  ///< Advances of the clock; under time slicing, ticks.
  std::uint64_t bookings = 0;
  std::uint64_t cancellations = 0;
  std::uint64_t firings = 0;  ///< Of events, not of crossings or the ends of steps.
  std::uint64_t integrator_steps = 0;
};

/// One thing that the calendar did.
struct TraceRecord {
  enum class Verb { book, cancel, fire };
  Verb verb;
  double now;
  double due;
  Description owner;
};

/// The clock, the calendar, and the spreading of changes from tracks to the components that read
/// them. This is what components work with; actions work with `Run`.
class Kernel {
 public:
  /// The most firings in one instant, of all components together.
  static constexpr std::uint64_t most_firings_in_an_instant = 50'000'000;

  Kernel(Run& run, Options options);

  Run& run() const { return run_; }
  const Options& options() const { return options_; }
  bool is_sliced() const { return options_.slice > 0; }
  Counters& counters() { return counters_; }
  const Counters& counters() const { return counters_; }
  Workspace& workspace() { return workspace_; }

  const Time& time() const { return time_; }
  double now() const { return time_.rounded; }

  /// For a component's inner loop, which must stay short of `horizon()`.
  void set_time(const Time& time) { time_ = time; }

  /// Nothing outside the firing component happens, or is sampled, before this time. It is no later
  /// than now while a trace or a predicate must see every instant.
  double horizon() {
    return is_quiet() && !tracer_ ? std::min(calendar_.next_time(), gate_) : now();
  }

  /// For a process in its turn, in place of a booking that would be the very next thing to fire:
  /// moves the clock to that later time. False if it must book after all.
  [[gnu::always_inline]] bool leap(const Time& due) {
    if (!(due.rounded < calendar_.next_time() && is_quiet() && due.rounded <= leap_gate_) ||
        counters_.instants % instants_between_polls == 0) {
      return false;
    }
    copy(due, time_);
    count_instant();
    ++counters_.firings;
    keep_scalar(counters_.instants);
    ++counters_.bookings;
    return true;
  }

  /// For a process in its turn, a quicker `book` of a finite time. False if that is needed after
  /// all.
  [[gnu::always_inline]] bool book_at_hand(Component& process, const Time& due) {
    if (!calendar_.has_room_at_hand() || tracer_) return false;
    copy(due, process.due_);
    process.ticket_ = calendar_.book_at_hand(due.rounded, &process);
    process.booking_ = Component::Booking::calendar;
    ++counters_.bookings;
    return true;
  }

  /// The first time on the calendar.
  double next_time() { return calendar_.next_time(); }

  /// Replaces the component's booking. `never` only cancels it.
  void book(Component& component, const Time& due) {
    if (component.is_booked()) cancel(component);
    if (due.rounded == infinity) return;
    copy(due, component.due_);
    component.ticket_ = calendar_.book(due.rounded, &component);
    component.booking_ = Component::Booking::calendar;
    count_booking(component);
  }

  /// Lets the component fire within this instant, in its turn.
  [[gnu::always_inline]] void join_instant(Component& component) {
    if (component.is_booked() || !agenda_.empty()) [[unlikely]] {
      return join_busy_instant(component);
    }
    add_to_agenda(component);
  }

  void cancel(Component& component) {
    if (component.is_booked()) withdraw(component);
  }

  /// Makes a passive component keep the run alive. False if it did so already.
  bool make_active(Component& component);

  /// Notes that these components, with their tracks, fill the memory up to `end` and tend to work
  /// together. In a large model that memory is then fetched ahead of their turn.
  void set_neighbours(std::span<Component* const> components, const void* end);

  /// Has each process fetched ahead of its turn, with its variables, which tend to lie behind it.
  void fetch_ahead() { prefetches_ = true; }

  /// Starts a new component off: it predicts, and takes ticks if it wants them.
  void adopt(Component& component);

  /// Must precede the end of components in mid-run.
  void retire(std::span<Component* const> components);

  /// Has the component predict before anything else fires.
  void touch(Component& component, Change change) {
    component.worst_change_ = std::min(component.worst_change_, change);
    if (component.stale_) return;
    component.stale_ = true;
    copy(time_, component.stale_since_);
    const bool early = component.traits_.early && change == Change::jump;
    const Stage stage = early ? Stage::switches : component.traits_.stage;
    list_as_stale(component, static_cast<std::size_t>(stage));
  }

  const Segment& segment(Track& track) const {
    if (track.is_view) [[unlikely]] {
      track.writer->serve(*this, track);
    }
    return track.segment;
  }
  double value(Track& track) const { return segment(track).value_at(time_); }

  /// Announces the segment that its writer has just put into the track.
  void publish(Track& track, Change change) {
    if (track.history != nullptr) [[unlikely]] {
      track.history->append(time_, track.segment, change);
    }
    for (const Subscription* link = track.readers; link != nullptr; link = link->next()) {
      touch(link->reader(), change);
    }
  }

  /// Makes the track constant, and publishes that if it is news.
  void hold(Track& track, double value, Change change = Change::jump) {
    if (track.segment.terms == &track.constant && track.constant == value) return;
    track.constant = value;
    track.segment = {.terms = &track.constant};
    publish(track, change);
  }

  /// Has all stale components predict. It runs after every firing.
  void settle() {
    if (stale_stages_ != 0) predict_stale();
  }

  /// Numbers the rounds of settling, from 1.
  std::uint64_t wave() const { return wave_; }

  [[noreturn]] void fail(Failure kind, const std::string& message) const;

  /// Drops the rest of the instant, and ends the run.
  void stop() {
    stopped_ = true;
    allow_leaps(false);
  }
  bool is_stopped() const { return stopped_; }

  // What follows is for `Simulation`, which moves the clock.

  /// Whether the current instant has nothing left to do.
  bool is_quiet() const { return stale_stages_ == 0 && agenda_.empty(); }

  /// Whether more than observers are booked, or the instant is unfinished.
  bool has_live_bookings() const {
    return calendar_.size() > passive_bookings_ || !agenda_.empty();
  }

  /// Inner loops stop short of this time.
  void set_gate(double time) {
    gate_ = time;
    allow_leaps(allows_leaps_);
  }

  /// A leap hides an instant from `Simulation`.
  void allow_leaps(bool allowed) {
    allows_leaps_ = allowed && !stopped_ && !is_sliced() && !tracer_;
    leap_gate_ = allows_leaps_ ? gate_ : -infinity;
  }

  /// Goes to the first time on the calendar, and runs that instant.
  void run_next_instant();

  /// Goes to the next tick of time slicing, and runs it.
  void run_tick(double time);

  /// Runs, at the present time, all that is booked up to `limit` and all that follows from it.
  void run_until_quiet(double limit);

  void set_tracer(std::function<void(const TraceRecord&)> tracer) { tracer_ = std::move(tracer); }

 private:
  static constexpr std::uint64_t instants_between_polls = 4096;

  struct StaleList {
    Component* first;
    Component* last;
  };

  /// Half by half: one wide load would stall until two narrow stores before it had retired.
  [[gnu::always_inline]] static void copy(const Time& from, Time& to) {
    to.rounded = from.rounded;
    keep_scalar(to.rounded);
    to.remainder = from.remainder;
  }

  void list_as_stale(Component& component, std::size_t stage) {
    StaleList& list = stale_[stage];
    const bool first = (stale_stages_ >> stage & 1) == 0;
    (first ? list.first : list.last->next_stale_) = &component;
    list.last = &component;
    stale_stages_ |= std::uint64_t{1} << stage;
  }

  void count_booking(Component& component) {
    if (component.traits_.passive) {
      ++passive_bookings_;
      return;
    }
    ++counters_.bookings;
    if (tracer_) [[unlikely]] {
      trace(TraceRecord::Verb::book, component);
    }
  }

  [[gnu::always_inline]] void add_to_agenda(Component& component) {
    copy(time_, component.due_);
    component.agenda_slot_ = agenda_.add(component);
    component.booking_ = Component::Booking::agenda;
  }

  void count_instant() {
    last_instant_ = now();
    ++counters_.instants;
  }

  void join_busy_instant(Component& component);
  void take_plain_turn(Component& component);
  bool take_plain_turns(int& left);
  void count_departure(const Component& component);
  void start_fetching();
  void fetch_some();
  void sweep_tickers();
  void admit(Component& component);
  void fire(Component& component);
  void withdraw(Component& component);
  void predict_stale();
  void trace(TraceRecord::Verb verb, const Component& component) const;

  Time time_;
  std::uint64_t stale_stages_ = 0;
  std::uint64_t wave_ = 1;
  std::uint64_t passive_bookings_ = 0;  ///< Of those on the calendar.
  double last_instant_;
  double gate_ = infinity;
  double leap_gate_ = -infinity;
  bool allows_leaps_ = false;
  bool stopped_ = false;
  bool prefetches_ = false;
  bool has_retired_tickers_ = false;
  int lines_to_fetch_ = 0;
  const char* to_fetch_ = nullptr;
  Counters counters_;
  std::uint64_t cascade_instant_ = 0;  ///< The last to have a firing that was not plain.
  std::uint64_t firings_before_cascade_ = 0;
  std::function<void(const TraceRecord&)> tracer_;
  Run& run_;
  Agenda agenda_;
  std::vector<Component*> tickers_;
  Calendar calendar_;
  Options options_;
  Workspace workspace_;
  std::array<StaleList, 64> stale_;  ///< A list is meaningful while its bit is set.
};

}  // namespace saltus
