#pragma once

#include <array>
#include <memory>
#include <saltus/core/expression/tape.hpp>

namespace saltus {

/// An expression compiled for quick reading, as `run[formula]`. Make it once, outside the action.
class Formula {
 public:
  Formula() : Formula(Expr()) {}
  explicit Formula(const Expr& expr);

  const Expr& expr() const { return expr_; }
  std::span<const Variable> inputs() const { return inputs_; }

  /// Its value, where `read(variable)` gives each input's.
  template <class Number = double, class Read>
  Number evaluate(const Read& read) const {
    if (!tape_) return inputs_.empty() ? Number(expr_.value()) : Number(read(inputs_.front()));
    std::array<Number, 64> few;
    std::vector<Number> many(tape_->register_count() > few.size() ? tape_->register_count() : 0);
    Number* registers = many.empty() ? few.data() : many.data();
    for (std::size_t i = 0; i < inputs_.size(); ++i) registers[i] = read(inputs_[i]);
    tape_->run(registers);
    return registers[tape_->output(0)];
  }

 private:
  Expr expr_;
  std::vector<Variable> inputs_;
  std::shared_ptr<const Tape> tape_;  ///< Null for a lone constant or variable.
};

}  // namespace saltus
