#include <saltus/frontend/language/declarations/translate.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>

namespace saltus::language {
namespace {

template <class... Forms, class Node>
bool is_one_of(const Node& node) {
  return (std::holds_alternative<Forms>(node.form) || ...);
}

}  // namespace

void refuse_unsupported(const syntax::Declarations& declarations, Diagnostics& diagnostics) {
  using namespace syntax;
  const auto lacks = [&](Span word, std::string_view feature) {
    diagnostics.add({word, fmt::format("this version of Saltus has no {}", feature)});
  };
  const auto at_declaration = [&](const Declaration& node) {
    if (is_one_of<Process>(node)) lacks(node.keyword, "processes");
    if (is_one_of<Facility>(node)) lacks(node.keyword, "resources or stores");

    if (is_one_of<Reaction>(node)) lacks(node.keyword, "reactions");

    if (is_one_of<Body>(node)) lacks(node.keyword, "bodies");
  };
  const auto at_statement = [&](const Statement& node) {
    if (is_one_of<Start, Wait, Derivative>(node)) lacks(node.keyword, "processes");
    if (is_one_of<Seize, Release, Put, Take>(node)) lacks(node.keyword, "resources or stores");
    if (is_one_of<syntax::Tally, Note>(node)) lacks(node.keyword, "tallies or notes");
  };
  const auto at_term = [&](const Term& term) {
    if (term.kind == Term::Kind::call && term.name == "quantile") lacks(term.name, "quantiles");
  };
  syntax::walk(declarations, {at_declaration, at_statement, at_term});
  diagnostics.throw_if_any();
}

}  // namespace saltus::language
