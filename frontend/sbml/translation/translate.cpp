#include <mutex>
#include <saltus/continuous/guards/check.hpp>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/continuous/triggers/trigger.hpp>
#include <saltus/frontend/sbml/translation/composition.hpp>
#include <saltus/frontend/sbml/translation/document.hpp>
#include <saltus/frontend/sbml/translation/overrides.hpp>
#include <saltus/frontend/sbml/translation/reactions.hpp>
#include <saltus/frontend/sbml/translation/translate.hpp>
#include <set>

namespace saltus::sbml {
namespace {

Trigger trigger_of(const ::Event& event, const SymbolTable& symbols, Values& values) {
  const ::Trigger& given = *event.getTrigger();
  Trigger trigger{.name = event.getId(),
                  .condition = values.math(given),
                  .values = event.getUseValuesFromTriggerTime() ? Trigger::Values::at_trigger
                                                                : Trigger::Values::at_execution,
                  .persistent = given.getPersistent(),
                  .initially_true = given.getInitialValue()};
  if (has_math(event.getDelay())) trigger.delay = values.math(*event.getDelay());
  if (has_math(event.getPriority())) trigger.priority = values.math(*event.getPriority());
  std::set<const Symbol*> assigned;
  for (const ::EventAssignment* assignment : items(event.getListOfEventAssignments())) {
    if (!has_math(assignment)) continue;
    const Symbol& symbol = symbols.at(assignment->getVariable(), assignment);
    if (!assigned.insert(&symbol).second) {
      refuse(assignment, "this event assigns '{}' twice", symbol.name);
    }
    trigger.assignments.push_back(
        {values.state(symbol), values.math(*assignment), values.scale(symbol)});
  }
  return trigger;
}

void translate_events(const SymbolTable& symbols, Values& values, Model& model) {
  int count = 0;
  for (const ::Event* event : items(symbols.model().getListOfEvents())) {
    ++count;
    if (!has_math(event->getTrigger())) continue;
    Trigger trigger = trigger_of(*event, symbols, values);
    if (trigger.name.empty()) trigger.name = fmt::format("event {}", count);
    add_trigger(model, std::move(trigger));
  }
}

void translate_model(const ::Model& given, const Overrides& overrides, LoadedModel& loaded) {
  SymbolTable symbols(given);
  for (const std::string& setting : overrides.set) apply_setting(setting, symbols);
  Values values(symbols, loaded);
  values.declare_initial_values();
  for (const Symbol& symbol : symbols.all()) {
    if (symbol.rate_rule == nullptr) continue;
    derivative(loaded.model, values.state(symbol), values.rate(symbol));
  }
  translate_reactions(symbols, values, overrides.reactions, loaded.model);
  translate_events(symbols, values, loaded.model);
  for (const ::Constraint* constraint : items(given.getListOfConstraints())) {
    if (has_math(constraint)) check(loaded.model, values.math(*constraint));
  }
  choose_columns(overrides.record, symbols, values, loaded);
}

}  // namespace

LoadedModel translate(const language::Source& source, const Overrides& overrides) {
  // libSBML keeps its formula parser and its converters' callbacks in globals.
  static std::mutex libsbml;
  const std::lock_guard lock(libsbml);

  LoadedModel loaded{.name = source.name(), .text = std::string(source.text())};
  loaded.needs_until = true;
  loaded.until_error = source.name() + ": SBML does not say when a run ends; give --until";
  try {
    const std::unique_ptr<::SBMLDocument> document = read_document(source);
    loaded.data_files = check_imports(*document, source.name());
    flatten(*document, source.name());
    translate_model(*document->getModel(), overrides, loaded);
  } catch (Refusal& refusal) {
    // An element that came from another file does not say which.
    if (!loaded.data_files.empty()) refusal.line = 0;
    report(source, refusal);
  }
  return loaded;
}

}  // namespace saltus::sbml
