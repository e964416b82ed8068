#pragma once

#include <saltus/frontend/language/syntax/cursor.hpp>
#include <saltus/frontend/language/syntax/tree.hpp>
#include <vector>

/// The rules of the grammar that expressions, statements and declarations share.
namespace saltus::language::syntax {

Term parse_term(Cursor& cursor);
/// A term with no operator outside its brackets.
Term parse_operand(Cursor& cursor);
bool starts_term(const Token& token);

Reference parse_reference(Cursor& cursor);
/// `name = value`, or a value alone.
Term parse_argument(Cursor& cursor);
/// Arguments in round brackets, or none if there are no brackets.
Arguments parse_arguments(Cursor& cursor);
Range parse_range(Cursor& cursor);

Definition parse_definition(Cursor& cursor);
Derivative parse_derivative(Cursor& cursor);
Block parse_block(Cursor& cursor);

bool is_statement_keyword(std::string_view word);
bool is_declaration_keyword(std::string_view word);

/// One item or more, with commas between them.
template <class Parse>
auto parse_list(Cursor& cursor, const Parse& parse_item) {
  std::vector<decltype(parse_item(cursor))> items;
  do {
    items.push_back(parse_item(cursor));
  } while (cursor.accept(","));
  return items;
}

/// A keyword, and how to parse what follows it into a statement or a declaration.
template <class Node>
struct Rule {
  std::string_view keyword;
  void (*parse)(Cursor&, Node&);
};

template <class Node, std::size_t Size>
const Rule<Node>* find_rule(const Rule<Node> (&rules)[Size], std::string_view word) {
  for (const Rule<Node>& rule : rules) {
    if (rule.keyword == word) return &rule;
  }
  return nullptr;
}

template <class Node, std::size_t Size>
[[noreturn]] void refuse_keyword(const Rule<Node> (&rules)[Size], const Cursor& cursor,
                                 std::string_view wanted) {
  const Span word = cursor.peek().span;
  if (word == "+" || word == "-" || word == "*" || word == "/" || word == "and" || word == "or") {
    refuse(word, "a line cannot start with '{0}'; to continue one, end it with the '{0}'", word);
  }
  if (!cursor.at(Token::Kind::name)) cursor.unexpected(wanted);
  std::vector<std::string_view> keywords;
  for (const Rule<Node>& rule : rules) keywords.push_back(rule.keyword);
  refuse(word, "expected {}, but found '{}'{}", wanted, word, did_you_mean(word, keywords));
}

}  // namespace saltus::language::syntax
