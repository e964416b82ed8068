#include <cmath>
#include <filesystem>
#include <fstream>
#include <numbers>

#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Values, AreTheSameFoldedInAFormulaAndInABlock) {
  const std::pair<std::string, double> cases[] = {
      {"-x^2", -9},
      {"2^-x", 0.125},
      {"2^x^2", 512},
      {"10 - x - 2", 5},
      {"18 / x / 2", 3},
      {"mod(-7, x)", 2},
      {"mod(7, -x)", -2},
      {"(x > 2) + (x >= 4) + (x == 3) + (x != 3) + (x < 4) + (x <= 2)", 3},
      {"(x and 5) + (0 or x) + (not x)", 2},
      {"if x < 0 then sqrt(-x) else if x < 5 then 7 else 8", 7},
      {"atan2(x, 0)", std::numbers::pi / 2},
      {"hypot(x, 4) + abs(-x) + sign(-x)", 7},
      {"floor(x / 2) + 10 * ceil(x / 2) + 100 * round(x / 2)", 221},
      {"log(exp(x)) + log10(1000)", 6},
      {"sin(x) + 2 * cos(x) + 3 * tan(x)", std::sin(3) + 2 * std::cos(3) + 3 * std::tan(3)},
      {"asin(1 / x) - acos(1 / x) + atan(x)", std::asin(1. / 3) - std::acos(1. / 3) + std::atan(3)},
      {"sinh(x) - cosh(x) + tanh(x)", std::tanh(3) - std::exp(-3)},
      {"min(5, x, 4) + max([1, x], 2)", 6},
      {"sum(x * k for k in 1..4) + sum(k for k in 3..1)", 30},
      {"sum(k * x for k in 0..0.3 by 0.1)", 1.8},
      {"[10, 20, 30][x] + length([k for k in 5..1 by -2])", 33},
      {"[[1, 2, 3], [4, 5, 6]][x - 1, x]", 6},
      {"[[1, 2, x], [4, 5, 2 * x]][x - 1, x]", 6},
      {"sum([[1, 2], [3, 4]][x - 1])", 7},
  };
  for (const auto& [term, expected] : cases) {
    const Results results = run_text("let f(x) = " + term + R"(
      state three = 3, in_block = 0
      at 0 { in_block := f(three) }
      report folded = f(3), formula = f(three), in_block)");
    for (const auto& [way, value] : results.reports)
      EXPECT_NEAR(value, expected, 1e-13) << term << ", " << way;
  }
}

TEST(Names, MayBeDeclaredInAnyOrder) {
  const Results results = run_text(R"(
    report a, total = sum(x[j] for j in 1..size[2])
    state a = b + twice(c), b = x[4]
    for j in 1..size[2] { state x[j] = j }
    let twice(v) = 2 * v, c = d
    for k in 1..2 { param size[k] = k * d }
    param d = 2)");
  EXPECT_EQ(results["a"], 8);
  EXPECT_EQ(results["total"], 10);
}

TEST(Names, OfDifferentKindsDoNotClash) {
  const Results results = run_text(R"(
    param gamma = 2, β = 3
    let β(gamma) = gamma + β
    mode m { gamma { at gamma: 1 { m := m } } m { } }
    report gamma = β(10) + count(gamma), pi = m == m)");
  EXPECT_EQ(results["gamma"], 14);
  EXPECT_EQ(results["pi"], 1);
}

TEST(Names, ChainFarInEitherDirection) {
  const Results results = run_text(R"(
    param n = 2000
    for k in 1..n {
      let rest[k] = k + if k < n then rest[k + 1] else 0
      state x[k] = 1 + if k < n then x[k + 1] else 0
    }
    report rest[1], x[1])");
  EXPECT_EQ(results["rest[1]"], 2000 * 2001 / 2);
  EXPECT_EQ(results["x[1]"], 2000);
}

TEST(Functions, MayCallThemselvesWhileConstantsDecide) {
  EXPECT_EQ(
      run_text("param n = 5\nlet f(k) = if k <= 1 then 1 else k * f(k - 1)\nreport r = f(n)")["r"],
      120);
}

