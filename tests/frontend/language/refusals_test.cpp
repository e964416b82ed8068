#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Refusals, MarkAMisspeltName) {
  EXPECT_EQ(errors_in("state height = 1\nheight' = -hieght"),
            "model.sal:2:12: unknown name 'hieght'; did you mean 'height'?\n"
            "    2 | height' = -hieght\n"
            "      |            ^~~~~~");
}

TEST(Refusals, GiveOnePlaceAndTheCause) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"at 1 { g := 2 }", "declare it with 'state'"},
      {"at 1 { t := 2 }", "'t' cannot be assigned"},
      {"at 1 { for k in 1..2 { k := 1 } }", "'k' cannot be assigned"},
      {"at 1 { m := 1 }", "one of its arms"},
      {"at 1 { m := of }", "it can be 'on' or 'off'"},
      {"at 1 { if x { state a = 1 }; x := a }", "unknown name 'a'"},
      {"at x { }", "write: when t >= x"},
      {"at uniform(0, x) { }", "cannot depend on 'x'"},
      {"at 1 { } settle { }", "only a 'when'"},
      {"let a = 1 + a", "'a' is defined in terms of itself"},
      {"state a = b, b = a", "depends on itself"},
      {"state a = sqrt(-g)", "not a number"},
      {"state a = [1, 2]", "this is a vector"},
      {"state a = delay(x, 1)", "once the run has begun"},
      {"state g = 1", "'g' is declared already, on line 1"},
      {"let f(a) = 1, f(b) = 2", "'f' is declared already"},
      {"let f(a) = a + typo", "unknown name 'typo'"},
      {"let a = if true then 1 else typo", "unknown name 'typo'"},
      {"param a = x", "depends on 'x'"},
      {"param a = uniform(0, 1)", "cannot stand in a parameter"},
      {"x' = normal(0, 1)", "cannot stand in a derivative"},
      {"when x > uniform(0, 1) { }", "a condition that is watched"},
      {"let f(a) = uniform(0, a); at 1 { x := f(1) }", "cannot stand in a 'let'"},
      {"every exponential(2) { }", "exponential(mean = ...) or exponential(rate = ...)"},
      {"state a = normal(0)", "lacks its argument 'sd'"},
      {"state a = normal(0, mean = 1)", "given 'mean' twice"},
      {"state a = sin(1, 2)", "takes 1 argument"},
      {"state a = sqr(2)", "did you mean 'sqrt'"},
      {"x' = 1; x' = 2", "'x' has two derivatives"},
      {"g' = 1", "only a state can have a derivative"},
      {"x' = mean(x)", "only in a report"},
      {"x' = y", "declare it with 'state', 'param' or 'let'"},
      {"x' = e^x", "write exp(x)"},
      {"x' = 2 (x + 1)", "to multiply, write '*'"},
      {"dx/dt = 1", "is written x' = "},
      {"x.y' = 1", "takes no derivative"},
      {"var y = 1", "write 'state'"},
      {"state y = 1,5", "decimals take a point"},
      {"when x => 1 { }", "write '>='"},
      {"let d = table('a.csv')", "double quotes"},
      {"x' = on", "write m == on"},
      {"x' = x[1]", "too many indices"},
      {"x' = x.y", "has no member 'y'"},
      {"for k in 1..3 { state y[k] = 0; y[k]' = y[k + 1] }", "there is no 'y[4]'"},
      {"for k in 1..3 { state y = 0 }", "each round of the loop"},
      {"for k in 1..3 { state y[k / 2] = 0 }", "whole numbers"},
      {"for k in 1..x { state y[k] = 0 }; report y[1]", "depends on 'x'"},
      {"for k in 1..2 by 0 { }", "step cannot be 0"},
      {"mode n { a { } a { } }", "'a' is declared already"},
      {"at go: 1 { }; report count(goo)", "did you mean 'go'"},
      {"report x, x = 1", "already a report called 'x'"},
      {"record x every 0", "above 0"},
      {"animate x", "points on a plane"},
      {"run untill = 1", "takes no 'untill'"},
      {"run replications = 2.5", "whole number"},
      {"let d = table(\"nowhere.csv\")", "nowhere.csv"},
      {"let d = table(\"a.csv\", between = cubic)", "'linear' or 'step'"},
  };
  for (const auto& [line, cause] : mistakes) {
    const std::string errors =
        errors_in(std::string("param g = 1; state x = 0; mode m { on { } off { } }\n") + line);
    EXPECT_THAT(errors,
                AllOf(StartsWith("model.sal:2:"), HasSubstr(cause), Not(HasSubstr("\nmodel.sal:"))))
        << line;
  }
}

TEST(Refusals, ComeSeveralAtATimeInFileOrder) {
  EXPECT_THAT(errors_in("report p\nstate x = q\nat 1 { x := r; x := s }\nlet bad = u\nx' = bad"),
              testing::MatchesRegex("[^\n]*'p'.*'q'.*'r'.*'s'.*'u'[^\n]*[^']*"));
}

TEST(Limits, RefuseWhatWouldNotEnd) {
  EXPECT_THAT(errors_in("for i in 1..1e6 { for j in 1..1e6 { state x[i, j] = 0 } }"),
              HasSubstr("to 1000001000000;"));
  EXPECT_THAT(errors_in("for k in 1..1e12 { state x[k] = 0 }"), HasSubstr("the limit is 5000000"));
  EXPECT_THAT(errors_in("report s = sum(k for k in 1..1e12)"), HasSubstr("the limit is 5000000"));
  EXPECT_THAT(errors_in("let f(x) = f(x) + 1\nreport f(1)"), HasSubstr("may call itself only"));
  EXPECT_THAT(errors_in("let v[0] = [1]\nfor k in 1..60 { let v[k] = [v[k - 1], v[k - 1]] }"),
              HasSubstr("the limits are"));
  EXPECT_THAT(errors_in("for k in 0..999 { let a[k] = a[mod(k + 1, 1000)] }"),
              HasSubstr("in terms of itself"));
}

TEST(Limits, AllowNestingAThousandDeep) {
  const auto nested = [](const std::string& opening, const std::string& core,
                         const std::string& closing) {
    return repeated(opening, 999) + core + repeated(closing, 999);
  };
  EXPECT_EQ(run_text("state x = 1\nreport r = " + nested("1 + x * abs(", "1", ")"))["r"], 1000);
  EXPECT_EQ(run_text("state x = 1\nreport r = " + nested("max(x, 1 + ", "1", ")"))["r"], 1000);
  EXPECT_EQ(run_text("state x = 1\nlet f(a) = a\nreport r = " + nested("1 + f(", "x", ")"))["r"],
            1000);
  EXPECT_EQ(
      run_text("state x = 1\nat 0 { " + nested("if x { ", "x := 2", " }") + " }\nreport x")["x"],
      2);
  EXPECT_EQ(run_text("state x = 1\nat 0 { " + nested("for k in 1..1 { ", "x := 2", " }") +
                     " }\nreport x")["x"],
            2);
  EXPECT_EQ(run_text(nested("for k in 1..1 { ", "state x = 2", " }") + "\nreport x")["x"], 2);
  EXPECT_THAT(errors_in("state x = 1\nreport " + nested("x or x and x == x + x * abs(", "1", ")")),
              HasSubstr("operations deep"));
}

TEST(Limits, AllowALongSum) {
  EXPECT_EQ(run_text("state x = 1\nat 0 { x := x" + repeated(" + x", 20'000) + " }\nreport x")["x"],
            20'001);
}

}  // namespace
}  // namespace saltus::test
