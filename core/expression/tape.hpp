#pragma once

#include <saltus/core/expression/expr.hpp>
#include <saltus/core/expression/operations.hpp>
#include <span>
#include <vector>

namespace saltus {

/// Expressions as straight-line code over an array of registers, for any number type.
/// The caller fills the first registers with the inputs, calls `run`, and reads the outputs.
class Tape {
 public:
  Tape() = default;

  /// `inputs` must hold every variable that the outputs read.
  Tape(std::span<const Expr> inputs, std::span<const Expr> outputs);

  std::size_t register_count() const { return register_count_; }
  std::size_t output_count() const { return outputs_.size(); }

  /// The register that holds an output after `run`.
  std::uint32_t output(std::size_t index) const { return outputs_[index]; }

  template <class Number>
  void run(Number* registers) const {
    load_constants(registers);
    execute(code_, registers);
  }

  /// Runs only the part that reads no `curve` input.
  template <class Number>
  void run_steady(Number* registers) const {
    load_constants(registers);
    execute(std::span(code_).first(first_moving_), registers);
  }

  /// Runs again after only `curve` inputs have changed.
  template <class Number>
  void rerun(Number* registers) const {
    execute(std::span(code_).subspan(first_moving_), registers);
  }

 private:
  struct Instruction {
    Op op;
    std::uint32_t out, a, b, c;
    const Column* column;
  };

  template <class Number>
  void load_constants(Number* registers) const {
    Number* slot = registers + first_constant_;
    for (const double constant : constants_) *slot++ = constant;
  }

  template <class Number>
  static void execute(std::span<const Instruction> code, Number* registers) {
    for (const Instruction& step : code) {
      registers[step.out] =
          apply(step.op, registers[step.a], registers[step.b], registers[step.c], step.column);
    }
  }

  std::vector<Instruction> code_;
  std::vector<double> constants_;
  std::vector<std::uint32_t> outputs_;
  std::uint32_t first_constant_ = 0;
  std::uint32_t first_moving_ = 0;
  std::uint32_t register_count_ = 0;
  std::vector<std::shared_ptr<const Column>> columns_;
};

}  // namespace saltus
