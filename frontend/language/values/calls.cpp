#include <algorithm>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {
namespace {

auto builtin_groups() {
  return std::array{math_functions(), draw_functions(), data_functions(), statistic_functions()};
}

const Builtin* find_builtin(Span name) {
  for (const std::span<const Builtin> group : builtin_groups()) {
    for (const Builtin& builtin : group) {
      if (builtin.name == name) return &builtin;
    }
  }
  return nullptr;
}

[[noreturn, gnu::noinline]] void refuse_unknown_function(Span name, const Context& context) {
  const Names& names = context.translator.names;
  if (context.place.find(name) != nullptr || names.declares(name)) {
    refuse(name, "'{0}' is not a function; to index it, write {0}[k], and to multiply, '*'", name);
  }
  std::vector<std::string_view> known = names.function_names();
  for (const std::span<const Builtin> group : builtin_groups()) {
    for (const Builtin& builtin : group) known.push_back(builtin.name);
  }
  const std::string hint = name == "ln"    ? "; the natural logarithm is 'log'"
                           : name == "hit" ? "; it stands only alone after 'when'"
                           : name == "pow" ? "; write a^b"
                                           : did_you_mean(name, known);
  refuse(name, "unknown function '{}'{}", name, hint);
}

[[gnu::noinline]] Value call_table(Function& function, const Term& call, const Context& context) {
  const Expr at = evaluate_number(*require_arguments(call, {"x"})[0], context);
  return {context.translator.names.table(function)(at)};
}

/// The context of a function's body. Only a constant can end a recursion, so one that has begun
/// fixes the parameters that it is given.
[[gnu::noinline]] std::unique_ptr<Context> enter(const Function& function, const Term& call,
                                                 const Context& context) {
  Parameters& parameters = context.translator.parameters;
  auto inner = std::make_unique<Context>(context);
  inner->place = {};
  inner->role = "a 'let'";
  inner->may_draw = false;
  inner->readings = nullptr;
  const std::vector<const Term*> arguments = require_arguments(call, function.parameters);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    Value value = evaluate(*arguments[k], context);
    if (function.calls_under_way > 0) value.number = parameters.fix_if_constant(value.number);
    inner->place = inner->place.with(function.parameters[k], std::move(value));
  }
  return inner;
}

[[gnu::noinline]] Value expand(Function& function, const Term& call, const Context& context) {
  struct UnderWay {
    int& calls;
    ~UnderWay() { --calls; }
  };
  const std::unique_ptr<Context> inner = enter(function, call, context);
  const Budget::Call limit(context.translator.budget, call.name);
  const UnderWay under_way{++function.calls_under_way};
  return evaluate(*function.body, *inner);
}

}  // namespace

Value evaluate_call(const Term& call, const Context& context) {
  if (Function* function = context.translator.names.find_function(call.name)) {
    return function->is_table ? call_table(*function, call, context)
                              : expand(*function, call, context);
  }
  const Builtin* builtin = find_builtin(call.name);
  if (builtin == nullptr) refuse_unknown_function(call.name, context);
  return builtin->evaluate(call, context);
}

void check_function(const Term& call, const Context& context) {
  if (!context.translator.names.declares_function(call.name) &&
      find_builtin(call.name) == nullptr) {
    refuse_unknown_function(call.name, context);
  }
}

std::vector<const Term*> match_arguments(std::span<const Term> arguments, Span owner,
                                         const std::vector<std::string_view>& names) {
  std::vector<const Term*> matched(names.size());
  std::size_t unnamed = 0;
  for (const Term& argument : arguments) {
    const Span label = argument.label;
    const auto named = std::find(names.begin(), names.end(), label);
    const auto index = label.empty() ? unnamed++ : static_cast<std::size_t>(named - names.begin());
    if (index >= names.size()) {
      if (label.empty() || names.empty()) {
        refuse(argument.span, "'{}' takes {} argument{}, but has {}", owner, names.size(),
               names.size() == 1 ? "" : "s", arguments.size());
      }
      refuse(label, "'{}' takes no '{}'; it takes {}", owner, label, list_choices(names));
    }
    if (matched[index] != nullptr) {
      refuse(label.empty() ? argument.span : label, "'{}' is given '{}' twice", owner,
             names[index]);
    }
    matched[index] = &argument;
  }
  return matched;
}

std::vector<const Term*> require_arguments(const Term& call,
                                           const std::vector<std::string_view>& names) {
  std::vector<const Term*> matched = match_arguments(call.operands, call.name, names);
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (matched[k] == nullptr)
      refuse(call.span, "'{}' lacks its argument '{}'", call.name, names[k]);
  }
  return matched;
}

}  // namespace saltus::language
