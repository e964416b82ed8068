#pragma once

#include <deque>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/discrete/processes/scheduler.hpp>

namespace saltus {

/// A condition or a set of equations, compiled once as a small model of its own. Any number of
/// processes, in any runs, then attach it to tracks.
class Pattern {
 public:
  /// The name of a variable, and whether it varies between events. One that cannot change during
  /// a wait counts as a parameter.
  using Describe = std::function<VariableInfo(Variable)>;

  /// A condition to wait for.
  Pattern(const Expr& condition, const Describe& describe);

  /// `states[i]' = rates[i]`. The states must be described as moving.
  Pattern(std::span<const Variable> states, std::span<const Expr> rates, const Describe& describe);

  /// What to give a track for, in order. The first is the clock.
  const std::vector<Variable>& inputs() const { return inputs_; }

  /// Whether any input that it reads varies between events.
  bool moves() const { return moves_; }

  /// A condition, over variables that are numbered as the inputs are.
  const Formula& formula() const { return formula_; }

  /// A comparison of which one side is fixed, as in `level >= need`, is met in order of this rank:
  /// no later than any higher one. So it is after `and` or `or` with a steady condition. For all
  /// others it is 0.
  const Formula& rank() const { return rank_; }

  /// Whether the input counts only through the rank.
  bool only_ranks(std::size_t input) const { return roles_[input] == Role::rank; }

  std::shared_ptr<const Program> program(bool sliced) const { return model_.program(sliced); }
  const Symbols& symbols() const { return model_.symbols(); }

 private:
  enum class Role : std::uint8_t { moves, steady, fixed, rank };

  Rewriter importer(const Describe& describe);
  bool reads_only(const Expr& expr, Role least) const;
  bool may_spike(const Expr& expr) const;
  bool find_rank(const Expr& condition, std::vector<Expr>& rest, int depth = 0);

  Model model_;
  std::vector<Variable> inputs_{clock_time};
  std::vector<Role> roles_{Role::moves};
  Formula formula_;
  Formula rank_;
  bool moves_ = false;
};

/// A variable of the run, as a pattern needs it described.
VariableInfo describe_variable(Variable variable, const Run& run);

/// Variables that live only as long as a process, or a part of one.
struct LooseVariables {
  struct Entry {
    Track track;
    std::string name;
    Variable variable;
  };

  std::deque<Entry> entries;
  std::uint64_t number = 0;  ///< In the order in which such groups were made.
};

/// A pattern, with what fills its inputs in one use of it.
struct BoundPattern {
  const Pattern* pattern = nullptr;
  std::vector<Track*> tracks;
  std::deque<Track> constants;
  std::vector<std::shared_ptr<LooseVariables>> groups;  ///< Keeps their tracks alive.
};

/// Compiles the expressions that C++ processes build in mid-run, once for each shape.
class Patterns {
 public:
  explicit Patterns(Scheduler& scheduler) : run_(scheduler.run()) {}

  std::shared_ptr<LooseVariables> add_group();
  Variable add_variable(const std::shared_ptr<LooseVariables>& group, std::string name);
  void forget(const LooseVariables& group);

  Track* find(Variable variable) const;
  const std::string& name(Variable variable) const { return slot(variable).entry->name; }

  /// Of equations; or of a condition, if there are no states.
  std::unique_ptr<BoundPattern> bind(std::span<const Variable> states,
                                     std::span<const Expr> expressions);

 private:
  /// Loose variables are numbered from here, far from any model's.
  static constexpr std::uint32_t first_id = 1U << 31;

  struct Slot {
    std::shared_ptr<LooseVariables> group;
    LooseVariables::Entry* entry = nullptr;
  };

  const Slot& slot(Variable variable) const { return slots_[variable.id - first_id]; }

  Run& run_;
  std::vector<Slot> slots_;
  std::vector<Variable> vacancies_;
  std::uint64_t groups_made_ = 0;
  ExprMap<std::unique_ptr<Pattern>> patterns_;
};

}  // namespace saltus
