#pragma once

#include <saltus/discrete/processes/scheduler.hpp>
#include <saltus/discrete/processes/wait.hpp>
#include <stdexcept>

namespace saltus {

/// Thrown out of the wait of a process that is interrupted. `what()` is the cause.
class Interrupt : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A process as the kernel sees it: its turns, its waits and what it holds. A coroutine or an
/// interpreter supplies the steps. Each call that waits says whether the process goes on at once;
/// if not, `proceed` must return, and is called again when the wait is over.
class Actor : public Component {
 public:
  Scheduler& scheduler() const { return scheduler_; }
  Kernel& kernel() const { return scheduler_.kernel(); }
  ProcessId id() const { return id_; }
  const char* name() const;
  void rename(const char* name) { name_ = name; }
  bool is_running() const { return phase_ == Phase::running; }

  // What follows is for the process itself, in its turn.

  /// Throws the first interrupt that it has not yet had.
  bool sleep(double duration);

  /// Enters a wait in the race that `await` then runs. After one has won, others are not begun.
  void enter(Wait& wait) {
    if (phase_ == Phase::won) return;
    wait.actor_ = this;
    wait.sibling_ = phase_ == Phase::entering ? waits_ : nullptr;
    waits_ = &wait;
    phase_ = Phase::entering;
    try {
      wait.begin();
    } catch (...) {
      waits_ = wait.sibling_;
      call_off();
      throw;
    }
  }

  /// Waits for the first of those entered, but no longer than `timeout`.
  bool await(double timeout = infinity);

  /// In place of `enter` and `await`, for one wait that takes its place in a queue by other means.
  void await_queued(Wait& wait) {
    wait.actor_ = this;
    wait.sibling_ = nullptr;
    waits_ = &wait;
    deadline_ = infinity;
    begin_waiting(Phase::racing);
  }

  /// As `await`, except that with a timeout of 0 it gives up without letting others go first.
  bool await_or_balk(double timeout) {
    if (timeout != 0 || phase_ == Phase::won || is_paused()) return await(timeout);
    call_off();
    return true;
  }

  /// Ends a race that has not been awaited.
  void call_off() noexcept {
    give_up();
    phase_ = Phase::running;
  }

  /// What ended the last race; null if time did.
  const Wait* winner() const { return waits_; }

  /// Refuses a length of time that is negative or not a number.
  void check_duration(double duration) const {
    if (!(duration >= 0)) [[unlikely]] {
      refuse_duration(duration);
    }
  }

  using Component::set_workplace;

  /// Whether it may take what is at hand without a race.
  bool is_unhindered() const { return !is_paused(); }

  /// Throws the first interrupt that it has not yet had.
  void check_interrupts() {
    if (has(interrupts)) [[unlikely]] {
      throw_interrupt();
    }
  }

  /// Throws the interrupt that cut the last wait short, if one did.
  void check_outcome() {
    if (has(cut_short)) [[unlikely]] {
      throw_interrupt();
    }
  }

  // What follows is for the things that it waits for and holds.

  /// The wait has left its queue, and got what it wanted.
  void finish(Wait& wait) noexcept {
    if (waits_ != &wait || wait.sibling_ != nullptr) [[unlikely]] {
      withdraw_all_but(wait);
    }
    phase_ = is_waiting() ? Phase::ready : Phase::won;
    if (phase_ == Phase::ready && !is_paused()) [[likely]] {
      kernel().join_instant(*this);
    }
  }

  /// A wait may now hold. With `at_once`, it did so from its beginning.
  void nudge(bool at_once);

  /// Withdraws all its waits.
  void give_up() noexcept;

  /// While any pause lasts it goes no further, and its timer stands still.
  void pause();
  void unpause();

  void add_holding(Holding& holding) {
    holding.actor_ = this;
    holding.sibling_ = std::exchange(holdings_, &holding);
  }
  void remove_holding(Holding& holding) noexcept {
    Wait** link = &holdings_;
    while (*link != &holding) [[unlikely]] {
      link = &(*link)->sibling_;
    }
    *link = holding.sibling_;
  }

  /// The latest holding that passes the test, or null.
  template <class Test>
  Holding* find_holding(const Test& test) const {
    Wait* holding = holdings_;
    while (holding != nullptr && !test(*holding)) holding = holding->sibling_;
    return static_cast<Holding*>(holding);
  }

  // What follows is for others.

  /// Cuts its present wait short, or else its next.
  void interrupt(const std::string& cause);

