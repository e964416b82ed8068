#pragma once

#include <saltus/frontend/language/blocks/routine.hpp>
#include <saltus/frontend/language/translator.hpp>
#include <span>

namespace saltus::language {

/// Writes a routine. Its registers stand in expressions as placeholders.
class Coder {
 public:
  /// Frees, at its end, the registers that were taken while it lived.
  class Temporaries {
   public:
    explicit Temporaries(Coder& coder) : coder_(coder), used_(coder.used_) {}
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;
    ~Temporaries() {
      coder_.used_ = used_;
      coder_.forget();
    }

   private:
    Coder& coder_;
    std::uint32_t used_;
  };

  /// A place among the instructions.
  using Jump = std::size_t;

  /// The copies that a loop makes of one routine have the same `origin`, and share code if they
  /// can.
  Coder(Translator& translator, Span origin)
      : translator_(translator), origin_(origin), statement_(origin) {}

  /// Names the statement that the next instructions come from.
  void set_statement(Span statement) { statement_ = statement; }

  Variable new_local();
  std::uint32_t registers_in_use() const { return used_; }
  /// The value that the expression has now, whatever is assigned later.
  Expr snapshot(const Expr& value);
  /// Assigns a state or a local.
  void assign(Variable target, const Expr& value);
  /// Returns the result. The call is skipped unless `reached` holds.
  Expr call(Operation operation, std::span<const Expr> arguments, const Expr& reached = 1.0);
  /// A quicker `call`, for an operation that has one argument and gives no result.
  void hand(Operation operation, const Expr& argument);

  /// Jumps forward, to where `land` is called.
  Jump jump();
  Jump jump_unless(const Expr& condition);
  void land(Jump jump);

  /// Marks a loop's start, and goes back to it.
  Jump loop_start();
  void repeat(Jump start);

  bool empty() const { return code_.instructions.empty(); }
  /// The model's variables that it reads by name.
  const std::vector<Variable>& reads() const { return reads_; }

  Routine finish();
  /// The routine returns this value.
  Routine finish(const Expr& result);

 private:
  Jump emit(const Instruction& instruction);
  void emit_call(Operation operation, std::uint32_t first);
  std::uint32_t add_datum(double datum);
  /// Returns the register that holds the value.
  std::uint32_t compute(const Expr& value);
  std::uint32_t compute_node(const Expr& node);
  void compute_into(std::uint32_t target, const Expr& value);
  void forget();

  Translator& translator_;
  Span origin_;
  Span statement_;
  Code code_;
  Routine routine_;
  std::vector<Variable> reads_;
  std::uint32_t used_ = 0;
  /// The registers that hold expressions, since the last assignment or jump.
  ExprMap<std::uint32_t> computed_;
};

}  // namespace saltus::language
