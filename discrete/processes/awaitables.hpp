#pragma once

#include <optional>
#include <saltus/discrete/processes/process.hpp>
#include <tuple>
#include <variant>

namespace saltus {

/// Makes `Self` fit for `co_await` and `first_of`. It must have `enter(actor)`, which enters its
/// wait in a race and gives its timeout; `has_won(actor, timeout)`; `result()`; and `waiter()`, a
/// place to keep the process.
template <class Self>
class Awaitable {
 public:
  bool await_ready() const { return false; }

  [[gnu::always_inline]] bool await_suspend(Process::Handle process) {
    Actor& actor = process.promise().actor();
    actor.check_interrupts();
    self().waiter() = &actor;
    return !self().run_alone(actor);
  }

  [[gnu::always_inline]] auto await_resume() {
    self().waiter()->check_outcome();
    return self().result();
  }

  /// True if the process goes on at once. `Self` may have a quicker way.
  [[gnu::noinline]] bool run_alone(Actor& actor) { return actor.await(self().enter(actor)); }

 private:
  Self& self() { return static_cast<Self&>(*this); }
};

/// An `Awaitable` that is its own `Wait`.
template <class Self>
class Waiting : public Wait, public Awaitable<Self> {
 public:
  double enter(Actor& actor) {
    actor.enter(*this);
    return infinity;
  }
  bool has_won(const Actor& actor, double /*timeout*/) const { return actor.winner() == this; }
  Actor*& waiter() { return actor_; }

 protected:
  ~Waiting() = default;
};

class [[nodiscard]] After : public Awaitable<After> {
 public:
  explicit After(double duration) : duration_(duration) {}

  [[gnu::always_inline]] bool await_suspend(Process::Handle process) {
    waiter_ = &process.promise().actor();
    return !waiter_->sleep(duration_);
  }
  double enter(Actor& /*actor*/) const { return duration_; }
  bool has_won(const Actor& actor, double timeout) const {
    return actor.winner() == nullptr && timeout == duration_;
  }
  void result() const {}
  Actor*& waiter() { return waiter_; }

 private:
  double duration_;
  Actor* waiter_ = nullptr;
};

/// `co_await after(3)` lets time pass. After 0, the others that are due at this instant go first.
inline After after(double duration) { return After(duration); }

class [[nodiscard]] EndOf final : public Waiting<EndOf> {
 public:
  explicit EndOf(ProcessId process) : id_(process) {}

  void begin() override {
    process_ = actor_->scheduler().find(id_);
    if (process_ == nullptr) return actor_->finish(*this);
    process_->followers().push_back(*this);
  }
  void withdraw() noexcept override { process_->followers().remove(*this); }
  std::string describe() const override {
    return "the end of '" + std::string(process_->name()) + "'";
  }
  void result() const {}

 private:
  ProcessId id_;
  Actor* process_ = nullptr;
};

/// `co_await end_of(id)` waits until that process has ended.
inline EndOf end_of(ProcessId process) { return EndOf(process); }

template <class... Waits>
class [[nodiscard]] FirstOf : public Awaitable<FirstOf<Waits...>> {
  template <class Entrant, class Value = decltype(std::declval<Entrant&>().result())>
  using ResultOf = std::conditional_t<std::is_void_v<Value>, std::monostate, Value>;

 public:
  using Result = std::variant<ResultOf<Waits>...>;

  explicit FirstOf(Waits&... waits) : waits_(waits...) {}

  bool run_alone(Actor& actor) {
    const auto enter = [&](auto& wait) {
      const double timeout = wait.enter(actor);
      actor.check_duration(timeout);
      timeout_ = std::min(timeout_, timeout);
    };
    try {
      std::apply([&](auto&... waits) { (enter(waits), ...); }, waits_);
    } catch (...) {
      actor.call_off();
      throw;
    }
    return actor.await(timeout_);
  }

  template <std::size_t index = 0>
  Result result() {
    auto& wait = std::get<index>(waits_);
    if constexpr (index + 1 < sizeof...(Waits)) {
      if (!wait.has_won(*waiter_, timeout_)) return result<index + 1>();
    }
    if constexpr (std::is_void_v<decltype(wait.result())>) {
      return Result(std::in_place_index<index>);
    } else {
      return Result(std::in_place_index<index>, wait.result());
    }
  }

  Actor*& waiter() { return waiter_; }

 private:
  Actor* waiter_ = nullptr;
  std::tuple<Waits&...> waits_;
  double timeout_ = infinity;
};

/// Waits for whichever comes first, and withdraws the others. The result is a `std::variant`, whose
/// `index()` says which won. Write the waits inside the `co_await` expression.
template <class... Waits>
FirstOf<std::remove_reference_t<Waits>...> first_of(Waits&&... waits) {
  return FirstOf<std::remove_reference_t<Waits>...>(waits...);
}

}  // namespace saltus
