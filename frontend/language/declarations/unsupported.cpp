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

    if (is_one_of<Body>(node)) lacks(node.keyword, "bodies");
  };
  syntax::walk(declarations, {at_declaration});
  diagnostics.throw_if_any();
}

}  // namespace saltus::language
