#pragma once

#include <memory>
#include <saltus/core/expression/shape.hpp>
#include <saltus/core/kernel/instance.hpp>
#include <saltus/core/kernel/program.hpp>

namespace saltus {

class Switches;

/// Turns a model's declarations into a program, for one way to advance.
class Compiler {
 public:
  Compiler(Symbols symbols, bool sliced);
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();

  bool is_sliced() const { return sliced_; }
  Program& program() { return *program_; }
  const VariableInfo& info(Variable variable) const;
  std::string text(const Expr& expr) const;

  /// A variable that only the engine writes. It starts at 0.
  Variable add_variable(std::string name, bool moves = false);

  /// The expression with each variable that moves as a `curve` leaf.
  Expr mark(const Expr& expr) const;

  /// Finds the comparisons, corners and steps in expressions.
  Switches& switches() { return *switches_; }

  /// Compiles marked expressions, sharing the code of any others of the same shape.
  Binding bind(std::span<const Expr> outputs, std::span<const Variable> states = {}) {
    return shapes_.bind(outputs, states);
  }
  Binding bind(std::initializer_list<Expr> outputs) { return bind(std::span(outputs)); }

  /// Says what a moving variable's derivative is, where that is known as an expression.
  void set_rate(Variable variable, const Expr& rate);

  /// The time derivative of a marked expression.
  Expr rate_of(const Expr& expr);

  /// Gives every run a `Kind(instance, plan)`. The plan outlives the runs, and may be changed
  /// through the result until compilation ends.
  template <std::derived_from<Component> Kind>
  typename Kind::Plan& add(typename Kind::Plan plan, std::uint32_t slot = Program::no_slot) {
    using Plan = typename Kind::Plan;
    const auto kept = std::make_shared<Plan>(std::move(plan));
    const auto make = [](Instance& instance, const void* given) -> Component* {
      return new (instance.allocate<Kind>(1)) Kind(instance, *static_cast<const Plan*>(given));
    };
    program_->makers.push_back({kept, make, slot});
    if constexpr (requires { place_near(kept->binding); }) place_near(kept->binding);
    return *kept;
  }

  std::shared_ptr<const Program> finish();

 private:
  void place_near(const Binding& binding);
  Expr rate_of(Variable variable);

  bool sliced_;
  std::shared_ptr<Program> program_;
  ShapeLibrary shapes_;
  std::unique_ptr<Switches> switches_;
  std::unordered_map<std::uint32_t, Expr> rates_;
  std::vector<std::uint32_t> homes_;  ///< For each variable, the declared one that it goes with.
};

/// As `Compiler::mark`, for use after compilation.
Expr mark_curves(const Expr& expr, const Symbols& symbols);

}  // namespace saltus
