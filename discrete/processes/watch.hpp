#pragma once

#include <optional>
#include <saltus/discrete/processes/awaitables.hpp>

namespace saltus {

class Lookout;
class Pattern;
class Vigil;
struct LooseVariables;

/// What fills one input of a pattern: a track, or else a number.
struct Filling {
  Track* track = nullptr;
  double number = 0;
};

/// A condition as one process puts it. The pattern and the tracks must outlive the wait.
struct Question {
  const Pattern& pattern;
  std::span<const Filling> inputs;
  std::span<const std::shared_ptr<LooseVariables>> groups;  ///< Those that own any of the tracks.
};

/// A wait for a condition, which must still hold at the process's turn. It keeps only the numbers
/// that are its own, and shares the rest with others in a `Vigil`.
class Watch : public Wait {
 public:
  Watch() { heap_index_ = 0; }
  ~Watch() { withdraw(); }

  void enter(Actor& actor, const Question& question) {
    question_ = &question;
    actor.enter(*this);
  }

  void begin() final;
  void withdraw() noexcept final;
  bool holds() final;
  std::string describe() const final;

 private:
  friend Vigil;
  friend class CurveVigil;

  Vigil* vigil_ = nullptr;
  Lookout* lookout_ = nullptr;  ///< The one in whose line it stands, if any.
  union {
    const Question* question_ = nullptr;  ///< Until it begins.
    double number_;                       ///< If it has only one.
    double* numbers_;
  };
};

class [[nodiscard]] Until final : public Watch, public Awaitable<Until> {
 public:
  explicit Until(Expr condition) : condition_(std::move(condition)) {}

  double enter(Actor& actor);
  bool has_won(const Actor& actor, double /*timeout*/) const { return actor.winner() == this; }
  void result() const {}
  Actor*& waiter() { return actor_; }

 private:
  std::optional<Expr> condition_;  ///< Let go as the wait begins: it outweighs all the rest.
};

/// `co_await until(tank >= 50)` goes on at once if the condition holds, now or just after;
/// otherwise at its predicted crossing. For a timeout, race it against `after`.
inline Until until(Expr condition) { return Until(std::move(condition)); }

}  // namespace saltus
