#include <fmt/core.h>

#include <algorithm>
#include <saltus/core/expression/operations.hpp>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/core/expression/text.hpp>
#include <string_view>

namespace saltus {
namespace {

constexpr std::size_t longest_text = 160;
constexpr int deepest_text = 24;

struct Spelling {
  std::string_view word;
  int binding = 0;  ///< Of an operator, higher is tighter. 0 for a function.
};

Spelling spelling_of(Op op) {
  static constexpr auto spellings = std::to_array<Spelling>(
      {{"-", 7}, {"^2", 8}, {"sqrt"},  {"exp"},   {"log"},     {"log10"},  {"sin"},   {"cos"},
       {"tan"},  {"asin"},  {"acos"},  {"atan"},  {"sinh"},    {"cosh"},   {"tanh"},  {"abs"},
       {"sign"}, {"floor"}, {"ceil"},  {"round"}, {"not ", 4}, {"entry"},  {"row"},   {"+", 5},
       {"-", 5}, {"*", 6},  {"/", 6},  {"^", 8},  {"atan2"},   {"hypot"},  {"min"},   {"max"},
       {"mod"},  {"<", 4},  {"<=", 4}, {"==", 4}, {"!=", 4},   {"and", 3}, {"or", 2}, {"if", 1}});
  static_assert(spellings.size() == std::size_t(Op::select) - std::size_t(Op::negate) + 1);
  return spellings[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::negate)];
}

class Writer {
 public:
  explicit Writer(const std::function<std::string(Variable)>& name_of) : name_of_(name_of) {}

  std::string finish(const Expr& expr) {
    write(expr, 0, 0);
    return text_.size() > longest_text ? text_ + "..." : text_;
  }

 private:
  void put(std::string_view words) {
    if (text_.size() <= longest_text) text_ += words;
  }

  void write(const Expr& expr, int context, int depth) {
    if (text_.size() > longest_text) return;
    if (expr.is_constant()) return put(fmt::format("{:.10g}", expr.value()));
    if (expr.is_variable()) return put(name_of_(expr.variable()));
    if (depth > deepest_text) return put("...");
    const int binding = spelling_of(expr.op()).binding;
    const bool brackets = binding != 0 && binding < context;
    if (brackets) put("(");
    write_operation(expr, depth + 1);
    if (brackets) put(")");
  }

  void write_operation(const Expr& expr, int depth) {
    const auto [word, binding] = spelling_of(expr.op());
    const std::span<const Expr> operands = expr.operands();
    if (binding == 0) {
      put(expr.column() ? expr.column()->name : word);
      for (const Expr& operand : operands) {
        put(&operand == operands.data() ? "(" : ", ");
        write(operand, 0, depth);
      }
      put(")");
    } else if (expr.op() == Op::select) {
      for (std::size_t i = 0; i < 3; ++i) {
        put(std::array{"if ", " then ", " else "}[i]);
        write(operands[i], binding, depth);
      }
    } else if (operands.size() == 1) {
      if (expr.op() != Op::square) put(word);
      write(operands[0], binding + 1, depth);
      if (expr.op() == Op::square) put(word);
    } else {
      // People write `x >= 5`, which is stored as `5 <= x`.
      const bool mirror = word.starts_with('<') && operands[0].is_constant();
      write(operands[mirror ? 1 : 0], binding, depth);
      put(fmt::format(" {}{} ", mirror ? ">" : "", word.substr(mirror ? 1 : 0)));
      write(operands[mirror ? 0 : 1], binding + 1, depth);
    }
  }

  const std::function<std::string(Variable)>& name_of_;
  std::string text_;
};

}  // namespace

std::string to_text(const Expr& expr, const std::function<std::string(Variable)>& name_of) {
  return Writer(name_of).finish(expr);
}

std::string why_undefined(const Expr& expr, const std::function<double(Variable)>& value_of) {
  Rewriter evaluate(
      [&](const Expr& node) { return node.is_variable() ? value_of(node.variable()) : node; });
  const auto undefined = [&](const Expr& node) { return std::isnan(evaluate(node).value()); };
  if (!undefined(expr)) return {};

  const Expr* culprit = &expr;
  while (true) {
    std::span<const Expr> suspects = culprit->operands();
    if (culprit->op() == Op::select && !undefined(suspects[0])) {
      suspects = suspects.subspan(evaluate(suspects[0]).is(0) ? 2 : 1, 1);
    }
    const auto cause = std::find_if(suspects.begin(), suspects.end(), undefined);
    if (cause == suspects.end()) break;
    culprit = &*cause;
  }
  if (culprit->operands().empty()) return "it reads a value that is not a number";
  if (culprit->column())
    return fmt::format("'{}' is read outside its range", culprit->column()->name);

  const auto [word, binding] = spelling_of(culprit->op());
  const double a = evaluate(culprit->operands().front()).value();
  const double b = evaluate(culprit->operands().back()).value();
  if (binding != 0) return fmt::format("{:g} {} {:g} is undefined", a, word, b);
  if (culprit->operands().size() == 1) return fmt::format("{}({:g}) is undefined", word, a);
  return fmt::format("{}({:g}, {:g}) is undefined", word, a, b);
}

std::string why_out_of_range(const Expr& expr, const std::function<double(Variable)>& value_of) {
  const std::string cause = why_undefined(expr, value_of);
  return cause.ends_with("outside its range") ? cause : "";
}

}  // namespace saltus
