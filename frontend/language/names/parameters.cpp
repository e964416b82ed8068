#include <saltus/core/expression/operations.hpp>
#include <saltus/frontend/language/syntax/parse.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {

void Parameters::add_override(std::string_view setting) {
  const std::size_t sign = setting.find('=');
  if (sign == std::string_view::npos) {
    throw ModelFileError(fmt::format("cannot set '{}': write it as name=value", setting));
  }
  std::string name(setting.substr(0, sign));
  std::erase(name, ' ');
  auto source = std::make_unique<Source>("--set " + name, setting.substr(sign + 1));
  Diagnostics diagnostics(*source);
  overrides_[name] = {.source = std::move(source), .value = parse_lone_term(diagnostics)};
}

Value Parameters::evaluate_definition(const Element& element, const std::string& name) {
  const auto checked = [&](const Term& term, const Place& place) {
    Value value = evaluate(term, {translator_, place, "a parameter"});
    for (const Expr& entry : entries_of(value)) {
      translator_.budget.spend(1, term.span);
      const std::optional<double> number = value_of(entry);
      if (!number) refuse_varying(entry, term.span, fmt::format("the parameter '{}'", name));
      if (std::isnan(*number)) refuse(term.span, "the parameter '{}' is not a number", name);
    }
    return value;
  };
  const auto found = overrides_.find(name);
  if (found == overrides_.end()) return checked(*element.definition, element.place);
  Override& given = found->second;
  given.is_used = true;
  check_names(*element.definition, {translator_, element.place, "a parameter"});
  try {
    return checked(given.value, {});
  } catch (const Refusal& refusal) {
    if (!given.source->holds(refusal.span)) throw;
    refuse(Span{}, "cannot set '{}' to '{}': {}", name, given.source->text(), refusal.message);
  }
}

Value Parameters::define(const Element& element) {
  std::string name = element.name();
  Value value = evaluate_definition(element, name);
  if (value.vector) return value;
  const Variable variable = translator_.model.parameter(std::move(name), value.number);
  by_variable_.emplace(variable.id, Parameter{value.number, value_of(value.number).value_or(0)});
  return {variable};
}

Expr Parameters::current(const Expr& parameter) const {
  const Parameter& known = by_variable_.at(parameter.variable().id);
  return known.is_fixed ? known.value : parameter;
}

std::optional<double> Parameters::value_of(const Expr& expr) {
  if (expr.is_constant()) return expr.value();
  const auto work_out = [&](const Expr& node) -> std::optional<double> {
    if (node.is_constant()) return node.value();
    if (node.is_variable()) {
      const auto found = by_variable_.find(node.variable().id);
      return found == by_variable_.end() ? std::nullopt : std::optional(found->second.value);
    }
    std::array<double, 3> operands{};
    for (std::size_t k = 0; k < node.operands().size(); ++k) {
      const std::optional<double> operand = values_.at(node.operand(k).fingerprint());
      if (!operand) return std::nullopt;
      operands[k] = *operand;
    }
    return apply(node.op(), operands[0], operands[1], operands[2], node.column().get());
  };
  walk(
      expr, [&](const Expr& node) { return values_.contains(node.fingerprint()); },
      [&](const Expr& node) { values_.emplace(node.fingerprint(), work_out(node)); });
  return values_.at(expr.fingerprint());
}

Expr Parameters::fix_if_constant(const Expr& expr) {
  if (expr.is_constant()) return expr;
  const std::optional<double> value = value_of(expr);
  if (!value) return expr;
  for (std::vector<Expr> pending{expr}; !pending.empty();) {
    const Expr root = std::move(pending.back());
    pending.pop_back();
    walk(
        root, [&](const Expr& node) { return !fixed_.emplace(node.fingerprint(), true).second; },
        [&](const Expr& node) {
          if (!node.is_variable()) return;
          Parameter& parameter = by_variable_.at(node.variable().id);
          parameter.is_fixed = true;
          pending.push_back(parameter.definition);
        });
  }
  return *value;
}

double Parameters::fix(const Expr& expr, Span span, std::string_view what) {
  const Expr number = fix_if_constant(expr);
  if (!number.is_constant()) refuse_varying(expr, span, what);
  if (std::isnan(number.value())) refuse(span, "{} is not a number", what);
  return number.value();
}

void Parameters::refuse_varying(const Expr& expr, Span span, std::string_view what) const {
  for (const Expr& leaf : leaves_of({&expr, 1})) {
    const Variable variable = leaf.variable();
    if (is_placeholder(variable) || by_variable_.contains(variable.id)) continue;
    refuse(span, "{} must be constant, but it depends on '{}'", what,
           translator_.model.name(variable));
  }
  refuse(span, "{} must be constant, but it is known only during the run", what);
}

void Parameters::finish() {
  std::vector<LoadedModel::Parameter>& listed = translator_.loaded.parameters;
  for (const Element* element : translator_.names.elements()) {
    if (element->symbol->kind != Symbol::Kind::param ||
        element->progress != Element::Progress::done)
      continue;
    const Value& value = element->value;
    LoadedModel::Parameter parameter{.name = element->name(), .is_vector = value.vector != nullptr};
    for (const Expr& entry : entries_of(value))
      parameter.values.push_back(value_of(entry).value_or(0));
    if (!value.vector && !current(value.number).is_constant())
      parameter.variable = value.number.variable();
    listed.push_back(std::move(parameter));
  }
  for (const auto& [name, given] : overrides_) {
    if (given.is_used) continue;
    std::vector<std::string_view> known;
    known.reserve(listed.size());
    for (const LoadedModel::Parameter& parameter : listed) known.push_back(parameter.name);
    const Symbol* symbol = translator_.names.find(Span(name).substr(0, name.find('[')));
    std::string cause = fmt::format("the model has no such parameter{}", did_you_mean(name, known));
    if (symbol != nullptr && symbol->kind != Symbol::Kind::param) {
      cause = fmt::format("it is {}, not a parameter", symbol->description());
    } else if (symbol != nullptr && symbol->rank == 0) {
      cause = fmt::format("set the whole of '{}'", symbol->name);
    }
    translator_.diagnostics.add({{}, fmt::format("cannot set '{}': {}", name, cause)});
  }
}

}  // namespace saltus::language
