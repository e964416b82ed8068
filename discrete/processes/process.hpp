#pragma once

#include <coroutine>
#include <functional>
#include <new>
#include <saltus/core/events/timers.hpp>
#include <saltus/discrete/processes/actor.hpp>
#include <type_traits>

namespace saltus {

/// What a coroutine returns to be a process. One of its parameters must be the `Run&`.
/// Pass the function to `start`, or `co_await` a call of it to run it as a sub-process.
class [[nodiscard]] Process {
 public:
  class promise_type;
  class Runner;
  using Handle = std::coroutine_handle<promise_type>;

  Process(Process&& other) noexcept
      : handle_(std::exchange(other.handle_, {})), name_(other.name_) {}
  Process& operator=(Process&&) = delete;
  ~Process() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return false; }
  void await_suspend(Handle caller);
  void await_resume();

  /// Hands it to the scheduler. It is `start` that keeps a callable and its arguments alive.
  inline ProcessId launch(Run& run) &&;

  /// Gives the running process this one's name.
  void lend_name(Run& run) const;

 private:
  Process(Handle handle, const char* name) : handle_(handle), name_(name) {}

  Handle handle_;
  const char* name_;
};

/// Resumes a process's innermost coroutine. Calls and returns between coroutines pass through its
/// loop, since a symmetric transfer uses up the stack unless it is optimised.
class Process::Runner final : public Actor {
 public:
  explicit Runner(Scheduler& scheduler) : Actor(scheduler, "") {}

  void fire(Kernel& kernel) override;

 private:
  friend Actor;
  friend Process;

  static Actor* make(Scheduler& scheduler);

  /// Has the loop go on with a sub-process, or back with its caller.
  void switch_to(Handle next) {
    innermost_ = next;
    if (next) scheduler().has_switched = true;
  }

  bool proceed();
  bool follow_calls();
  void retire() { rest(0); }
  void dispose() noexcept override;

  Handle innermost_;  ///< Null once the outermost has ended.
};

class Process::promise_type {
 public:
  template <class... Parameters>
  explicit promise_type(Parameters&... parameters)
      : block_(Scheduler::of(run_among(parameters...)).latest_frame) {}

  // Inlined, or GCC takes it for a mismatch with `operator delete`.
  template <class... Parameters>
  [[gnu::always_inline]] static void* operator new(std::size_t size, Parameters&... parameters) {
    Scheduler& scheduler = Scheduler::of(run_among(parameters...));
    auto* frame = static_cast<std::byte*>(scheduler.pool().take(size + sizeof(Trailer)));
    ::new (frame + size) Trailer{&scheduler.pool()};
    scheduler.latest_frame = frame;
    return frame;
  }

  [[gnu::always_inline]] static void operator delete(void* frame, std::size_t size) noexcept {
    const auto* trailer = reinterpret_cast<Trailer*>(static_cast<std::byte*>(frame) + size);
    trailer->pool->give_back(frame, size + sizeof(Trailer));
  }

  Process get_return_object(const char* name = __builtin_FUNCTION()) {
    const Handle handle = Handle::from_promise(*this);
#ifndef __clang__
    if (handle.address() != block_) refuse_misplaced_frame(name);
#endif
    return {handle, name};
  }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  /// A sub-process waits for its caller to destroy it; the outermost frees itself.
  auto final_suspend() const noexcept {
    struct End : std::suspend_always {
      bool await_ready() const noexcept { return is_outermost; }
      bool is_outermost;
    };
    runner_->switch_to(caller_);
    return End{{}, !caller_};
  }
  void return_void() const noexcept {}
  void unhandled_exception() const noexcept {
    runner_->scheduler().error = std::current_exception();
  }

  Actor& actor() const { return *runner_; }

 private:
  friend Process;

  /// Follows the frame, which holds pointers and so leaves it aligned.
  struct Trailer {
    Pool* pool;
  };

  template <class First, class... Rest>
  static Run& run_among(First& first, Rest&... rest) {
    if constexpr (std::is_convertible_v<First*, Run*>) {
      return first;
    } else {
      static_assert(sizeof...(Rest) > 0, "a process needs a parameter of type saltus::Run&");
      return run_among(rest...);
    }
  }

  [[noreturn]] static void refuse_misplaced_frame(const char* name);

  union {
    const void* block_;  ///< Until it starts: what `operator new` gave.
    Runner* runner_;
  };
  Handle caller_;
};

inline ProcessId Process::launch(Run& run) && {
  Scheduler& scheduler = Scheduler::of(run);
  Actor* actor = scheduler.take_resting(0);
  if (actor == nullptr) [[unlikely]] {
    actor = Runner::make(scheduler);
  }
  auto& runner = static_cast<Runner&>(*actor);
  runner.rename(name_);
  runner.innermost_ = std::exchange(handle_, {});
  runner.innermost_.promise().runner_ = &runner;
  return scheduler.start(runner);
}

namespace process_detail {

/// Whether a coroutine's frame has its own copy of all that a call of it uses.
template <class Function>
inline constexpr bool is_self_contained = false;
template <class... Parameters>
inline constexpr bool is_self_contained<Process (*)(Run&, Parameters...)> =
    (!std::is_reference_v<Parameters> && ...);

template <class Function, class... Arguments>
Process keeping_alive(Run& run, Function function, Arguments... arguments) {
  Process process = std::invoke(function, run, std::move(arguments)...);
  process.lend_name(run);
  co_await process;
}

}  // namespace process_detail

/// Starts `function(run, arguments...)`, which takes its first turn as soon as the present action
/// or turn ends. The process owns copies of the function and the arguments; share with `std::ref`.
template <class Function, class... Arguments>
ProcessId start(Run& run, Function function, Arguments... arguments) {
  if constexpr (process_detail::is_self_contained<Function>) {
    return function(run, std::move(arguments)...).launch(run);
  } else {
    return process_detail::keeping_alive(run, std::move(function), std::move(arguments)...)
        .launch(run);
  }
}

/// The action of starting a process, for `at`, `every` and `when`.
template <class Function, class... Arguments>
Action starting(Function function, Arguments... arguments) {
  return [function = std::move(function), ... arguments = std::move(arguments)](Run& run) {
    start(run, function, arguments...);
  };
}

/// Has every run start the process as it begins.
template <class Function, class... Arguments>
void start(Model& model, Function function, Arguments... arguments) {
  at(model, clock_time, starting(std::move(function), std::move(arguments)...));
}

/// The process whose turn it is. Outside a process, an id that names nothing.
ProcessId this_process(Run& run);

bool is_alive(Run& run, ProcessId process);

/// Withdraws the process's wait, which throws `Interrupt`. One that has just got what it waited for
/// keeps that, and is interrupted at its next wait. False if it has ended.
bool interrupt(Run& run, ProcessId process, const std::string& cause = "interrupted");

}  // namespace saltus
