#include <fmt/core.h>

#include <saltus/discrete/processes/process.hpp>

namespace saltus {
namespace {

[[noreturn, gnu::noinline]] void refuse_foreign_wait(const char* name) {
  throw ModelError(fmt::format("'{}' awaits something that Saltus cannot resume", name));
}

[[noreturn, gnu::noinline]] void rethrow(std::exception_ptr& error) {
  std::rethrow_exception(std::exchange(error, nullptr));
}

void rethrow_any(std::exception_ptr& error) {
  if (error) [[unlikely]] {
    rethrow(error);
  }
}

}  // namespace

Actor* Process::Runner::make(Scheduler& scheduler) {
  return &scheduler.admit(*scheduler.pool().make<Runner>(scheduler));
}

inline bool Process::Runner::proceed() {
  innermost_.resume();
  if (!is_running() || (innermost_ && !follow_calls())) return false;
  rethrow_any(scheduler().error);
  return true;
}

[[gnu::noinline]] bool Process::Runner::follow_calls() {
  while (innermost_ && is_running()) {
    if (!std::exchange(scheduler().has_switched, false)) refuse_foreign_wait(name());
    innermost_.resume();
  }
  return is_running();
}

void Process::Runner::dispose() noexcept {
  if (Handle root = innermost_) {
    while (root.promise().caller_) root = root.promise().caller_;
    root.destroy();
  }
  leave();
  scheduler().pool().destroy(this);
}

void Process::Runner::fire(Kernel& /*kernel*/) { take_turn(*this); }

void Process::await_suspend(Handle caller) {
  if (!handle_ || handle_.done()) throw ModelError("a sub-process can be awaited only once");
  promise_type& callee = handle_.promise();
  callee.caller_ = caller;
  callee.runner_ = caller.promise().runner_;
  callee.runner_->switch_to(handle_);
}

void Process::await_resume() { rethrow_any(handle_.promise().runner_->scheduler().error); }

void Process::lend_name(Run& run) const { Scheduler::of(run).current()->rename(name_); }

void Process::promise_type::refuse_misplaced_frame(const char* name) {
  throw ModelError(fmt::format(
      "this GCC miscompiles '{}', which has co_await in a condition and no local variable. Give "
      "the result a name first: auto result = co_await ...",
      name));
}

ProcessId this_process(Run& run) {
  const Actor* actor = Scheduler::of(run).current();
  return actor != nullptr ? actor->id() : ProcessId{};
}

bool is_alive(Run& run, ProcessId process) { return Scheduler::of(run).find(process) != nullptr; }

bool interrupt(Run& run, ProcessId process, const std::string& cause) {
  Actor* actor = Scheduler::of(run).find(process);
  if (actor != nullptr) actor->interrupt(cause);
  return actor != nullptr;
}

}  // namespace saltus
