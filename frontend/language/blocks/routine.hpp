#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <saltus/core/amount.hpp>
#include <saltus/frontend/language/syntax/source.hpp>
#include <vector>

namespace saltus {
class Model;
}

namespace saltus::language {

/// All that a block under way has of its own. Whoever keeps one can let the block wait.
struct Frame {
  double* registers;
  std::uint32_t next = 0;  ///< The instruction at which it goes on.
};

enum class Flow : std::uint8_t { go_on, wait, end };

/// A step that the library carries out, such as a draw. It finds its arguments in `values`, and
/// leaves any result in the first of them. Its routine keeps the source alive, so it may hold a
/// Span.
using Operation = std::function<Flow(Run&, Frame&, double* values)>;

struct Instruction {
  enum class Kind : std::uint8_t {
    constant,     ///< out = data[a]
    clock,        ///< out = t
    read,         ///< out = the variable data[a]
    copy,         ///< out = a
    apply,        ///< out = op(a, b, c), with columns[column]
    assign,       ///< The variable data[b] = a
    call,         ///< operations[a], on the registers from `out`
    call_with,    ///< The same, after out = data[b]
    jump,         ///< to `out`
    jump_unless,  ///< to `out`, if a is 0
    repeat,       ///< back to `out`, which counts as work
    end
  };

  Kind kind = Kind::end;
  Op op = Op::constant;
  std::uint32_t out = 0, a = 0, b = 0, c = 0, column = 0;

  bool operator==(const Instruction&) const = default;
};

/// What the blocks of one model share.
struct Runtime;
std::shared_ptr<const Runtime> make_runtime(Model& model, std::shared_ptr<const Source> source);

/// Instructions without their constants and variables, so that the copies of a block share them.
struct Code {
  std::vector<Instruction> instructions;
  std::vector<std::shared_ptr<const Column>> columns{nullptr};
  std::uint32_t register_count = 0;
  std::vector<Span> statements;  ///< For each instruction, the one that it comes from.
  std::shared_ptr<const Runtime> runtime;
};

/// A compiled block, or a compiled number that takes more than a formula.
struct Routine {
  std::shared_ptr<const Code> code;
  std::vector<double> data;  ///< Constants, and the numbers of variables.
  std::vector<Operation> operations;

  /// Runs until it ends or an operation waits. The frame has `code->register_count` registers.
  Flow resume(Run& run, Frame& frame) const;

  /// Runs one that never waits, and returns its first register.
  double operator()(Run& run) const;

  /// Inlined into both of those, so that the CPU foresees the steps of each apart.
  Flow interpret(Run& run, Frame& frame) const;
};

}  // namespace saltus::language
