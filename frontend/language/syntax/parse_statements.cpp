#include <saltus/frontend/language/syntax/grammar.hpp>

namespace saltus::language::syntax {
namespace {

void parse_assignment(Cursor& cursor, Statement& statement) {
  auto& assignment = statement.form.emplace<Assignment>();
  assignment.targets = parse_list(cursor, parse_operand);
  const Span sign = cursor.peek().span;
  if (sign == "=") refuse(sign, "'=' defines; to change a state in a block, write ':='");
  if (sign == "+=" || sign == "-=") {
    assignment.change = cursor.take().span == "+=" ? Operator::add : Operator::subtract;
  } else {
    cursor.expect(":=");
  }
  assignment.values = parse_list(cursor, parse_term);
  if (assignment.values.size() != assignment.targets.size()) {
    refuse(sign, "the two sides of '{}' differ in length: {} on the left and {} on the right", sign,
           assignment.targets.size(), assignment.values.size());
  }
}

void parse_if(Cursor& cursor, Statement& statement) {
  auto& choice = statement.form.emplace<If>();
  do {
    choice.conditions.push_back(parse_term(cursor));
    if (cursor.at("then"))
      refuse(cursor.peek().span, "a block takes no 'then'; write: if c {{ ... }}");
    choice.branches.push_back(parse_block(cursor));
    if (!cursor.accept("else")) return;
  } while (cursor.accept("if"));
  choice.branches.push_back(parse_block(cursor));
}

void parse_while(Cursor& cursor, Statement& statement) {
  auto& loop = statement.form.emplace<While>();
  loop.condition = parse_term(cursor);
  loop.body = parse_block(cursor);
}

void parse_for(Cursor& cursor, Statement& statement) {
  auto& loop = statement.form.emplace<For>();
  loop.range = parse_range(cursor);
  loop.body = parse_block(cursor);
}

void parse_stop(Cursor& /*cursor*/, Statement& statement) { statement.form = Stop{}; }

void parse_attributes(Cursor& cursor, Statement& statement) {
  statement.form = States{parse_list(cursor, parse_definition)};
}

void parse_start(Cursor& cursor, Statement& statement) {
  statement.form = Start{cursor.expect_name("a process's name"), parse_arguments(cursor)};
}

void parse_wait(Cursor& cursor, Statement& statement) {
  auto& wait = statement.form.emplace<Wait>();
  wait.label = cursor.accept_label();
  wait.until = starts_term(cursor.peek(1)) && cursor.accept("until");
  wait.value = parse_term(cursor);
  if (wait.until && cursor.accept("timeout")) wait.timeout = parse_term(cursor);
}

void parse_seize(Cursor& cursor, Statement& statement) {
  auto& seize = statement.form.emplace<Seize>();
  seize.resource = parse_reference(cursor);
  seize.arguments = parse_arguments(cursor);
  if (statement.keyword == "use") seize.body = parse_block(cursor);
  if (cursor.accept("else")) seize.otherwise = parse_block(cursor);
}

void parse_release(Cursor& cursor, Statement& statement) {
  statement.form = Release{parse_reference(cursor), parse_arguments(cursor)};
}

void parse_put(Cursor& cursor, Statement& statement) {
  statement.form = Put{parse_reference(cursor), parse_arguments(cursor)};
}

void parse_take(Cursor& cursor, Statement& statement) {
  auto& take = statement.form.emplace<Take>();
  const bool has_names = !cursor.at("from") || cursor.at("from", 1) || cursor.at(",", 1);
  if (has_names)
    take.names = parse_list(cursor, [](Cursor& at) { return at.expect_name("a name"); });
  cursor.expect("from");
  take.store = parse_reference(cursor);
}

void parse_tally(Cursor& cursor, Statement& statement) {
  statement.form = Tally{parse_list(cursor, parse_definition)};
}

void parse_note(Cursor& cursor, Statement& statement) {
  statement.form = Note{cursor.expect_name("a table's name"), parse_arguments(cursor)};
}

constexpr Rule<Statement> rules[] = {
    {"if", parse_if},           {"while", parse_while},      {"for", parse_for},
    {"stop", parse_stop},       {"state", parse_attributes}, {"start", parse_start},
    {"wait", parse_wait},       {"use", parse_seize},        {"seize", parse_seize},
    {"release", parse_release}, {"put", parse_put},          {"take", parse_take},
    {"tally", parse_tally},     {"note", parse_note},
};

/// Kept out of line, so that nested blocks do not pay for its frame.
[[gnu::noinline]] bool parse_without_keyword(Cursor& cursor, Statement& statement) {
  if (!cursor.at(Token::Kind::name) && !cursor.at("t")) return false;
  const Span next = cursor.after_target().span;
  if (next == "'") {
    statement.form = parse_derivative(cursor);
  } else if (next == ":=" || next == "+=" || next == "-=" || next == "=" || next == ",") {
    parse_assignment(cursor, statement);
  } else {
    return false;
  }
  return true;
}

void parse_statement(Cursor& cursor, Block& block) {
  Statement& statement = block.emplace_back();
  const Span word = statement.keyword = cursor.peek().span;
  if (parse_without_keyword(cursor, statement)) return;
  if (const auto* rule = find_rule(rules, word)) {
    cursor.take();
    rule->parse(cursor, statement);
  } else if (!is_declaration_keyword(word)) {
    refuse_keyword(rules, cursor, "a statement");
  } else if (!cursor.assume_missing_brace()) {
    refuse(word, "'{}' cannot stand in a block{}", word,
           word == "let" || word == "param" ? "; for a local value, write 'state'" : "");
  }
}

}  // namespace

bool is_statement_keyword(std::string_view word) { return find_rule(rules, word) != nullptr; }

Definition parse_definition(Cursor& cursor) {
  Definition definition{.target = parse_reference(cursor)};
  cursor.expect("=");
  definition.value = parse_term(cursor);
  return definition;
}

Derivative parse_derivative(Cursor& cursor) {
  Derivative derivative{.target = parse_reference(cursor)};
  cursor.expect("'");
  if (cursor.at("'")) {
    refuse(cursor.peek().span, "a second derivative takes a second state: {}' = v, and v' = ...",
           derivative.target.span);
  }
  cursor.expect("=");
  derivative.value = parse_term(cursor);
  return derivative;
}

Block parse_block(Cursor& cursor) {
  Block block;
  cursor.each_in_braces([&] { parse_statement(cursor, block); });
  return block;
}

}  // namespace saltus::language::syntax
