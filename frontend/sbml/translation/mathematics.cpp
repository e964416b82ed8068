#include <algorithm>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/frontend/sbml/translation/mathematics.hpp>
#include <saltus/frontend/sbml/translation/operators.hpp>

namespace saltus::sbml {
namespace {

std::string name_of(const ::ASTNode& node) {
  const char* name = node.isOperator() ? node.getOperatorName() : node.getName();
  return name == nullptr ? "" : name;
}

/// libSBML reads a + b + c as (a + b) + c, so a long sum is deep. This gives its terms.
std::vector<const ::ASTNode*> operands_of(const ::ASTNode& node) {
  std::vector<const ::ASTNode*> operands;
  const bool chains = node.getType() == AST_PLUS || node.getType() == AST_TIMES;
  const ::ASTNode* link = &node;
  while (chains && link->getNumChildren() == 2 && link->getChild(0)->getType() == node.getType()) {
    operands.push_back(link->getChild(1));
    link = link->getChild(0);
  }
  for (unsigned i = link->getNumChildren(); i-- > 0;) operands.push_back(link->getChild(i));
  std::reverse(operands.begin(), operands.end());
  return operands;
}

}  // namespace

Expr shifted(const Expr& expr, const Expr& lag) {
  return Rewriter().replace(clock_time, clock_time - lag)(expr);
}

Mathematics::Mathematics(const SymbolTable& symbols) : symbols_(symbols) {
  for (const auto* function : items(symbols.model().getListOfFunctionDefinitions())) {
    if (!functions_.emplace(function->getId(), function).second) {
      refuse(function, "'{}' is declared twice", function->getId());
    }
  }
}

Expr Mathematics::math(const ::SBase& element, Era era) {
  const bool is_law = element.getTypeCode() == SBML_KINETIC_LAW;
  return convert(*element.getMath(),
                 {&element, is_law ? element.getParentSBMLObject()->getId() : ""}, era);
}

Expr Mathematics::math(const ::ASTNode& node, Era era, const Bindings& bindings) {
  std::map<std::string, Argument> arguments;
  for (const auto& [bound, expr] : bindings) arguments[bound].known.fill(expr);
  return convert(node, {.arguments = &arguments}, era);
}

Expr Mathematics::convert(const ::ASTNode& node, const Context& context, Era era) {
  if (++depth_ > limits::depth) {
    refuse(context.place,
           "a function calls itself, or rules and functions are nested more than {} deep",
           limits::depth);
  }
  if (++terms_ > limits::terms) {
    refuse(context.place, "with its functions written out, the model has more than {} terms",
           limits::terms);
  }
  Expr result = [&]() -> Expr {
    switch (node.getType()) {
      case AST_NAME_TIME: return clock_time;
      case AST_NAME: return name(node, context, era);
      case AST_FUNCTION: return call(node, context, era);
      case AST_FUNCTION_DELAY: return delay_of(node, context, era);
      default: return operation(node, context, era);
    }
  }();
  --depth_;
  return result;
}

Expr Mathematics::name(const ::ASTNode& node, const Context& context, Era era) {
  const std::string word = name_of(node);
  if (context.arguments != nullptr) {
    if (const auto found = context.arguments->find(word); found != context.arguments->end()) {
      Argument& argument = found->second;
      std::optional<Expr>& known = argument.known.at(static_cast<std::size_t>(era));
      if (!known) known = convert(*argument.node, *argument.context, era);
      return *known;
    }
  }
  const Symbol* own =
      context.reaction.empty() ? nullptr : symbols_.find(context.reaction + "." + word);
  return value(own != nullptr ? *own : symbols_.at(word, context.place), era);
}

// libSBML's converter puts in one argument after another, and so turns f(y, x) into f(x, x).
Expr Mathematics::call(const ::ASTNode& node, const Context& context, Era era) {
  if (name_of(node) == relative_rate && node.getNumChildren() == 2) {
    return rate_of(*node.getChild(0), context, era) / rate_of(*node.getChild(1), context, era);
  }
  const auto found = functions_.find(name_of(node));
  if (found == functions_.end()) refuse(context.place, "unknown function '{}'", name_of(node));
  const ::FunctionDefinition& function = *found->second;
  if (function.getBody() == nullptr) refuse(&function, "the function '{}' is empty", found->first);
  // A stand-in for a random draw has the distribution in an annotation, and its mean as the body.
  if (function.isSetAnnotation() && function.getAnnotation()->hasChild("distribution")) {
    refuse(&function, "'{}' draws from a distribution, which Saltus does not simulate in SBML",
           found->first);
  }
  if (function.getNumArguments() != node.getNumChildren()) {
    refuse(context.place, "'{}' takes {} arguments, but is given {}", found->first,
           function.getNumArguments(), node.getNumChildren());
  }
  std::map<std::string, Argument> arguments;
  for (unsigned i = 0; i < node.getNumChildren(); ++i) {
    arguments[name_of(*function.getArgument(i))] = {node.getChild(i), &context};
  }
  return convert(*function.getBody(), {&function, "", &arguments}, era);
}

Expr Mathematics::delay_of(const ::ASTNode& node, const Context& context, Era era) {
  if (node.getNumChildren() != 2) refuse(context.place, "'delay' takes a value and a lag");
  const ::ASTNode& source = *node.getChild(0);
  const Expr lag = convert(*node.getChild(1), context, era);
  Expr before = shifted(convert(source, context, Era::before), lag);
  if (era == Era::before) return before;
  const Expr present = convert(source, context, era);
  return era == Era::start ? select(lag > 0, before, present) : delayed(present, before, lag);
}

Expr Mathematics::rate_of(const ::ASTNode& node, const Context& context, Era era) {
  return slope(convert(node, context, Era::running), era, context.place);
}

Expr Mathematics::operation(const ::ASTNode& node, const Context& context, Era era) {
  if (node.getType() == AST_FUNCTION_RATE_OF && node.getNumChildren() == 1) {
    return rate_of(*node.getChild(0), context, era);
  }
  std::vector<Expr> operands;
  for (const ::ASTNode* operand : operands_of(node)) {
    operands.push_back(convert(*operand, context, era));
  }
  std::optional<Expr> result = apply_operator(node, operands);
  if (!result) {
    refuse(context.place, "SBML has no operator '{}' of {} operands", name_of(node),
           operands.size());
  }
  return *std::move(result);
}

}  // namespace saltus::sbml
