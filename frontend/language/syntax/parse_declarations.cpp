#include <saltus/frontend/language/syntax/grammar.hpp>
#include <saltus/frontend/language/syntax/parse.hpp>
#include <utility>

namespace saltus::language {
namespace syntax {
namespace {

void parse_declaration(Cursor& cursor, Declarations& declarations);

void parse_braced(Cursor& cursor, Declarations& declarations) {
  cursor.each_in_braces([&] { parse_declaration(cursor, declarations); });
}

std::vector<Span> parse_parameters(Cursor& cursor) {
  std::vector<Span> names;
  for (const Term& argument : parse_arguments(cursor)) {
    if (argument.kind == Term::Kind::clock) {
      refuse(argument.span, "'t' is the clock, so a parameter needs another name");
    }
    if (argument.kind != Term::Kind::name || !argument.operands.empty() ||
        !argument.label.empty()) {
      refuse(argument.span, "expected a parameter's name, but found '{}'", argument.span);
    }
    for (const Span name : names) {
      if (name == argument.name)
        refuse(argument.span, "there are two parameters called '{}'", name);
    }
    names.push_back(argument.name);
  }
  return names;
}

void parse_params(Cursor& cursor, Declaration& declaration) {
  declaration.form = Params{parse_list(cursor, parse_definition)};
}

void parse_states(Cursor& cursor, Declaration& declaration) {
  declaration.form = States{parse_list(cursor, parse_definition)};
}

void parse_lets(Cursor& cursor, Declaration& declaration) {
  auto& lets = declaration.form.emplace<Lets>();
  do {
    if (cursor.at("(", 1)) {
      Function function{cursor.expect_name("a function's name"), parse_parameters(cursor), {}};
      cursor.expect("=");
      function.body = parse_term(cursor);
      lets.functions.push_back(std::move(function));
    } else {
      lets.values.push_back(parse_definition(cursor));
    }
  } while (cursor.accept(","));
}

void parse_mode(Cursor& cursor, Declaration& declaration) {
  auto& mode = declaration.form.emplace<Mode>();
  mode.target = parse_reference(cursor);
  cursor.each_in_braces([&] {
    if (!cursor.at("{", 1) && is_declaration_keyword(cursor.peek().span)) {
      if (cursor.assume_missing_brace()) return;
      refuse(cursor.peek().span,
             "'{}' must stand inside one of the mode's arms, or outside the mode",
             cursor.peek().span);
    }
    Arm& arm = mode.arms.emplace_back();
    arm.name = cursor.expect_name("an arm's name");
    parse_braced(cursor, arm.body);
  });
}

void parse_repeat(Cursor& cursor, Declaration& declaration) {
  auto& repeat = declaration.form.emplace<Repeat>();
  repeat.range = parse_range(cursor);
  parse_braced(cursor, repeat.body);
}

void parse_check(Cursor& cursor, Declaration& declaration) {
  declaration.form = Check{parse_term(cursor)};
}

void parse_defaults(Cursor& cursor, Declaration& declaration) {
  declaration.form = Defaults{parse_list(cursor, [](Cursor& at) {
    Term setting = parse_argument(at);
    if (setting.label.empty())
      refuse(setting.span, "a setting needs its name, as in: run until = 10");
    return setting;
  })};
}

template <Event::Kind Kind>
void parse_event(Cursor& cursor, Declaration& declaration) {
  auto& event = declaration.form.emplace<Event>();
  event.kind = Kind;
  event.label = cursor.accept_label();
  event.trigger = parse_term(cursor);
  if (Kind == Event::Kind::every && cursor.accept("from")) event.from = parse_term(cursor);
  event.body = parse_block(cursor);
  if (cursor.at(Token::Kind::line_end) && cursor.at("settle", 1) && cursor.at("{", 2))
    cursor.take();
  if (cursor.accept("settle")) event.settle = parse_block(cursor);
}

void parse_process(Cursor& cursor, Declaration& declaration) {
  auto& process = declaration.form.emplace<Process>();
  process.name = cursor.expect_name("a process's name");
  process.parameters = parse_parameters(cursor);
  process.body = parse_block(cursor);
}

template <class Form>
void parse_object(Cursor& cursor, Declaration& declaration) {
  auto& object = declaration.form.emplace<Form>();
  object.target = parse_reference(cursor);
  object.arguments = parse_arguments(cursor);
}

void parse_world(Cursor& cursor, Declaration& declaration) {
  auto& world = declaration.form.emplace<Body>();
  world.target = {
      .kind = Term::Kind::name, .span = declaration.keyword, .name = declaration.keyword};
  world.arguments = parse_arguments(cursor);
}

/// One side of a reaction: `0`, or `S + 2 I`.
std::vector<Species> parse_side(Cursor& cursor) {
  std::vector<Species> side;
  do {
    Species species{.state = parse_operand(cursor)};
    if (cursor.accept("*") || cursor.at(Token::Kind::name)) {
      species.coefficient = std::exchange(species.state, parse_operand(cursor));
    } else if (species.state.span == "0") {
      continue;
    }
    if (species.state.kind != Term::Kind::name) {
      refuse(species.state.span, "expected a state, or 0 for nobody, but found '{}'",
             species.state.span);
    }
    side.push_back(std::move(species));
  } while (cursor.accept("+"));
  return side;
}

void parse_reaction(Cursor& cursor, Declaration& declaration) {
  auto& reaction = declaration.form.emplace<Reaction>();
  reaction.label = cursor.accept_label();
  reaction.consumed = parse_side(cursor);
  cursor.expect("->");
  reaction.produced = parse_side(cursor);
  if (!cursor.accept("@")) cursor.unexpected("'@' and the rate");
  reaction.rate = parse_term(cursor);
  if (cursor.at("{")) reaction.body = parse_block(cursor);
}

Output parse_output(Cursor& cursor) {
  Output output;
  if (cursor.after_target().span == "=") {
    output.name = parse_reference(cursor);
    cursor.expect("=");
  }
  output.value = parse_term(cursor);
  return output;
}

void parse_record(Cursor& cursor, Declaration& declaration) {
  auto& record = declaration.form.emplace<Record>();
  const bool grid_only =
      cursor.at("every") && starts_term(cursor.peek(1)) && !cursor.at("every", 1);
  if (!grid_only) record.columns = parse_list(cursor, parse_output);
  if (cursor.accept("every")) record.every = parse_term(cursor);
}

void parse_plot(Cursor& cursor, Declaration& declaration) {
  auto& plot = declaration.form.emplace<Plot>();
  plot.curves = parse_list(cursor, parse_output);
  if (cursor.accept("against")) plot.against = parse_output(cursor);
}

void parse_animate(Cursor& cursor, Declaration& declaration) {
  declaration.form = Animate{parse_list(cursor, parse_output)};
}

void parse_report(Cursor& cursor, Declaration& declaration) {
  declaration.form = Report{parse_list(cursor, parse_output)};
}

constexpr Rule<Declaration> rules[] = {
    {"param", parse_params},
    {"state", parse_states},
    {"let", parse_lets},
    {"mode", parse_mode},
    {"for", parse_repeat},
    {"check", parse_check},
    {"run", parse_defaults},
    {"when", parse_event<Event::Kind::when>},
    {"at", parse_event<Event::Kind::at>},
    {"every", parse_event<Event::Kind::every>},
    {"process", parse_process},
    {"resource", parse_object<Facility>},
    {"store", parse_object<Facility>},
    {"jump", parse_reaction},
    {"flow", parse_reaction},
    {"world", parse_world},
    {"ball", parse_object<Body>},
    {"balls", parse_object<Body>},
    {"wall", parse_object<Body>},
    {"record", parse_record},
    {"plot", parse_plot},
    {"animate", parse_animate},
    {"report", parse_report},
};

/// Kept out of line, so that nested declarations do not pay for its frame.
[[gnu::noinline]] void parse_without_keyword(Cursor& cursor, Declaration& declaration) {
  const Span word = declaration.keyword;
  const Span next = is_word(word) ? cursor.after_target().span : Span{};
  if (next == "'" && cursor.at(".", 1)) {
    refuse(word, "a member of '{}' takes no derivative; only a state does", word);
  } else if (next == "'") {
    declaration.form = parse_derivative(cursor);
  } else if (next == "=") {
    refuse(word, "'{}' needs 'param', 'state' or 'let' before it, or a ' after it", word);
  } else if (next == ":=" || next == "+=" || next == "-=") {
    refuse(next, "'{}' stands only in a block, as in: at 0 {{ ... }}", next);
  } else if (next == "/" && cursor.at("dt", 2)) {
    refuse(word, "a derivative is written {}' = ...",
           word.substr(word.size() > 1 && word[0] == 'd' ? 1 : 0));
  } else if (word == "var" || word == "const" || word == "parameter") {
    refuse(word, "'{}' is not part of the language; write '{}'", word,
           word == "var" ? "state" : "param");
  } else if (is_statement_keyword(word)) {
    refuse(word, "'{}' stands only in a block, as in: at 0 {{ ... }}", word);
  } else {
    refuse_keyword(rules, cursor, "a declaration");
  }
}

void parse_declaration(Cursor& cursor, Declarations& declarations) {
  Declaration& declaration = declarations.emplace_back();
  declaration.keyword = cursor.peek().span;
  const auto* rule = find_rule(rules, declaration.keyword);
  const Span next = cursor.after_target().span;
  if (rule == nullptr || next == "'" || next == "=" || next == ":=") {
    parse_without_keyword(cursor, declaration);
  } else {
    cursor.take();
    rule->parse(cursor, declaration);
  }
}

}  // namespace

bool is_declaration_keyword(std::string_view word) { return find_rule(rules, word) != nullptr; }

}  // namespace syntax

syntax::Declarations parse_file(Diagnostics& diagnostics) {
  Cursor cursor(diagnostics);
  syntax::Declarations declarations;
  while (true) {
    cursor.each_statement([&] { syntax::parse_declaration(cursor, declarations); });
    if (!cursor.at("}")) break;
    diagnostics.add({cursor.take().span, "this '}' closes nothing"});
  }
  diagnostics.throw_if_any();
  return declarations;
}

syntax::Term parse_lone_term(Diagnostics& diagnostics) {
  Cursor cursor(diagnostics);
  syntax::Term term;
  diagnostics.attempt([&] {
    term = syntax::parse_term(cursor);
    if (!cursor.at(Token::Kind::file_end)) cursor.unexpected("the end of the value");
  });
  diagnostics.throw_if_any();
  return term;
}

}  // namespace saltus::language
