#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/core/expression/series.hpp>
#include <string>
#include <vector>

namespace saltus {

/// A shape with one branch of each `select` taken, which leaves it smooth.
struct Variant {
  std::string choices;
  std::vector<Expr> outputs;
  Tape tape;
  Series series;

  /// Computes what `pulses_in` gives for the outputs.
  Tape pulses;

  /// Whether the outputs, read as the states' rates, make those polynomials of their inputs.
  bool integrates_exactly = false;

  std::size_t register_count = 0;  ///< Enough for any of the tapes.
};

/// Expressions with their variables and constants lifted out into numbered slots, so that all the
/// copies that a loop makes share one piece of compiled code. Threads may share it.
/// The slots are the states, then the other moving inputs, the steady inputs and the constants.
class Shape {
 public:
  Shape(std::vector<Expr> slots, std::vector<Expr> outputs, std::size_t state_count);

  std::size_t state_count() const { return state_count_; }
  std::size_t moving_count() const { return moving_count_; }

  std::span<const Expr> outputs() const { return outputs_; }

  /// Evaluates the outputs as they stand, all branches included.
  const Tape& tape() const { return tape_; }

  /// Registers that `choose` needs.
  std::size_t register_count() const { return conditions_.register_count(); }

  /// The variant for the steady slots in `registers`. A rare one is built into `spare`.
  const Variant& choose(double* registers, std::unique_ptr<Variant>& spare) const {
    const Variant* first = variants_[0].load(std::memory_order_acquire);
    return first != nullptr && first->choices.empty() ? *first : find(registers, spare);
  }

 private:
  static constexpr std::size_t most_shared_variants = 32;

  const Variant& find(double* registers, std::unique_ptr<Variant>& spare) const;
  std::unique_ptr<Variant> specialise(std::string choices) const;

  mutable std::array<std::atomic<const Variant*>, most_shared_variants> variants_{};
  std::size_t state_count_;
  std::size_t moving_count_;
  Tape tape_;
  Tape conditions_;
  std::vector<Expr> slots_, outputs_, branches_;
  mutable std::mutex building_;
  mutable std::vector<std::unique_ptr<Variant>> built_;
};

/// A shape, and what fills its slots in one copy.
struct Binding {
  std::shared_ptr<const Shape> shape;
  std::vector<Variable> variables;
  std::vector<double> constants;
};

/// Gives expressions of the same shape the same `Shape`.
class ShapeLibrary {
 public:
  Binding bind(std::span<const Expr> outputs, std::span<const Variable> states = {});

 private:
  ExprMap<std::shared_ptr<const Shape>> shapes_;
};

}  // namespace saltus
