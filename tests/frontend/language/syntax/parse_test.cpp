#include <gmock/gmock.h>

#include <random>
#include <saltus/frontend/language/file_error.hpp>
#include <saltus/frontend/language/syntax/parse.hpp>
#include <string>

namespace saltus::language {
namespace {

using syntax::Term;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Parsed {
  explicit Parsed(std::string_view text) : source("m.sal", text) {
    Diagnostics diagnostics(source);
    declarations = parse_file(diagnostics);
  }

  template <class Form>
  const Form& get(std::size_t index) const {
    return std::get<Form>(declarations.at(index).form);
  }

  Source source;
  syntax::Declarations declarations;
};

std::string errors_in(std::string_view text) {
  try {
    const Parsed parsed(text);
  } catch (const ModelFileError& error) {
    return error.what();
  }
  return "";
}

/// Each operand that has operands of its own is put in brackets.
std::string grouped(const Term& term) {
  if (term.operands.empty()) return std::string(term.span);
  std::string text = term.kind == Term::Kind::negative   ? "- "
                     : term.kind == Term::Kind::opposite ? "not "
                                                         : "";
  for (const Term& operand : term.operands) text += grouped(operand) + " ";
  text.back() = ')';
  return "(" + text;
}

std::string grouping_of(const std::string& expression) {
  return grouped(Parsed("check " + expression).get<syntax::Check>(0).condition);
}

std::string repeated(const std::string& text, int times) {
  std::string whole;
  for (int k = 0; k < times; ++k) whole += text;
  return whole;
}

constexpr std::string_view whole_grammar = R"(
param β = 0.3, c = [[2, 0.5], [0.5, 1]]
let f(x, k) = x / (k + x), rain = table("w.csv", x = "day", between = step)
for k in 3..1 by -1 { state x[k] = 0; x[k]' = sum(x[j] for j in 1..3) }
mode m { a { when up: x[1] >= 1 { m := b }
             settle { stop } } b { } }
every shift: 24 from 7 { a, b := b, a; if a { } else if b { }
  else { while a < 1 { a += 1 } } }
resource desk[1](capacity = 2, order = fifo); store parts
process customer(kind) {
  state temp = t; temp' = -temp
  use desk[1](timeout = 5) { wait done: 3 } else { start customer(2) }
  seize desk[1]; wait until temp < 1 timeout 4; release desk[1]
  put parts(a, b); take a, b from parts
  tally waiting = t; note shipped(kind, stay = t); desk[1].down := true
}
jump infect: S + I -> 2 I @ β * S * I { stop }
flow 0 -> X @ 1
world(size = [4, 3]); ball a(radius = 0.1); balls gas(count = 4); wall w(from = [0, 1], to = [1, 0])
when hit(gas[i], gas[j]) { }
record a, daily = cases - delay(cases, 1) every 1
plot a against b; animate [x, y], [1, 0]; report x, top[1] = highest(a.y)
check y >= 0; run until = 10, from = 0
)";

TEST(Parse, ReadsTheWholeGrammar) {
  const Parsed parsed(whole_grammar);
  EXPECT_EQ(parsed.declarations.size(), 21);
  EXPECT_TRUE(std::get<syntax::Event>(parsed.get<syntax::Mode>(3).arms[0].body[0].form).settle);
  EXPECT_EQ(parsed.get<syntax::Process>(7).body.size(), 11);
  const auto& infect = parsed.get<syntax::Reaction>(8);
  EXPECT_EQ(infect.label, "infect");
  EXPECT_EQ(infect.consumed.size(), 2);
  EXPECT_EQ(infect.produced.at(0).coefficient.value_or(Term{}).number, 2);
  EXPECT_TRUE(parsed.get<syntax::Reaction>(9).consumed.empty());
}

TEST(Parse, GroupsByPrecedence) {
  EXPECT_EQ(grouping_of("a - b * c + d"), "(a (b c) d)");
  EXPECT_EQ(grouping_of("-x^2"), "(- (x 2))");
  EXPECT_EQ(grouping_of("2^-20 * a"), "((2 (- 20)) a)");
  EXPECT_EQ(grouping_of("a^b^c"), "(a (b c))");
  EXPECT_EQ(grouping_of("not a < b and c or d"), "(((not (a b)) c) d)");
  EXPECT_EQ(grouping_of("if a then b else if c then d else e + 1"), "(a b c d (e 1))");
}

TEST(Parse, KnowsKeywordsByTheirPlace) {
  const Parsed parsed(
      "state ball = 0, until = 1\nball' = 1\nplot[1]' = 2\nat 1 { wait := 1; wait until }");
  EXPECT_EQ(parsed.get<syntax::Derivative>(1).target.name, "ball");
  EXPECT_EQ(parsed.get<syntax::Derivative>(2).target.span, "plot[1]");
  const syntax::Block& block = parsed.get<syntax::Event>(3).body;
  EXPECT_TRUE(std::holds_alternative<syntax::Assignment>(block[0].form));
  EXPECT_FALSE(std::get<syntax::Wait>(block[1].form).until);
}

TEST(Parse, ContinuesALineInBracketsAndAfterAnOperator) {
  const Parsed parsed(
      "param a = 1 + # more\n\n 2,\n b = f(1\n, [2\n])\nlet c = if a then 1\n else 2");
  ASSERT_EQ(parsed.declarations.size(), 2);
  EXPECT_EQ(parsed.get<syntax::Params>(0).definitions.size(), 2);
}

TEST(Parse, ReadsAWindowsFileAsACleanOne) {
  const std::string clean = errors_in("state x = 1\nx' = $\n");
  EXPECT_THAT(clean, StartsWith("m.sal:2:6: "));
  EXPECT_EQ(errors_in("\xEF\xBB\xBFstate x = 1\r\nx' = $\r\n"), clean);
}

TEST(Parse, RefusesOtherEncodingsOutsideComments) {
  EXPECT_EQ(errors_in("state x = 1 # caf\xE9\n"), "");
  EXPECT_THAT(errors_in("state caf\xE9 = 1"), StartsWith("m.sal:1:10: this file is not UTF-8"));
  EXPECT_THAT(errors_in(std::string_view("\xFF\xFEs\0t\0", 6)), HasSubstr("save it as UTF-8"));
}

TEST(Diagnostics, MarksThePlaceInCharacters) {
  EXPECT_EQ(errors_in("\nstate\tβ = 1 größe"),
            "m.sal:2:13: expected the end of the line, but found 'größe'\n"
            "    2 | state β = 1 größe\n"
            "      |             ^~~~~");
}

TEST(Diagnostics, ShowsOnlyTheNearPartOfALongLine) {
  const std::string errors =
      errors_in("check " + repeated("1 + ", 5000) + "$" + repeated(" + 1", 5000));
  EXPECT_THAT(errors, StartsWith("m.sal:1:20007: "));
  EXPECT_LT(errors.size(), 500);
}

TEST(Diagnostics, ReportsSeveralErrorsInFileOrder) {
  EXPECT_THAT(errors_in("stat x = 1\nat 1 { x = 2; x := 3 }\nparam a = (1\nwhen 0 < x < 2 { }\n}"),
              testing::MatchesRegex("m.sal:1:1: .*did you mean 'state'.*m.sal:2:10: .*':='.*"
                                    "m.sal:3:11: .*never closed.*m.sal:4:12: .*0 < x and x < .*"
                                    "m.sal:5:1: .*closes nothing.*"));
}

TEST(Diagnostics, BlamesAnOpenBraceAndNotWhatFollows) {
  EXPECT_THAT(errors_in("when x > 2 { x := 0\nrun until = 1\nreport x"),
              AllOf(StartsWith("m.sal:1:12: this '{' is never closed"), Not(HasSubstr("m.sal:2")),
                    Not(HasSubstr("m.sal:3"))));
}

TEST(Diagnostics, GivesTheFixForHabitsFromElsewhere) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"check a && b", "write 'and'"},
      {"check a ** 2", "write '^'"},
      {"check a ≤ 2", "write '<='"},
      {"when x = 5 { }", "write '=='"},
      {"check 2x", "write '*'"},
      {"x'' = 1", "second state"},
      {"x = 1", "'param', 'state' or 'let'"},
      {"x := 1", "only in a block"},
      {"state t = 0", "reserved"},
      {"let a = 1\n + 2", "end it with the '+'"},
      {"at 1 { let a = 1 }", "write 'state'"},
      {"param a = 1e999", "outside the range"},
      {"at 1 { a, b := 1 }", "2 on the left and 1 on the right"},
  };
  for (const auto& [text, fix] : mistakes) EXPECT_THAT(errors_in(text), HasSubstr(fix)) << text;
}

