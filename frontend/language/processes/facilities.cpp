#include <saltus/frontend/language/processes/facilities.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>

namespace saltus::language {
namespace {

using Kind = Symbol::Kind;

Order order_of(const Term* term) {
  if (term == nullptr) return Order::fifo;
  const std::vector<std::string_view> names{"fifo", "lifo", "lowest", "highest"};
  const auto found = std::find(names.begin(), names.end(), term->span);
  if (found == names.end()) {
    refuse(term->span, "'order' is '{}'; it can be {}", term->span, list_choices(names));
  }
  return static_cast<Order>(found - names.begin());
}

/// The symbol of the facility whose member the term is, or null.
Symbol* owner_of(const Term& member, const Context& context) {
  if (member.kind != Term::Kind::member) return nullptr;
  const Term& owner = member.operands[0];
  if (owner.kind != Term::Kind::name || context.place.find(owner.name) != nullptr) return nullptr;
  Symbol* symbol = context.translator.names.find(owner.name);
  return symbol != nullptr && symbol->is_facility() ? symbol : nullptr;
}

std::size_t number_of(Element& element, Translator& translator) {
  return static_cast<std::size_t>(translator.names.value_of(element).number.value());
}

Variable member_of(Element& element, Span name, Translator& translator) {
  const std::size_t number = number_of(element, translator);
  const Facilities& facilities = translator.part<Facilities>();
  if (element.symbol->kind == Kind::store) {
    const Store<Item>& store = (*facilities.stores)[number];
    return name == "size" ? store.size : store.capacity;
  }
  const Resource& resource = (*facilities.resources)[number];
  if (name == "busy" || name == "queue") return name == "busy" ? resource.busy : resource.queue;
  return name == "down" ? resource.down : resource.capacity;
}

Value utilization(const Term& member, const Context& context) {
  const auto read = [resources = context.translator.part<Facilities>().resources](const Run& run,
                                                                                  double number) {
    return run[(*resources)[static_cast<std::size_t>(number)]].report().utilization;
  };
  const Expr number = facility_number(member.operands[0], Kind::resource, context);
  if (context.in_block) {
    const auto operation = [read](Run& run, Frame& /*frame*/, double* values) {
      values[0] = read(run, values[0]);
      return Flow::go_on;
    };
    return {context.coder->call(operation, {&number, 1}, context.reached())};
  }
  if (context.readings == nullptr || !number.is_constant()) {
    refuse(member.span,
           "'utilization' covers the whole run, so it stands only in a block, or in a report with "
           "fixed indices; the curve is '{}.busy'",
           member.operands[0].span);
  }
  context.readings->emplace_back([=](const Run& run) { return read(run, number.value()); });
  return {placeholder(context.readings->size() - 1)};
}

}  // namespace

void find_facilities(const syntax::Declarations& declarations, Translator& translator) {
  auto& facilities = translator.part<Facilities>();
  const auto at_declaration = [&](const syntax::Declaration& declaration) {
    const auto* facility = std::get_if<syntax::Facility>(&declaration.form);
    if (facility != nullptr) facilities.by_target[&facility->target] = facility;
  };
  const auto at_statement = [&](const syntax::Statement& statement) {
    const auto* put = std::get_if<syntax::Put>(&statement.form);
    if (put != nullptr) facilities.first_put.try_emplace(put->store.name, put);
  };
  syntax::walk(declarations, {at_declaration, at_statement});
}

Value define_facility(const Element& element, Translator& translator) {
  auto& facilities = translator.part<Facilities>();
  const bool is_store = element.symbol->kind == Kind::store;
  std::vector<std::string_view> names{"capacity"};
  if (!is_store) names.emplace_back("order");
  const std::vector<const Term*> given = match_arguments(
      facilities.by_target.at(element.definition)->arguments, element.symbol->name, names);
  const Variable capacity =
      is_store ? facilities.stores->emplace_back(translator.model, element.name()).capacity
               : facilities.resources
                     ->emplace_back(translator.model, element.name(), 1.0, order_of(given[1]))
                     .capacity;
  if (given[0] != nullptr) {
    Element& setting = facilities.member_elements.emplace_back(element);
    setting.definition = given[0];
    setting.value = {capacity};
    facilities.capacities.push_back(&setting);
  }
  const std::size_t count = is_store ? facilities.stores->size() : facilities.resources->size();
  return {static_cast<double>(count - 1)};
}

std::vector<const Element*> facility_capacities(Translator& translator) {
  return translator.part<Facilities>().capacities;
}

Symbol* facility_member(const Term& member, const Context& context) {
  Symbol* owner = owner_of(member, context);
  if (owner == nullptr) return nullptr;
  auto& facilities = context.translator.part<Facilities>();
  const Span name = member.name;
  if (const auto known = facilities.members.find({owner, name});
      known != facilities.members.end()) {
    return &known->second;
  }
  const bool is_store = owner->kind == Kind::store;
  std::vector<std::string_view> names{"busy", "queue", "capacity", "down", "utilization"};
  if (is_store) names = {"size", "capacity"};
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    refuse(name, "'{}' has no member '{}'; it has {}", owner->name, name, list_choices(names));
  }
  std::vector<Variable> variables;
  variables.reserve(owner->elements.size());
  for (Element* element : owner->elements) {
    variables.push_back(member_of(*element, name, context.translator));
  }
  const bool is_setting = !is_store && (name == "capacity" || name == "down");
  Symbol& symbol = facilities.members[{owner, name}] =
      Symbol{.kind = is_setting ? Kind::state : Kind::let,
             .name = owner->name,
             .rank = owner->rank,
             .is_incomplete = owner->is_incomplete};
  for (std::size_t k = 0; k < variables.size(); ++k) {
    Element& element = facilities.member_elements.emplace_back(*owner->elements[k]);
    element.symbol = &symbol;
    element.value = {variables[k]};
    symbol.elements.push_back(symbol.by_index[element.index] = &element);
  }
  return &symbol;
}

std::optional<Value> evaluate_facility_member(const Term& member, const Context& context) {
  Symbol* symbol = facility_member(member, context);
  if (symbol == nullptr) return std::nullopt;
  if (member.name == "utilization") return utilization(member, context);
  const Term& owner = member.operands[0];
  return pick_from_symbol(*symbol, evaluate_indices(owner.operands, context), owner, context);
}

Expr facility_number(const syntax::Reference& reference, Kind kind, const Context& context) {
  Symbol* symbol = context.translator.names.find(reference.name);
  if (symbol == nullptr) refuse_unknown_name(reference, context);
  if (symbol->kind != kind) {
    refuse(reference.span, "'{}' is {}, not {}", reference.name, symbol->description(),
           kind == Kind::store ? "a store" : "a resource");
  }
  return pick_from_symbol(*symbol, evaluate_indices(reference.operands, context), reference,
                          context)
      .number;
}

}  // namespace saltus::language
