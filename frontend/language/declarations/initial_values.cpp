#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <saltus/frontend/language/declarations/translate.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <unordered_set>

namespace saltus::language {
namespace {

struct Pending {
  const Element* element;
  Quantity quantity;
  bool is_under_way = false;
};

Quantity initial_value(const Element& element, Translator& translator) {
  const Term& term = *element.definition;
  Quantity quantity = compile_quantity(term, element.place, translator, "an initial value");
  if (const Expr* expr = quantity.amount.expr(); expr != nullptr) {
    if (std::isnan(translator.parameters.value_of(*expr).value_or(0))) {
      refuse(term.span, "the initial value of '{}' is not a number", element.name());
    }
  }
  read_through_bodies(quantity.reads, translator);
  for (const Variable variable : quantity.reads) {
    const VariableInfo& info = translator.model.info(variable);
    if (variable.id != clock_time.id && info.kind == VariableInfo::Kind::derived && info.moves) {
      refuse(term.span,
             "an initial value cannot read '{}', which exists only once the run has begun",
             info.name);
    }
  }
  return quantity;
}

/// Sets `first`, after all that it waits for. Chains may be long, so there is no recursion.
void set_in_order(std::uint32_t first, std::unordered_map<std::uint32_t, Pending>& pending,
                  Model& model) {
  for (std::vector<std::uint32_t> path{first}; !path.empty();) {
    Pending& state = pending.at(path.back());
    state.is_under_way = true;
    std::vector<Variable>& reads = state.quantity.reads;
    if (reads.empty()) {
      model.set_initial({path.back()}, std::move(state.quantity.amount));
      pending.erase(path.back());
      path.pop_back();
      continue;
    }
    const auto needed = pending.find(reads.back().id);
    reads.pop_back();
    if (needed == pending.end()) continue;
    if (needed->second.is_under_way) {
      refuse(state.element->definition->span, "the initial value of '{}' depends on itself",
             state.element->name());
    }
    path.push_back(needed->first);
  }
}

}  // namespace

void set_initial_values(Translator& translator) {
  std::unordered_map<std::uint32_t, Pending> pending;
  std::vector<std::uint32_t> order;
  std::unordered_set<const Term*> wrong;  // Other copies would only repeat the error.
  std::vector<const Element*> states = facility_capacities(translator);
  for (const Element* element : translator.names.elements()) {
    if (element->symbol->kind == Symbol::Kind::state) states.push_back(element);
  }
  for (const Element* element : states) {
    if (wrong.contains(element->definition)) continue;
    const Variable state = element->value.number.variable();
    const bool is_right = translator.diagnostics.attempt([&] {
      Quantity quantity = initial_value(*element, translator);
      if (quantity.reads.empty())
        return translator.model.set_initial(state, std::move(quantity.amount));
      pending.emplace(state.id, Pending{element, std::move(quantity)});
      order.push_back(state.id);
    });
    if (!is_right) wrong.insert(element->definition);
  }
  translator.diagnostics.attempt([&] {
    for (const std::uint32_t state : order) {
      if (pending.contains(state)) set_in_order(state, pending, translator.model);
    }
  });
}

}  // namespace saltus::language