TEST(Diagnostics, StopsAfterTwentyErrors) {
  EXPECT_THAT(errors_in(repeated("x = 1\n", 1000)), EndsWith("stopped after 20 errors."));
}

TEST(ParseLimits, NestsAThousandDeepAndNoMore) {
  const auto brackets = [](int depth) {
    return "check " + repeated("a or b and c < d + e * f(", depth) + "1" + repeated(")", depth);
  };
  const auto blocks = [](int depth) {
    return "at 1 { " + repeated("if a { ", depth - 1) + repeated("} ", depth);
  };
  const auto loops = [](int depth) {
    return repeated("for k in 1..1 { ", depth) + repeated("} ", depth);
  };
  const auto signs = [](int depth) { return "check " + repeated("-", depth) + "1"; };
  for (const auto nested : {+brackets, +blocks, +loops, +signs}) {
    EXPECT_EQ(errors_in(nested(1000)), "");
    EXPECT_THAT(errors_in(nested(1001)), HasSubstr("nested more than 1000 deep"));
  }
  EXPECT_THAT(errors_in("check " + repeated("(", 100'000)),
              HasSubstr("nested more than 1000 deep"));
}

TEST(ParseLimits, KeepsLongChainsFlat) {
  const Parsed parsed("check 0" + repeated("+1", 100'000) + "\ncheck " +
                      repeated("if a then 1 else ", 2000) + "0");
  EXPECT_EQ(parsed.get<syntax::Check>(0).condition.operands.size(), 100'001);
  EXPECT_EQ(parsed.get<syntax::Check>(1).condition.operands.size(), 4001);
}

TEST(ParseLimits, PlacesEveryErrorInDamagedText) {
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::string text(whole_grammar);
    for (int edit = 0; edit < 3; ++edit) {
      text.replace(random() % text.size(), random() % 4, 1, text[random() % text.size()]);
    }
    const std::string errors = errors_in(text);
    if (errors.empty()) continue;
    ++refused;
    EXPECT_THAT(errors, testing::ContainsRegex("^m.sal:[0-9]+:[0-9]+: "));
  }
  EXPECT_GT(refused, 150);
}

}  // namespace
}  // namespace saltus::language