TEST(Indices, FollowAStateInADerivative) {
  const Results results = run_text(R"(
    param rate = [1, 10, 100]
    for k in 1..3 { state level[k] = k }
    state which = 1, a = 0, b = 0
    a' = rate[floor(t) + 1]
    b' = level[which]
    every 1 { which += 1 }
    report a, b
    run until = 2.5)");
  EXPECT_NEAR(results["a"], 61, 1e-12);
  EXPECT_NEAR(results["b"], 4.5, 1e-12);
}

TEST(Indices, OutOfRangeFailTheRunByName) {
  EXPECT_THAT(failure_of("param c = [1, 2]\nstate k = 3, x = 0\nx' = c[k]\nrun until = 1"),
              HasSubstr("'c' is read outside"));
  EXPECT_THAT(failure_of("state k = 3, c[1] = 1, x = 0\nx' = c[k]\nrun until = 1"),
              HasSubstr("'c' is read outside"));
  EXPECT_THAT(
      failure_of("param c = [[1, 2], [3, 4]]\nstate k = 3, x = 0\nx' = c[k - 2, k]\nrun until = 1"),
      HasSubstr("'c' is read outside"));
}

TEST(Indices, MayPassAnEndInABranchThatParametersRuleOut) {
  const LoadedModel loaded = load_model_text(R"(
    param last = 2
    for k in 1..2 {
      state x[k] = k
      mode m[k] { a { } b { } }
      let next[k] = if k < last then x[k + 1] else 0
      at 1 { if k < last { m[k + 1] := b; x[k + 1] += 5 } }
    }
    report next, m)");
  const Results results = run_loaded(loaded, {});
  EXPECT_EQ(results["next[1]"], 7);
  EXPECT_EQ(results["next[2]"], 0);
  EXPECT_EQ(results["m[2]"], 1);
  EXPECT_FALSE(loaded.parameters[0].variable);
}

constexpr std::string_view with_parameters = R"(
  param a = 1, b = 2 * a, half = 1, n = 2 * half, w = [a, 5]
  for k in 1..n { param p[k] = k; state x[k] = b * p[k] }
  report total = sum(x[k] for k in 1..n), first = w[1])";

TEST(Parameters, AreFollowedByWhatDerivesFromThem) {
  EXPECT_EQ(run_text(with_parameters, {{"a=3"}})["total"], 18);
  EXPECT_EQ(run_text(with_parameters, {{"half = 1 + 1"}})["total"], 20);
  EXPECT_EQ(run_text(with_parameters, {{"p[2]=10"}})["total"], 22);
  EXPECT_EQ(run_text(with_parameters, {{"w=[7, 8]"}})["first"], 7);
}

TEST(Parameters, StayVariableUnlessTheyFixTheStructure) {
  const LoadedModel loaded = load_model_text(with_parameters);
  std::vector<std::string> variable;
  for (const auto& parameter : loaded.parameters) {
    if (parameter.variable) variable.push_back(parameter.name);
  }
  EXPECT_THAT(variable, ElementsAre("a", "b", "p[1]", "p[2]"));
  EXPECT_THAT(loaded.parameters[4].values, ElementsAre(1, 5));
  const Results results =
      run_loaded(loaded, {.values = {{loaded.parameters[0].variable.value_or(Variable{}), 3}}});
  EXPECT_EQ(results["total"], 18);
  EXPECT_EQ(results["first"], 3);
}

TEST(Parameters, RefuseBadOverrides) {
  const std::pair<const char*, const char*> mistakes[] = {{"hlaf=1", "did you mean 'half'"},
                                                          {"x[1]=1", "it is a state"},
                                                          {"a", "name=value"},
                                                          {"a=1 +", "--set a:1:"},
                                                          {"a=zz", "cannot set 'a' to 'zz'"},
                                                          {"a=t", "must be constant"},
                                                          {"w[1]=1", "the whole of 'w'"},
                                                          {"a=b", "in terms of itself"},
                                                          {"a=", "expected a value"}};
  for (const auto& [setting, cause] : mistakes)
    EXPECT_THAT(errors_in(with_parameters, {{setting}}), HasSubstr(cause));
}

