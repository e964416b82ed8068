#include <saltus/frontend/language/syntax/walk.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>
#include <utility>

namespace saltus::language {
namespace {

bool is_table(const syntax::Definition& definition) {
  return definition.value.kind == Term::Kind::call && definition.value.name == "table" &&
         definition.target.operands.empty();
}

/// Calls `visit(kind, target, definition, mode)` for each value that the declaration itself names.
template <class Visit>
void for_each_value(const syntax::Declaration& declaration, const Visit& visit) {
  const auto each = [&](Symbol::Kind kind, const std::vector<syntax::Definition>& definitions) {
    for (const syntax::Definition& definition : definitions) {
      if (kind == Symbol::Kind::let && is_table(definition)) continue;
      visit(kind, definition.target, &definition.value, nullptr);
    }
  };
  if (const auto* params = std::get_if<syntax::Params>(&declaration.form)) {
    each(Symbol::Kind::param, params->definitions);
  } else if (const auto* states = std::get_if<syntax::States>(&declaration.form)) {
    each(Symbol::Kind::state, states->definitions);
  } else if (const auto* lets = std::get_if<syntax::Lets>(&declaration.form)) {
    each(Symbol::Kind::let, lets->values);
  } else if (const auto* facility = std::get_if<syntax::Facility>(&declaration.form)) {
    visit(declaration.keyword == "store" ? Symbol::Kind::store : Symbol::Kind::resource,
          facility->target, &facility->target, nullptr);
  } else if (const auto* mode = std::get_if<syntax::Mode>(&declaration.form)) {
    visit(Symbol::Kind::mode, mode->target, nullptr, mode);
  } else if (const auto* body = std::get_if<syntax::Body>(&declaration.form)) {
    visit(Symbol::Kind::body, body->target, &body->target, nullptr);
  }
}

template <class Map>
std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

}  // namespace

void Names::declare_all(const syntax::Declarations& declarations) {
  for (const syntax::Declaration& declaration : declarations) {
    units_.push_back({&declaration});
    syntax::walk(declaration, {.declaration = [&](const syntax::Declaration& inner) {
                   note(inner, units_.size() - 1);
                 }});
  }
  for (Unit& unit : units_) write_out(unit);
  for (const Unit& unit : units_)
    in_order_.insert(in_order_.end(), unit.elements.begin(), unit.elements.end());

  std::unordered_set<const Term*> wrong;  // Other copies would only repeat the error.
  for (Element* element : in_order_) {
    if (wrong.contains(element->definition)) {
      if (element->progress != Element::Progress::done)
        element->progress = Element::Progress::failed;
    } else if (!translator_.diagnostics.attempt([&] { value_of(*element); })) {
      wrong.insert(element->definition);
    }
  }
  check_functions();
}

void Names::note(const syntax::Declaration& declaration, std::size_t unit) {
  for_each_value(declaration, [&](Symbol::Kind kind, const syntax::Reference& target,
                                  const Term* /*definition*/, const syntax::Mode* mode) {
    Symbol& symbol =
        symbols_.try_emplace(target.name, Symbol{kind, target.name, target.operands.size(), mode})
            .first->second;
    symbol.units.push_back(unit);
    units_[unit].symbols.push_back(&symbol);
  });
  if (const auto* lets = std::get_if<syntax::Lets>(&declaration.form)) {
    for (const syntax::Function& function : lets->functions)
      note_function({function.name, function.parameters, &function.body});
    for (const syntax::Definition& value : lets->values) {
      if (is_table(value))
        note_function({.name = value.target.name, .body = &value.value, .is_table = true});
    }
  } else if (const auto* mode = std::get_if<syntax::Mode>(&declaration.form)) {
    if (mode->arms.empty())
      translator_.diagnostics.add({mode->target.span, "a mode needs at least one arm"});
    std::unordered_set<Span> arms;
    for (const syntax::Arm& arm : mode->arms) {
      arms_.try_emplace(arm.name, mode->target.name);
      const auto [first, is_new] = arms.insert(arm.name);
      if (!is_new)
        translator_.diagnostics.attempt(
            [&, earlier = *first] { refuse_clash(earlier, arm.name, arm.name); });
    }
  } else if (const auto* event = std::get_if<syntax::Event>(&declaration.form);
             event != nullptr && !event->label.empty()) {
    add_label(event->label);
  } else if (const auto* reaction = std::get_if<syntax::Reaction>(&declaration.form);
             reaction != nullptr && !reaction->label.empty()) {
    add_label(reaction->label);
  }
}

void Names::add_label(Span name) {
  labels_.insert(name);
  translator_.model.label(name);
}

void Names::note_function(const Function& function) {
  const Span name = function.name;
  const auto [first, is_new] = functions_.try_emplace(name, function);
  if (!is_new)
    translator_.diagnostics.attempt(
        [&, earlier = first->first] { refuse_clash(earlier, name, name); });
}

void Names::write_out(Unit& unit) {
  if (std::exchange(unit.is_started, true) || unit.symbols.empty()) return;
  const int interrupted = std::exchange(top_depth_, -1);
  if (!declare({unit.declaration, 1}, {}, unit)) {
    for (Symbol* symbol : unit.symbols) symbol->is_incomplete = true;
  }
  top_depth_ = interrupted;
}

bool Names::declare(std::span<const syntax::Declaration> declarations, const Place& place,
                    Unit& unit) {
  Diagnostics& diagnostics = translator_.diagnostics;
  bool whole = true;
  for (const syntax::Declaration& declaration : declarations) {
    for_each_value(declaration, [&](Symbol::Kind kind, const syntax::Reference& target,
                                    const Term* definition, const syntax::Mode* mode) {
      whole &= diagnostics.attempt([&] {
        add({.span = target.span, .definition = definition, .mode = mode, .place = place}, kind,
            target, unit);
      });
    });
  }
  // Loops come second, since their ranges may read the above.
  for (const syntax::Declaration& declaration : declarations) {
    if (const auto* mode = std::get_if<syntax::Mode>(&declaration.form)) {
      for (const syntax::Arm& arm : mode->arms) whole &= declare(arm.body, place, unit);
    } else if (const auto* repeat = std::get_if<syntax::Repeat>(&declaration.form)) {
      bool copied = false;
      diagnostics.attempt([&] {
        copied = for_each_copy(repeat->range, place, translator_, true, [&](const Place& copy) {
          return declare(repeat->body, copy, unit);
        });
      });
      if (copied) counted_.insert(repeat);
      whole &= copied;
    }
  }
  return whole;
}

void Names::add(Element element, Symbol::Kind kind, const syntax::Reference& target, Unit& unit) {
  Symbol& symbol = symbols_.at(target.name);
  if (symbol.kind != kind || symbol.rank != target.operands.size())
    refuse_clash(symbol.name, target.span, symbol.name);
  element.symbol = &symbol;
  element.index = constant_index(target, {translator_, element.place, "an index"});
  Element*& slot = symbol.by_index[element.index];
  if (slot != nullptr) refuse_clash(slot->span, target.span, slot->name());
  slot = &elements_.emplace_back(std::move(element));
  symbol.elements.push_back(slot);
  unit.elements.push_back(slot);
}

void Names::refuse_clash(Span one, Span other, std::string_view name) const {
  if (one.data() == other.data()) {
    refuse(one, "each round of the loop declares '{}' again; index it by the loop's variable",
           name);
  }
  if (other.data() < one.data()) std::swap(one, other);
  refuse(other, "'{}' is declared already, on line {}", name, translator_.source->locate(one).line);
}

void Names::check_functions() {
  for (auto& entry : functions_) {
    Function& function = entry.second;
    translator_.diagnostics.attempt([&] {
      if (function.is_table) return static_cast<void>(table(function));
      Place place;
      for (const Span parameter : function.parameters) place = place.with(parameter, {});
      check_names(*function.body, {translator_, place, "a 'let'"});
    });
  }
}

Symbol* Names::find(Span name) {
  const auto found = symbols_.find(name);
  if (found == symbols_.end()) return nullptr;
  for (const std::size_t unit : std::exchange(found->second.units, {})) write_out(units_[unit]);
  return &found->second;
}

Function* Names::find_function(Span name) {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : &found->second;
}

Label Names::label(Span name) {
  if (!declares_label(name)) {
    refuse(name, "no event has the label '{}'{}", name,
           did_you_mean(name, {labels_.begin(), labels_.end()}));
  }
  return translator_.model.label(name);
}

Span Names::mode_with_arm(Span arm) const {
  const auto found = arms_.find(arm);
  return found == arms_.end() ? Span{} : found->second;
}

std::vector<std::string_view> Names::value_names() const { return keys_of(symbols_); }
std::vector<std::string_view> Names::function_names() const { return keys_of(functions_); }

}  // namespace saltus::language
