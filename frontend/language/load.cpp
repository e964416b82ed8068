#include <saltus/discrete/reactions/reactions.hpp>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <saltus/frontend/language/declarations/translate.hpp>
#include <saltus/frontend/language/load.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/syntax/parse.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>
#include <saltus/frontend/sbml/load.hpp>

namespace saltus {
namespace {

bool is_integrated(const language::syntax::Declaration& node, Treatment treatment) {
  const auto* reaction = std::get_if<language::syntax::Reaction>(&node.form);
  if (reaction == nullptr) return std::holds_alternative<language::syntax::Derivative>(node.form);
  if (treatment == Treatment::as_declared) return node.keyword == "flow";
  return treatment == Treatment::ode && !reaction->body;
}

/// Notes whether only `until` can end a run.
void find_need_for_until(const language::syntax::Declarations& declarations,
                         const language::Source& source, Treatment treatment, LoadedModel& loaded) {
  using namespace language::syntax;
  language::Span first_derivative;
  bool stops = false;
  const auto at_declaration = [&](const Declaration& node) {
    if (first_derivative.empty() && is_integrated(node, treatment)) first_derivative = node.keyword;
  };
  const auto at_statement = [&](const Statement& node) {
    stops |= std::holds_alternative<Stop>(node.form);
  };
  walk(declarations, {at_declaration, at_statement});
  loaded.needs_until = !first_derivative.empty() && !stops;
  if (!loaded.needs_until) return;
  loaded.until_error = render_error(source, {first_derivative,
                                             "a model with derivatives and no 'stop' needs 'until' "
                                             "to end; write: run until = ..., or give --until"});
}

}  // namespace

LoadedModel load_model_text(std::string_view text, const Overrides& overrides,
                            const std::filesystem::path& path) {
  if (sbml::is_sbml(text, path)) return sbml::load(text, overrides, path);
  using namespace language;
  const auto source = std::make_shared<const Source>(path.string(), text);
  Diagnostics diagnostics(*source);
  const syntax::Declarations declarations = parse_file(diagnostics);

  LoadedModel loaded{.name = source->name(), .text = std::string(source->text())};
  Translator translator(source, diagnostics, loaded);
  for (const std::string& setting : overrides.set) translator.parameters.add_override(setting);
  treat_reactions(loaded.model, {overrides.reactions});
  name_streams(declarations, translator);
  find_processes(declarations, translator);
  find_facilities(declarations, translator);
  find_tallies(declarations, translator);
  note_bodies(declarations, translator);
  translator.names.declare_all(declarations);
  set_initial_values(translator);
  translate_all(declarations, {translator, {}, loaded.model});
  diagnostics.throw_if_any();

  finish_columns(overrides.record, translator);
  translator.parameters.finish();
  diagnostics.throw_if_any();
  try_out_bodies(translator);
  find_need_for_until(declarations, *source, overrides.reactions, loaded);
  return loaded;
}

LoadedModel load_model(const std::filesystem::path& path, const Overrides& overrides) {
  const std::string text = language::read_model_file(path);
  if (text.empty()) throw ModelError(path.string() + ": the file is empty");
  return load_model_text(text, overrides, path);
}

}  // namespace saltus