TEST(Data, IsReadFromBesideTheModel) {
  const auto folder = std::filesystem::path(testing::TempDir()) / "saltus_language_data";
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "rain.csv") << "mm,day\n2,0\n4,1\n0,2\n";
  std::ofstream(folder / "c.csv") << "1,2,3\n4,5,6\n";
  std::ofstream(folder / "m.sal") << R"(
    let steps = table("rain.csv", x = "day", y = "mm", between = step, outside = repeat)
    let lines = table("rain.csv", x = "day", y = "mm", outside = hold)
    param c = matrix("c.csv")
    state a = 0, b = 0
    a' = steps(t); b' = lines(t)
    plot a, lines
    report a, b, corner = c[2, 3], rows = length(c)
    run until = 3)";
  const LoadedModel loaded = load_model(folder / "m.sal");
  std::filesystem::remove_all(folder);
  const Results results = run_loaded(loaded, {});
  EXPECT_NEAR(results["a"], 8, 1e-12);
  EXPECT_NEAR(results["b"], 5, 1e-12);
  EXPECT_EQ(results["corner"], 6);
  EXPECT_EQ(results["rows"], 2);
  EXPECT_THAT(loaded.plots.at(0).tables.at(0).y, ElementsAre(2, 4, 0));
  EXPECT_THROW(load_model(folder / "m.sal"), ModelError);
}

TEST(Draws, HaveTheirMeansWhicheverWayTheyAreCalled) {
  struct Case {
    std::string draw;
    double mean, sd;
  };
  const Case cases[] = {{"uniform(high = 5, low = 1)", 3, 1.16},
                        {"integer(1, 6)", 3.5, 1.71},
                        {"normal(1, sd = 2)", 1, 2},
                        {"poisson(9)", 9, 3},
                        {"bernoulli(0.2)", 0.2, 0.4},
                        {"binomial(50, 0.1)", 5, 2.13},
                        {"triangular(1, 2, 6)", 3, 1.09},
                        {"beta(2, 3)", 0.4, 0.2},
                        {"choose([1, 5], [3, 1])", 2, 1.74},
                        {"exponential(mean = 4)", 4, 4},
                        {"exponential(rate = 4)", 0.25, 0.25},
                        {"lognormal(sd = 1, mean = 2)", 2, 1},
                        {"lognormal(mu = 1, sigma = 0.5)", std::exp(1.125), 1.65},
                        {"gamma(shape = 4, scale = 2)", 8, 4},
                        {"gamma(mean = 4, sd = 2)", 4, 2},
                        {"erlang(k = 4, mean = 6)", 6, 3},
                        {"weibull(shape = 2, scale = 1)", 0.8862, 0.464}};
  for (const auto& [draw, mean, sd] : cases) {
    const Results results =
        run_text("state s = 0, q = 0\nat 0 { for k in 1..2500 { state x = " + draw +
                 "; s += x / 2500; q += x^2 / 2500 } }\nreport s, sd = sqrt(q - s^2)");
    EXPECT_NEAR(results["s"], mean, 4 * sd / 50) << draw;
    EXPECT_NEAR(results["sd"], sd, 0.15 * sd) << draw;
  }
}

TEST(Draws, KeepTheirNumbersWhenTheRestOfTheModelChanges) {
  const std::string model = R"(
    state a = uniform(0, 1), b = 0, c = 0
    for k in 1..n { state x[k] = uniform(0, 1) }
    every arrive: exponential(rate = 1) { b += uniform(0, 1) }
    at 1 { c := normal(0, 1) - normal(0, 1) }
    report a, b, c, x[1], x[2]
    run until = 20)";
  const Results before = run_text("param n = 2" + model);
  const Results after = run_text(
      "param n = 3\nstate z = uniform(0, 1)\nevery uniform(0, 1) { z += normal(5, 1) }" + model);
  EXPECT_EQ(before.reports, after.reports);
  EXPECT_EQ(before.firings, after.firings);
  EXPECT_NE(before["x[1]"], before["x[2]"]);
  EXPECT_NE(before["c"], 0);
  EXPECT_NE(run_text("param n = 2\nrun seed = 2" + model)["a"], before["a"]);
}

TEST(Draws, AreSkippedInABranchNotTaken) {
  EXPECT_EQ(run_text("state r = 0, x = if r > 0 then exponential(rate = r) else 7\nreport x")["x"],
            7);
  EXPECT_THAT(failure_of("state r = 0\nat 1 { r := exponential(rate = r) }"), HasSubstr("'rate'"));
}

}  // namespace
}  // namespace saltus::test
