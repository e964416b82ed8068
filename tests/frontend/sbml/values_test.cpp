#include <cmath>

#include "files.hpp"

namespace saltus::test::sbml {
namespace {

using namespace testing;

double value_of(const std::string& formula, double time = 0) {
  return Course{variable("y"), rule("y", formula)}.at(time, "y");
}

Parts decay() {
  return {compartment("cell", 2), constant("k", 0.5),
          species("S", "cell", "initialConcentration='3'"),
          reaction("loss", "S", "", "cell * k * S")};
}

TEST(SbmlMathematics, OperatorsAgreeWithTheStandardLibrary) {
  const std::vector<std::pair<std::string, double>> cases{
      {"rem(-7, 3)", std::fmod(-7, 3)},
      {"rem(7, -3)", std::fmod(7, -3)},
      {"quotient(-7, 2)", -3},
      {"root(3, -8)", -2},
      {"sqrt(9)", 3},
      {"log(2, 8)", 3},
      {"log10(1000)", 3},
      {"ln(exponentiale)", 1},
      {"factorial(5)", 120},
      {"arcsinh(-2)", std::asinh(-2)},
      {"arcsinh(1e-12)", 1e-12},
      {"arctanh(9e-4)", std::atanh(9e-4)},
      {"arccosh(3)", std::acosh(3)},
      {"arccoth(-4)", std::atanh(-0.25)},
      {"arcsech(0.5)", std::acosh(2)},
      {"arccsch(2)", std::asinh(0.5)},
      {"arccot(-2)", std::atan(-0.5)},
      {"arcsec(2)", M_PI / 3},
      {"arccsc(2)", M_PI / 6},
      {"sec(1) * csch(1)", 1 / std::cos(1) / std::sinh(1)},
      {"cot(1) * coth(2)", 1 / std::tan(1) / std::tanh(2)},
      {"csc(1) * sech(2)", 1 / std::sin(1) / std::cosh(2)},
      {"max(1, 5, 2) - min(4, 3, 9)", 2},
      {"lt(1, 2, 3) + 2 * lt(1, 3, 2)", 1},
      {"xor(true, 5, true)", 1},
      {"implies(false, false) + 2 * implies(true, false)", 1},
      {"and() + or() + times() + plus()", 2},
      {"piecewise(1, false, 2, true, 3)", 2},
      {"avogadro", 6.02214179e23}};
  for (const auto& [formula, wanted] : cases) {
    EXPECT_NEAR(value_of(formula), wanted, 1e-15 * std::abs(wanted)) << formula;
  }
  EXPECT_THAT(value_of("piecewise(1, false)"), IsNan());
  EXPECT_THAT(value_of("factorial(2.5)"), IsNan());
}

TEST(SbmlMathematics, StepsAndCornersAreIntegratedExactly) {
  const auto integral = [](const std::string& formula, double until) {
    return Course{variable("x"), rate("x", formula)}.at(until, "x");
  };
  EXPECT_NEAR(integral("factorial(floor(time))", 4), 1 + 1 + 2 + 6, 1e-12);
  EXPECT_NEAR(integral("rem(time - 3, 2) + quotient(time - 3, 2)", 7), 1.5 + 1, 1e-12);
  EXPECT_NEAR(integral("arcsinh(time - 1)", 2), 0, 1e-9);
  EXPECT_NEAR(integral("arccot(time)", 1), M_PI / 4 + std::log(2) / 2, 1e-9);
}

TEST(SbmlMathematics, ArgumentsAreNotConfusedWithParametersOfTheSameName) {
  Course course{function("f", "a, b, a - b"),
                function("g", "a, b, f(b, a)"),
                constant("a", 5),
                constant("b", 2),
                variable("y"),
                rule("y", "10 * f(b, a) + g(b, a)")};
  EXPECT_EQ(course.at(0, "y"), -27);
}

TEST(SbmlMathematics, RateOfFollowsReactionsAndDilution) {
  Parts parts = decay();
  parts.insert(parts.end(), {rate("cell", "1"), variable("y"), rule("y", "rateOf(S) / S"),
                             variable("first"), initially("first", "rateOf(S)")});
  Course course(file(parts), {.record = "y, first"});
  EXPECT_NEAR(course.at(2, "y"), -0.5 - 1.0 / 4, 1e-12);
  EXPECT_NEAR(course.at(2, "first"), 3 * (-0.5 - 1.0 / 2), 1e-12);
}

TEST(SbmlMathematics, DelayReachesBeforeTheStart) {
  Course course{function("earlier", "v, delay(v, 2)"),
                variable("x"),
                initially("x", "3 * time"),
                rate("x", "1"),
                variable("y"),
                rule("y", "earlier(x)"),
                variable("z"),
                rule("z", "delay(rateOf(x), 2)"),
                variable("twice"),
                rule("twice", "delay(y, 1)")};
  EXPECT_EQ(course.at(1, "y"), -3);
  EXPECT_EQ(course.at(1, "z"), 0);
  EXPECT_EQ(course.at(2.5, "twice"), -1.5);
  EXPECT_NEAR(course.at(5, "y"), 3, 1e-12);
  EXPECT_EQ(course.at(5, "z"), 1);
  EXPECT_NEAR(course.at(5, "twice"), 2, 1e-12);
}

TEST(SbmlMathematics, ADelayEquationFollowsTheMethodOfSteps) {
  EXPECT_NEAR((Course{variable("x", 1), rate("x", "-delay(x, 1)")}.at(2, "x")), -0.5, 1e-9);
}

TEST(SbmlSpecies, AmountsAndConcentrationsDecayAlike) {
  Course course(file(decay()), {.record = "S,[S],loss,half = [S] / 2"});
  EXPECT_NEAR(course.at(2, "S"), 6 / M_E, 1e-9);
  EXPECT_NEAR(course.at(2, "[S]"), 3 / M_E, 1e-9);
  EXPECT_NEAR(course.at(2, "loss"), 3 / M_E, 1e-9);
  EXPECT_NEAR(course.at(2, "half"), 1.5 / M_E, 1e-9);
}

TEST(SbmlSpecies, TinyAmountsAreAsAccurateAsLargeOnes) {
  const std::string text =
      file({compartment("cell", 1e-15), species("S", "cell", "initialConcentration='1e-6'"),
            reaction("pair", "S", "", "cell * 1e6 * S^2")});
  for (const Method method : {Method::automatic, Method::odeint}) {
    Course course(text, {}, [&](Options& options) { options.method = method; });
    EXPECT_NEAR(course.at(99, "[S]"), 1e-8, 1e-15);
  }
}

TEST(SbmlSpecies, AChangeOfSizeKeepsAmounts) {
  Course course(
      file({compartment("cell", 1), rate("cell", "1"),
            species("still", "cell", "initialConcentration='8'"),
            species("ruled", "cell", "initialConcentration='1'"), rate("ruled", "2"),
            species("set", "cell", "initialAmount='0'"),
            event({.id = "e", .trigger = "time >= 2", .assign = {{"cell", "1"}, {"set", "5"}}})}),
      {.record = "[still], [ruled], set"});
  EXPECT_NEAR(course.at(1, "[still]"), 4, 1e-12);
  EXPECT_NEAR(course.at(1, "[ruled]"), 3, 1e-8);
  EXPECT_NEAR(course.at(2, "[ruled]"), 15, 1e-7);
  EXPECT_NEAR(course.at(2, "set"), 15, 1e-12);
}

TEST(SbmlSpecies, StoichiometryAndConversionFactorsScaleTheExtent) {
  Course course(
      file({compartment("cell", 1), constant("factor", 10), constant("k", 100),
            species("fixed", "cell", "initialAmount='1'", "boundary"),
            species("P", "cell", "initialAmount='0' conversionFactor='factor'"),
            rule("yield", "time"),
            reaction("r", "fixed", "<speciesReference id='yield' species='P' constant='false'/>",
                     "{k * fixed}<listOfLocalParameters><localParameter id='k' "
                     "value='3'/></listOfLocalParameters>")}),
      {.record = "P, fixed, r.k"});
  EXPECT_NEAR(course.at(2, "P"), 10 * 3 * 2, 1e-12);
  EXPECT_EQ(course.at(2, "fixed"), 1);
  EXPECT_EQ(course.at(2, "r.k"), 3);
}

TEST(SbmlSettings, ReplaceInitialValuesAndWhatFollowsFromThem) {
  Parts parts = decay();
  parts.insert(parts.end(), {constant("half_life", 1), initially("k", "ln(2) / half_life")});
  const auto amount = [&](const std::string& setting) {
    return Course(file(parts), {.set = {setting}, .record = "S"}).at(2, "S");
  };
  EXPECT_NEAR(amount("half_life = 4 / 2"), 3, 1e-9);
  EXPECT_NEAR(amount("k=0"), 6, 1e-9);
  EXPECT_NEAR(amount("S=8"), 2, 1e-9);
  EXPECT_NEAR(amount("[S]=8"), 4, 1e-9);
  EXPECT_NEAR(amount("cell=4"), 3, 1e-9);
}

TEST(SbmlSettings, ARunCanReplaceAListedParameterWithoutLoadingAgain) {
  LoadedModel loaded = load_model_text(file(decay()), {}, "model.xml");
  std::vector<std::string> names;
  for (const auto& parameter : loaded.parameters) {
    names.push_back(parameter.name);
    if (parameter.variable)
      loaded.options.values.emplace_back(*parameter.variable, 2 * parameter.values[0]);
  }
  EXPECT_THAT(names, ElementsAre("cell", "k", "[S]"));
  EXPECT_NEAR(Course(std::move(loaded)).at(1, "[S]"), 6 / M_E, 1e-9);
}

// At equilibrium each of the 30 molecules is an A with probability 1/3, whatever the others are.
TEST(SbmlJumps, AReversibleReactionJumpsBothWays) {
  Course course(file({compartment("cell", 2), species("A", "cell", "initialAmount='30'"),
                      species("B", "cell", "initialAmount='0'"),
                      reaction("r", "A", "B", "cell * (2 * A - B)", true)}),
                {.record = "A", .reactions = Treatment::exact});
  constexpr int samples = 2000;
  double total = 0, squares = 0;
  for (int i = 1; i <= samples; ++i) {
    const double excess = course.at(3.0 * i, "A") - 10;
    total += excess;
    squares += excess * excess;
  }
  constexpr double variance = 30 * 2.0 / 9;
  EXPECT_NEAR(total / samples, 0, 4 * std::sqrt(variance / samples));
  EXPECT_NEAR(squares / samples, variance, 4 * variance * std::sqrt(2.0 / samples));
}

TEST(SbmlJumps, TakeAmountsThatVaryAndTriggerEvents) {
  const std::string text = file(
      {compartment("cell", 1), species("A", "cell", "initialAmount='10'"),
       species("B", "cell", "initialAmount='0'"),
       reaction("r", "A",
                "<speciesReference id='yield' species='B' stoichiometry='1' constant='false'/>",
                "A"),
       event({.id = "richer", .trigger = "A < 5", .assign = {{"yield", "100"}}})});
  EXPECT_EQ(Course(text, {.record = "B", .reactions = Treatment::exact}).at(100, "B"), 6 + 4 * 100);
}

TEST(SbmlConstraints, FailTheRunWhereTheyStopHolding) {
  Parts parts = decay();
  parts.emplace_back("<constraint>{S >= 1}</constraint>");
  EXPECT_EQ(failure_by(2.19, file(parts)), "");
  EXPECT_THAT(failure_by(2.2, file(parts)), StartsWith("check"));
}

}  // namespace
}  // namespace saltus::test::sbml
