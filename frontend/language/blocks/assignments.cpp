#include <algorithm>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <saltus/frontend/language/processes/processes.hpp>

namespace saltus::language {
namespace {

/// What an assignment changes: a state or local that is known now, or an element found at run time.
struct Target {
  Value known;
  Symbol* symbol = nullptr;
  std::vector<Expr> indices;
  std::function<void(const Expr&)> write;  ///< Set for a member that is assigned by a call.
};

/// `term` is the name, with its indices.
Target find_element(Symbol& symbol, const Term& term, const Context& context) {
  std::vector<Expr> indices = evaluate_indices(term.operands, context);
  if (indices.size() != symbol.rank ||
      std::all_of(indices.begin(), indices.end(),
                  [](const Expr& index) { return index.is_constant(); })) {
    return {pick_from_symbol(symbol, indices, term, context)};
  }
  for (Expr& index : indices) index = context.coder->snapshot(index);
  return {{.mode = symbol.mode}, &symbol, std::move(indices)};
}

Target find_target(const Term& term, const Context& context) {
  if (Symbol* member = facility_member(term, context)) {
    if (member->kind != Symbol::Kind::state) {
      refuse(term.span, "'{}' cannot be assigned; only a resource's 'capacity' and 'down' can",
             term.span);
    }
    return find_element(*member, term.operands[0], context);
  }
  if (term.kind == Term::Kind::member) {
    return {.known = evaluate(term, context), .write = body_writer(term, context)};
  }
  if (term.kind != Term::Kind::name)
    refuse(term.span, "'{}' cannot be assigned; only a state can", term.span);
  if (const Local* local = context.place.find(term.name)) {
    if (!local->is_state)
      refuse(term.span, "'{}' cannot be assigned; copy it into a state first", term.name);
    return {evaluate(term, context)};
  }
  Symbol* symbol = context.translator.names.find(term.name);
  if (symbol == nullptr) {
    if (term.name == "pi") refuse(term.span, "'pi' cannot be assigned; only a state can");
    refuse_unknown_name(term, context);
  }
  if (symbol->kind != Symbol::Kind::state && symbol->kind != Symbol::Kind::mode) {
    refuse(term.span,
           "'{}' is {}, and cannot be assigned; to change it during a run, declare it with 'state'",
           term.name, symbol->description());
  }
  return find_element(*symbol, term, context);
}

bool have_same_arms(const syntax::Mode& a, const syntax::Mode& b) {
  return &a == &b || std::equal(a.arms.begin(), a.arms.end(), b.arms.begin(), b.arms.end(),
                                [](const syntax::Arm& one, const syntax::Arm& other) {
                                  return one.name == other.name;
                                });
}

Expr new_value(const syntax::Assignment& assignment, std::size_t k, const Target& target,
               const Context& context) {
  const Term& term = assignment.values[k];
  const syntax::Mode* mode = target.known.mode;
  const Value value = evaluate_for_mode(term, context, mode);
  if (mode != nullptr &&
      (assignment.change || value.mode == nullptr || !have_same_arms(*mode, *value.mode))) {
    refuse(term.span, "'{}' is a mode; it can only be set, with ':=', to one of its arms",
           assignment.targets[k].span);
  }
  const Expr& number = as_number(value, term.span);
  if (!assignment.change) return number;
  const Expr old =
      target.symbol == nullptr
          ? target.known.number
          : pick_from_symbol(*target.symbol, target.indices, assignment.targets[k], context).number;
  return assignment.change == syntax::Operator::add ? old + number : old - number;
}

}  // namespace

void compile(const syntax::Assignment& assignment, Context& context) {
  Coder& coder = *context.coder;
  const Coder::Temporaries temporaries(coder);
  std::vector<std::pair<Target, Expr>> changes;
  for (std::size_t k = 0; k < assignment.targets.size(); ++k) {
    Target target = find_target(assignment.targets[k], context);
    const Expr value = new_value(assignment, k, target, context);
    changes.emplace_back(std::move(target),
                         assignment.targets.size() > 1 ? coder.snapshot(value) : value);
  }
  for (auto& [target, value] : changes) {
    if (target.write) {
      target.write(value);
    } else if (target.symbol != nullptr) {
      assign_by_index(*target.symbol, std::move(target.indices), value, context);
    } else if (target.known.number.is_variable()) {  // Else parameters rule out this branch.
      coder.assign(target.known.number.variable(), value);
    }
  }
}

void compile(const syntax::States& states, Context& context) {
  Coder& coder = *context.coder;
  for (const auto& definition : states.definitions) {
    const syntax::Reference& target = definition.target;
    const Variable local = coder.new_local();
    const syntax::Mode* mode = nullptr;
    // The name is declared even after an error, or each use of it would be another.
    context.translator.diagnostics.attempt([&] {
      if (!target.operands.empty()) refuse(target.span, "a block's own state cannot have an index");
      const Coder::Temporaries temporaries(coder);
      const Value value = evaluate(definition.value, context);
      coder.assign(local, as_number(value, definition.value.span));
      mode = value.mode;
    });
    context.place = context.place.with(target.name, {local, {}, mode}, true);
  }
}

}  // namespace saltus::language