  /// Those who wait for its end.
  Line<>& followers();

  /// What keeps it from going on, to follow "waits for". Empty if only time does.
  std::string obstacle() const;

  Description describe() const final { return {"process", name()}; }

 protected:
  Actor(Scheduler& scheduler, const char* name)
      : Component({.turn = Turn::scheduled, .is_process = true}),
        scheduler_(scheduler),
        name_(name) {}

  /// All of a subclass's `fire`. Its `proceed()` takes the steps, and says whether they have ended;
  /// if so, its `retire()` must `dismiss` and `dispose` of it, or let it `rest`.
  template <class Self>
  [[gnu::always_inline]] static void take_turn(Self& self) {
    if (self.phase_ == Phase::racing && !self.decide()) [[unlikely]] {
      return;
    }
    self.phase_ = Phase::running;
    self.scheduler_.current_ = &self;
    if (!self.proceed()) return;
    self.scheduler_.current_ = nullptr;
    self.retire();
  }

  void dismiss() noexcept { scheduler_.dismiss(id_); }

  /// Keeps one that has ended for a later process, which saves making it and finding it a place.
  void rest(std::size_t room) noexcept {
    id_.number = 0;
    leave();
    marks_ = 0;
    next_resting_ = std::exchange(scheduler_.resting_[room], this);
  }

  /// Destroys this, and frees its memory.
  virtual void dispose() noexcept = 0;

  /// Gives back what it still holds. A subclass's destructor must call it, after its own holders'.
  void leave() noexcept {
    if (holdings_ != nullptr || has(company)) [[unlikely]] {
      leave_others();
    }
  }

 private:
  friend Scheduler;

  enum class Phase : std::uint8_t {
    running,
    entering,  ///< In its turn, with a race being set up.
    won,       ///< In its turn, with that race won already.
    sleeping,  ///< It waits for its booking alone.
    racing,    ///< It waits for `waits_`, or for `deadline_`.
    ready      ///< It waits only for its turn.
  };

  // The bits of `marks_`.
  static constexpr std::uint32_t nested = 1;      ///< Its turn is in another's, and keeps its time.
  static constexpr std::uint32_t interrupts = 2;  ///< Some are yet to be thrown.
  static constexpr std::uint32_t cut_short = 4;   ///< One of them has ended its wait.
  static constexpr std::uint32_t company = 8;     ///< The scheduler keeps `Others` for it.
  static constexpr std::uint32_t one_pause = 16;  ///< Pauses are counted from here up.

  bool has(std::uint32_t mark) const { return (marks_ & mark) != 0; }
  bool is_paused() const { return marks_ >= one_pause; }
  bool is_waiting() const { return phase_ >= Phase::sleeping; }
  void begin_waiting(Phase phase) {
    phase_ = phase;
    set_turn(Turn::scheduled, scheduler_.next_seniority_++);
  }
  bool sleep_with_care(double duration);
  bool book_waking(double rounded, double remainder);
  void withdraw_all_but(Wait& winner) noexcept;
  bool decide();
  void set_timer(const Time& due);
  void discard() noexcept;
  void leave_others() noexcept;
  Scheduler::Others& others();
  [[noreturn]] void throw_interrupt();
  [[noreturn]] void refuse_duration(double duration) const;

  Phase phase_ = Phase::ready;
  std::uint32_t marks_ = 0;
  ProcessId id_;
  Scheduler& scheduler_;
  const char* name_;
  union {
    Wait* waits_ = nullptr;  ///< The latest entered; after the race, its winner.
    Actor* next_resting_;
  };
  Wait* holdings_ = nullptr;
  double deadline_ = infinity;  ///< Of a race. During a pause, the time that is left of any wait.
};

inline Actor* Scheduler::current() const {
  return current_ != nullptr && !current_->is_waiting() ? current_ : nullptr;
}

inline Actor* Scheduler::take_resting(std::size_t room) {
  Actor*& first = resting_[room];
  return first == nullptr ? nullptr : std::exchange(first, first->next_resting_);
}

inline void Scheduler::number(Actor& actor) {
  actor.id_.number = ++last_number_;
  if (last_number_ % starts_between_audits == 0) [[unlikely]] {
    audit(actor);
  }
}

inline ProcessId Scheduler::start(Actor& actor) {
  number(actor);
  actor.phase_ = Actor::Phase::ready;
  actor.set_turn(Turn::started, next_seniority_++);
  kernel_.join_instant(actor);
  return actor.id_;
}

}  // namespace saltus
