#pragma once

#include <array>
#include <map>
#include <saltus/core/expression/expr.hpp>
#include <saltus/frontend/sbml/translation/symbols.hpp>

namespace saltus::sbml {

/// The times for which a formula is wanted. Only a `running` one reads states.
enum class Era : std::uint8_t {
  before,  ///< Before the start, where `delay` may reach: initial assignments hold as rules do.
  start,
  running
};

/// Turns MathML into expressions. What the model's own names stand for is left to `Values`.
class Mathematics {
 public:
  /// Names that hide the model's.
  using Bindings = std::map<std::string, Expr>;

  explicit Mathematics(const SymbolTable& symbols);
  virtual ~Mathematics() = default;

  /// The formula of an element.
  Expr math(const ::SBase& element, Era era = Era::running);

  /// A formula that is not in the file.
  Expr math(const ::ASTNode& node, Era era, const Bindings& bindings = {});

  /// What the symbol stands for in a formula.
  virtual Expr value(const Symbol& symbol, Era era) = 0;

 protected:
  /// These are given running expressions, and `before` for the time before the start.
  virtual Expr delayed(const Expr& running, const Expr& before, const Expr& lag) = 0;
  virtual Expr slope(const Expr& running, Era era, const ::SBase* place) = 0;

  const SymbolTable& symbols_;

 private:
  struct Argument;

  /// Where a formula stands.
  struct Context {
    const ::SBase* place = nullptr;
    std::string reaction;  ///< Whose own parameters it sees.
    std::map<std::string, Argument>* arguments = nullptr;
  };

  /// It is worked out where it is used, as a function may put it under `delay`.
  struct Argument {
    const ::ASTNode* node;
    const Context* context;
    std::array<std::optional<Expr>, 3> known;
  };

  Expr convert(const ::ASTNode& node, const Context& context, Era era);
  Expr name(const ::ASTNode& node, const Context& context, Era era);
  Expr call(const ::ASTNode& node, const Context& context, Era era);
  Expr delay_of(const ::ASTNode& node, const Context& context, Era era);
  Expr rate_of(const ::ASTNode& node, const Context& context, Era era);
  Expr operation(const ::ASTNode& node, const Context& context, Era era);

  std::map<std::string, const ::FunctionDefinition*> functions_;
  int depth_ = 0;
  std::size_t terms_ = 0;
};

/// The expression with `t - lag` for the clock.
Expr shifted(const Expr& expr, const Expr& lag);

}  // namespace saltus::sbml
