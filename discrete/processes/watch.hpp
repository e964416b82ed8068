#pragma once

#include <optional>
#include <saltus/discrete/processes/awaitables.hpp>

namespace saltus {

class Pattern;
struct BoundPattern;

/// A wait for a condition. One on curves is predicted, as a `when` is; one on steady variables is
/// looked at when they change. Either must still hold at the process's turn.
class Watch final : public Wait {
 public:
  /// The tracks are those of the pattern's inputs. The pattern must outlive it.
  Watch(Scheduler& scheduler, const Pattern& pattern, std::span<Track* const> tracks);
  ~Watch();

  /// Whether the condition plainly holds now, so that there is nothing to wait for.
  static bool is_met(const Kernel& kernel, const Pattern& pattern, std::span<Track* const> tracks);

  /// Makes the model that predicts a condition on curves.
  static void declare(Model& model, const Expr& condition);

  void begin() override;
  void withdraw() noexcept override { is_waiting_ = false; }
  bool holds() override;
  std::string describe() const override;

 private:
  class Listener;
  class Predictor;

  double value() const;
  std::string text() const;
  [[noreturn]] void fail() const;

  Scheduler& scheduler_;
  const Pattern& pattern_;
  std::pmr::vector<Track*> tracks_;
  Listener* listener_ = nullptr;
  Instance* instance_ = nullptr;
  bool is_waiting_ = false;
};

class [[nodiscard]] Until : public Awaitable<Until> {
 public:
  explicit Until(Expr condition);
  Until(const Until&) = delete;
  Until& operator=(const Until&) = delete;
  ~Until();

  double enter(Actor& actor);
  bool has_won(const Actor& actor, double timeout) const;
  void result() const {}
  Actor*& waiter() { return waiter_; }

 private:
  struct State;

  Actor* waiter_ = nullptr;
  Expr condition_;
  std::unique_ptr<State> state_;
};

/// `co_await until(tank >= 50)` goes on at once if the condition holds, now or just after;
/// otherwise at its predicted crossing. For a timeout, race it against `after`.
inline Until until(const Expr& condition) { return Until(condition); }

}  // namespace saltus
