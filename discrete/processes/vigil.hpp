#pragma once

#include <saltus/discrete/processes/patterns.hpp>
#include <saltus/discrete/processes/ranking.hpp>
#include <saltus/discrete/processes/watch.hpp>

namespace saltus {

/// What a glance says of a condition.
enum class Verdict : std::uint8_t {
  met,
  seems_met,  ///< On curves that move, which may not yet follow what this turn has changed.
  unmet,
  close  ///< On its boundary, or not a number.
};

Verdict judge(const Kernel& kernel, const Pattern& pattern, std::span<const Filling> inputs);

/// A condition as a message gives it.
std::string to_text(const Pattern& pattern, std::span<const Filling> inputs);

/// All who wait for one pattern over the same tracks, and differ at most in numbers of their own.
/// They sleep in order of rank, so that following the first is following them all. It ends with
/// its last watch.
class Vigil {
 public:
  /// A new one must be given a watch.
  static Vigil& of(Scheduler& scheduler, const Question& question);

  Vigil(const Vigil&) = delete;
  Vigil& operator=(const Vigil&) = delete;

  void add(Watch& watch, std::span<const Filling> inputs, Verdict verdict);
  void remove(Watch& watch) noexcept;

  /// At its process's turn. If it does not, the watch goes on.
  virtual bool holds(Watch& watch) = 0;

  std::string text(const Watch& watch) { return to_text(pattern_, inputs_of(watch)); }

  /// Its condition is not a number.
  [[noreturn]] void fail(const Watch& watch);

 protected:
  Vigil(Scheduler& scheduler, const Question& question);
  virtual ~Vigil() = default;

  virtual void take_in(Watch& watch, Verdict verdict) = 0;
  virtual void let_out(Watch& watch) noexcept = 0;
  virtual void dispose() noexcept = 0;

  /// Valid until the next call.
  std::span<const Filling> inputs_of(const Watch& watch);

  bool is_alone() const { return watches_ == 1; }
  std::string shared_text() const { return to_text(pattern_, inputs_); }
  double evaluate(const Formula& formula, const Watch& watch);
  void put_to_sleep(Watch& watch);

  /// It is then no sleeper, unless its turn finds the condition false after all.
  void wake(Watch& watch, bool at_once = false);
  Watch& first_sleeper() const { return static_cast<Watch&>(*sleepers_.first().wait); }

  /// Whether the condition is the very same for all.
  bool is_uniform() const { return own_.empty(); }

  /// Whether a sleeper's condition holds only if those before it do.
  bool is_ordered() const;

  Scheduler& scheduler_;
  const Pattern& pattern_;
  Ranking sleepers_;

 private:
  bool serves(const Question& question) const;

  std::pmr::vector<Filling> inputs_;
  std::pmr::vector<std::uint32_t> own_;  ///< The inputs that each watch fills for itself.
  std::pmr::vector<std::shared_ptr<LooseVariables>> groups_;
  std::size_t hash_ = 0;
  std::size_t watches_ = 0;
};

/// For a condition on steady variables, which is looked at when they change.
Vigil* make_steady_vigil(Scheduler& scheduler, const Question& question);

/// For a condition on curves, which is predicted as a `when` is.
Vigil* make_curve_vigil(Scheduler& scheduler, const Question& question);

}  // namespace saltus
