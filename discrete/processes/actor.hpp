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
  const char* name() const { return name_; }
  void rename(const char* name) { name_ = name; }
  bool is_running() const { return phase_ == Phase::running; }

  // What follows is for the process itself, in its turn.

  [[gnu::always_inline]] bool sleep(double duration) {
    const Time due = kernel().time() + duration;
    if (!(due.rounded > kernel().now()) || pauses_ != 0) [[unlikely]] {
      return await(duration);
    }
    if (!is_nested_ && kernel().leap(due)) return true;
    waits_ = nullptr;
    phase_ = Phase::sleeping;
    set_turn(Turn::scheduled, scheduler_.next_seniority_++);
    kernel().book(*this, due);
    return false;
  }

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

  /// As `await`, except that with a timeout of 0 it gives up without letting others go first.
  bool await_or_balk(double timeout) {
    if (timeout != 0 || phase_ == Phase::won || pauses_ != 0) return await(timeout);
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

  /// Whether it may take what is at hand without a race.
  bool is_unhindered() const { return pauses_ == 0; }

  /// Throws the first interrupt that it has not yet had.
  void check_interrupts() {
    if (has_interrupts_) [[unlikely]] {
      throw_interrupt();
    }
  }

  /// Throws the interrupt that cut the last wait short, if one did.
  void check_outcome() {
    if (was_interrupted_) [[unlikely]] {
      throw_interrupt();
    }
  }

  // What follows is for the things that it waits for and holds.

  /// The wait has left its queue, and got what it wanted.
  void finish(Wait& wait) noexcept;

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
    while (*link != &holding) link = &(*link)->sibling_;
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

  void fire(Kernel& kernel) final;
  Description describe() const final { return {"process", name_}; }

 protected:
  Actor(Scheduler& scheduler, const char* name)
      : Component({.turn = Turn::scheduled}), scheduler_(scheduler), name_(name) {}

  /// Takes a turn. True if the process has ended.
  virtual bool proceed() = 0;

  /// Destroys this, and frees its memory.
  virtual void dispose() noexcept = 0;

  /// Gives back what it still holds. A subclass's destructor must call it, after its own holders'.
  void leave() noexcept {
    if (holdings_ != nullptr || others_ != nullptr) leave_others();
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

  /// What few processes have.
  struct Others;

  bool is_waiting() const { return phase_ >= Phase::sleeping; }
  void take_turn();
  bool decide();
  void set_timer(const Time& due);
  void discard() noexcept;
  void leave_others() noexcept;
  Others& others();
  [[noreturn]] void throw_interrupt();
  [[noreturn]] void refuse_duration(double duration) const;

  Phase phase_ = Phase::ready;
  bool is_nested_ = false;  ///< Its turn is part of another's, which must keep its time.
  bool has_interrupts_ = false;
  bool was_interrupted_ = false;
  std::uint32_t pauses_ = 0;
  ProcessId id_;
  Scheduler& scheduler_;
  const char* name_;
  Wait* waits_ = nullptr;  ///< The latest entered; after the race, its winner.
  Wait* holdings_ = nullptr;
  Others* others_ = nullptr;
  double deadline_ = infinity;  ///< Of a race. During a pause, the time that is left of any wait.
};

}  // namespace saltus
