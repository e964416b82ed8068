#include <fmt/core.h>

#include <saltus/discrete/processes/process.hpp>

namespace saltus {
namespace {

/// A lambda has no name of its own.
const char* presentable(const char* name) {
  return name[0] == 'o' && std::string_view(name).starts_with("operator") ? "process" : name;
}

void rethrow_any(std::exception_ptr& error) {
  if (error) [[unlikely]] {
    std::rethrow_exception(std::exchange(error, nullptr));
  }
}

}  // namespace

Process::Runner::Runner(Scheduler& scheduler, Handle root, const char* name)
    : Actor(scheduler, name), innermost_(root) {
  root.promise().runner_ = this;
}

bool Process::Runner::proceed() {
  for (;;) {
    const Handle resumed = innermost_;
    resumed.resume();
    if (!is_running()) return false;
    if (innermost_ != resumed) continue;
    if (!resumed.done()) {
      throw ModelError(fmt::format("'{}' awaits something that Saltus cannot resume", name()));
    }
    if (!resumed.promise().caller_) break;
    innermost_ = resumed.promise().caller_;
  }
  rethrow_any(scheduler().error);
  return true;
}

void Process::Runner::dispose() noexcept {
  Handle root = innermost_;
  while (root.promise().caller_) root = root.promise().caller_;
  root.destroy();
  leave();
  scheduler().pool().destroy(this);
}

void Process::await_suspend(Handle caller) {
  if (!handle_ || handle_.done()) throw ModelError("a sub-process can be awaited only once");
  promise_type& callee = handle_.promise();
  callee.caller_ = caller;
  callee.runner_ = caller.promise().runner_;
  callee.runner_->innermost_ = handle_;
}

void Process::await_resume() { rethrow_any(handle_.promise().runner_->scheduler().error); }

ProcessId Process::launch(Run& run) && {
  Scheduler& scheduler = Scheduler::of(run);
  return scheduler.start(
      *scheduler.pool().make<Runner>(scheduler, std::exchange(handle_, {}), presentable(name_)));
}

void Process::lend_name(Run& run) const {
  Scheduler::of(run).current()->rename(presentable(name_));
}

void Process::promise_type::refuse_misplaced_frame(const char* name) {
  throw ModelError(fmt::format(
      "this GCC miscompiles '{}', which has co_await in a condition and no local variable. Give "
      "the result a name first: auto result = co_await ...",
      presentable(name)));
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
