#pragma once

#include <map>
#include <memory>
#include <optional>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/frontend/language/names/symbol.hpp>
#include <string>
#include <unordered_map>

namespace saltus::language {

class Translator;

/// The parameters, with the values that they have as the file is read. Each stays a variable of the
/// model until something needs its number now; from then on it is fixed, and reads as that number.
class Parameters {
 public:
  explicit Parameters(Translator& translator) : translator_(translator) {}

  /// Takes `name=value`.
  void add_override(std::string_view setting);

  Value define(const Element& element);

  /// What a parameter's variable reads as from now on.
  Expr current(const Expr& parameter) const;

  /// Nothing if the expression reads more than parameters.
  std::optional<double> value_of(const Expr& expr);

  /// Its number if it reads only parameters, and else itself.
  Expr fix_if_constant(const Expr& expr);

  /// The same, but refuses anything that is not a number now. `what` names it in the message.
  double fix(const Expr& expr, Span span, std::string_view what);

  /// Lists the parameters in the loaded model, and refuses overrides that named none.
  void finish();

 private:
  struct Override {
    std::unique_ptr<Source> source;
    syntax::Term value;
    bool is_used = false;
  };
  struct Parameter {
    Expr definition;
    double value;
    bool is_fixed = false;
  };

  Value evaluate_definition(const Element& element, const std::string& name);
  [[noreturn]] void refuse_varying(const Expr& expr, Span span, std::string_view what) const;

  Translator& translator_;
  std::map<std::string, Override, std::less<>> overrides_;
  std::unordered_map<std::uint32_t, Parameter> by_variable_;
  ExprMap<std::optional<double>> values_;
  ExprMap<bool> fixed_;
};

}  // namespace saltus::language
