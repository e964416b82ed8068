#include <array>
#include <charconv>
#include <saltus/frontend/language/syntax/grammar.hpp>
#include <utility>

// Each rule fills in a Term that its caller owns. That keeps the frames of this recursion small
// enough for the deepest nesting allowed, also under sanitizers.

namespace saltus::language::syntax {
namespace {

using Kind = Term::Kind;

enum Precedence { either, both, negation, comparison, sum, product, sign };

struct Infix {
  std::string_view word;
  Operator operation;
  int precedence;
};

constexpr Infix infixes[] = {
    {"+", Operator::add, sum},
    {"-", Operator::subtract, sum},
    {"*", Operator::multiply, product},
    {"/", Operator::divide, product},
    {"<", Operator::less, comparison},
    {"<=", Operator::less_equal, comparison},
    {">", Operator::greater, comparison},
    {">=", Operator::greater_equal, comparison},
    {"==", Operator::equal, comparison},
    {"!=", Operator::not_equal, comparison},
    {"and", Operator::both, both},
    {"or", Operator::either, either},
};

const Infix* infix_at(const Cursor& cursor) {
  for (const Infix& infix : infixes) {
    if (cursor.at(infix.word)) return &infix;
  }
  return nullptr;
}

void read_term(Cursor& cursor, Term& term, int weakest = either);

[[gnu::noinline]] Term& add_operand(Term& term) { return term.operands.emplace_back(); }

/// Makes `term` the first operand of a new term in its place.
[[gnu::noinline]] void wrap(Term& term, Kind kind) {
  Term outer{.kind = kind, .joined_by = term.joined_by, .span = term.span};
  outer.operands.reserve(2);
  outer.operands.push_back(std::move(term));
  term = std::move(outer);
}

[[gnu::noinline]] void unwrap(Term& term) {
  Term inner = std::move(term.operands[0]);
  inner.joined_by = term.joined_by;
  term = std::move(inner);
}

/// One with no square brackets of its own.
bool is_bare_comprehension(const Term& term) {
  return term.kind == Kind::comprehension && term.span.data() == term.operands[0].span.data();
}

void read_range(Cursor& cursor, Span& variable, std::vector<Term>& bounds) {
  variable = cursor.expect_name("a loop's variable");
  cursor.expect("in");
  read_term(cursor, bounds.emplace_back());
  cursor.expect("..");
  read_term(cursor, bounds.emplace_back());
  if (cursor.accept("by")) read_term(cursor, bounds.emplace_back());
}

void read_argument(Cursor& cursor, Term& term) {
  Span label;
  if (cursor.at("=", 1)) {
    label = cursor.expect_name("an argument's name");
    cursor.take();
  }
  read_term(cursor, term);
  if (cursor.accept("for")) {
    wrap(term, Kind::comprehension);
    read_range(cursor, term.name, term.operands);
    term.span = cursor.since(term.span);
  }
  term.label = label;
}

/// Appends what stands in the brackets here, which may end with a comma.
void read_bracketed(Cursor& cursor, std::vector<Term>& items) {
  const Cursor::Nested nested(cursor);
  const Token& opening = cursor.take();
  while (!cursor.at(")") && !cursor.at("]")) {
    read_argument(cursor, items.emplace_back());
    if (opening.span == "[" && !items.back().label.empty()) {
      refuse(items.back().label, "only arguments have names; to compare, write '=='");
    }
    if (!cursor.accept(",")) break;
  }
  cursor.close(opening);
}

void read_indices(Cursor& cursor, Term& term) {
  if (cursor.at("]", 1)) refuse(cursor.peek().span, "an index is missing between '[' and ']'");
  read_bracketed(cursor, term.operands);
}

[[gnu::noinline]] void read_literal(Cursor& cursor, Term& term) {
  const Span span = cursor.peek().span;
  if (cursor.at(Token::Kind::number)) {
    if (std::from_chars(span.data(), span.data() + span.size(), term.number).ec != std::errc{}) {
      refuse(span, "'{}' is outside the range of numbers, about 1e-323 to 1e308", span);
    }
  } else if (cursor.at(Token::Kind::text)) {
    term.kind = Kind::text;
    term.name = span.substr(1, span.size() - 2);
  } else if (span == "t") {
    term.kind = Kind::clock;
  } else if (span == "true" || span == "false") {
    term.number = span == "true" ? 1 : 0;
  } else {
    cursor.unexpected("a value");
  }
  cursor.take();
}

void read_conditional(Cursor& cursor, Term& term) {
  const Cursor::Nested nested(cursor);
  term.kind = Kind::conditional;
  while (cursor.accept("if")) {
    read_term(cursor, add_operand(term));
    cursor.expect("then");
    read_term(cursor, add_operand(term));
    cursor.expect("else");
  }
  read_term(cursor, add_operand(term));
}

void read_primary(Cursor& cursor, Term& term) {
  if (cursor.at(Token::Kind::name)) {
    term.name = cursor.take().span;
    term.kind = cursor.at("(") ? Kind::call : Kind::name;
    if (term.kind == Kind::call) read_bracketed(cursor, term.operands);
  } else if (cursor.at("(")) {
    const Cursor::Nested nested(cursor);
    const Token& opening = cursor.take();
    read_term(cursor, term);
    cursor.close(opening);
  } else if (cursor.at("[")) {
    term.kind = Kind::vector;
    read_bracketed(cursor, term.operands);
    if (term.operands.size() == 1 && is_bare_comprehension(term.operands[0])) unwrap(term);
  } else if (cursor.at("if")) {
    read_conditional(cursor, term);
  } else {
    read_literal(cursor, term);
  }
}

void read_operand(Cursor& cursor, Term& term) {
  const Span start = cursor.peek().span;
  read_primary(cursor, term);
  term.span = cursor.since(start);
  while (cursor.at("[")) {
    if (term.kind != Kind::name && term.kind != Kind::index) wrap(term, Kind::index);
    read_indices(cursor, term);
    term.span = cursor.since(start);
  }
  if (cursor.accept(".")) {
    wrap(term, Kind::member);
    term.name = cursor.expect_name("a member's name");
    term.span = cursor.since(start);
  }
}

/// A sign, `not` or `^`, and the term that it governs.
void read_governed(Cursor& cursor, Term& term, int weakest) {
  const Cursor::Nested nested(cursor);
  cursor.take();
  read_term(cursor, term, weakest);
}

void read_factor(Cursor& cursor, Term& term) {
  const Span start = cursor.peek().span;
  if (start == "-" || start == "not") {
    term.kind = start == "-" ? Kind::negative : Kind::opposite;
    read_governed(cursor, add_operand(term), start == "-" ? sign : negation);
  } else if (start == "+") {
    read_governed(cursor, term, sign);
  } else {
    read_operand(cursor, term);
    if (cursor.at("^")) {
      wrap(term, Kind::chain);
      read_governed(cursor, add_operand(term), sign);
      term.operands.back().joined_by = Operator::power;
    }
  }
  term.span = cursor.since(start);
}

void read_term(Cursor& cursor, Term& term, int weakest) {
  std::array<Term*, sign> open_chains{};  // By precedence.
  for (Term* current = &term;;) {
    read_factor(cursor, *current);
    const Infix* infix = infix_at(cursor);
    const int precedence =
        infix != nullptr && infix->precedence >= weakest ? infix->precedence : -1;
    for (int tighter = product; tighter > precedence; --tighter) {
      if (open_chains[tighter] == nullptr) continue;
      current = std::exchange(open_chains[tighter], nullptr);
      current->span = cursor.since(current->span);
    }
    if (precedence < 0) return;

    Term*& chain = open_chains[precedence];
    if (chain == nullptr) {
      wrap(*current, Kind::chain);
      chain = current;
    } else if (precedence == comparison) {
      refuse(cursor.peek().span,
             "comparisons do not chain; join them with 'and', as in: {} and {} {} ...",
             cursor.since(chain->span), current->span, infix->word);
    }
    cursor.take();
    current = &add_operand(*chain);
    current->joined_by = infix->operation;
  }
}

}  // namespace

Term parse_term(Cursor& cursor) {
  Term term;
  read_term(cursor, term);
  return term;
}

Term parse_operand(Cursor& cursor) {
  Term term;
  read_operand(cursor, term);
  return term;
}

bool starts_term(const Token& token) {
  if (token.kind == Token::Kind::name || token.kind == Token::Kind::number) return true;
  for (const std::string_view word : {"(", "-", "t", "not", "if", "true", "false"}) {
    if (token.span == word) return true;
  }
  return false;
}

Reference parse_reference(Cursor& cursor) {
  Reference reference{.kind = Kind::name, .name = cursor.expect_name("a name")};
  while (cursor.at("[")) read_indices(cursor, reference);
  reference.span = cursor.since(reference.name);
  return reference;
}

Term parse_argument(Cursor& cursor) {
  Term term;
  read_argument(cursor, term);
  return term;
}

Arguments parse_arguments(Cursor& cursor) {
  Arguments arguments;
  if (cursor.at("(")) read_bracketed(cursor, arguments);
  return arguments;
}

Range parse_range(Cursor& cursor) {
  Range range;
  read_range(cursor, range.variable, range.bounds);
  return range;
}

}  // namespace saltus::language::syntax
