#include <numbers>
#include <saltus/frontend/language/experiment.hpp>
#include <support/scratch.hpp>

#include "model_text.hpp"

namespace saltus::test {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// The model's report `r` has this value, whichever method integrates it.
void expect_report(const std::string& text, double value, double tolerance) {
  const LoadedModel loaded = load_model_text(text);
  for (const Method method : {Method::automatic, Method::odeint}) {
    Options options = loaded.options;
    options.method = method;
    EXPECT_NEAR(run_loaded(loaded, options)["r"], value, tolerance) << text;
  }
}

TEST(Tables, AReportMayNotReadOutsideTheRange) {
  const Scratch folder;
  folder.write("d.csv", "x,y\n0,1\n2,3\n");
  const std::string model = "let d = table(\"" + folder.path("d.csv") + "\"); report r = d(t); ";
  EXPECT_EQ(run_text(model + "run until = 2")["r"], 3);
  EXPECT_THAT([&] { run_text(model + "run until = 3"); },
              testing::ThrowsMessage<ModelError>(HasSubstr("'d' is read outside its range")));
}

/// Runs the text with a table `d` that rises from 1 at 0 to 3 at 2.
saltus::Results run_with_table(const std::string& text) {
  const Scratch folder;
  folder.write("d.csv", "x,y\n0,1\n2,3\n");
  const LoadedModel loaded =
      load_model_text("let d = table(\"" + folder.path("d.csv") + "\")\n" + text);
  return run_experiment(loaded.model, experiment_of(loaded));
}

void expect_out_of_range(const saltus::Results& results, double time) {
  const RunError error = results.error.value_or(RunError(Failure::check, 0, "it did not fail"));
  EXPECT_EQ(results.status, Status::failed);
  EXPECT_EQ(error.kind(), Failure::invalid);
  EXPECT_NEAR(error.time(), time, 1e-9);
  EXPECT_THAT(error.what(), HasSubstr("'d' is read outside its range"));
}

TEST(Tables, AStatisticFailsWhereItLeavesTheRange) {
  const std::string model = "state x = 1.998; x' = 0.001; report area = integral(t), r = ";
  for (const char* statistic : {"mean(d(t))", "highest(d(x))", "integral(d(x) > 2)",
                                "lowest(sin(d(2 - t)))", "quantile(max(d(t), 2), 0.5)"}) {
    SCOPED_TRACE(statistic);
    EXPECT_EQ(run_with_table(model + statistic + "; run until = 1.99").status, Status::finished);
    const saltus::Results results = run_with_table(model + statistic + "; run until = 3");
    expect_out_of_range(results, 2);
    EXPECT_NEAR(results.report("area").value, 2, 1e-9);
  }
  EXPECT_NEAR(run_with_table("report r = mean(d(t)); run until = 3").report("r").value, 2, 1e-12);
}

TEST(Tables, AStatisticMayCoverJustTheRange) {
  for (const char* text : {"report r = mean(d(t)); run until = 2",
                           "report r = mean(d(t)); run from = -1, warmup = 1, until = 2",
                           "state s = 0; at 1 { s := 5 }; at 1 { s := 2 }; "
                           "report r = mean(d(s)); run until = 2"}) {
    const saltus::Results results = run_with_table(text);
    EXPECT_EQ(results.status, Status::finished) << text;
    EXPECT_NEAR(results.report("r").value, 2, 1e-12) << text;
  }
}

TEST(Tables, ARecordFailsAtItsFirstRowOutsideTheRange) {
  const saltus::Results results = run_with_table("record a = d(t), b = t every 1; run until = 5");
  expect_out_of_range(results, 3);
  EXPECT_THAT(results.series.column("a"), testing::ElementsAre(1, 2, 3, testing::IsNan()));
  EXPECT_THAT(results.series.column("b"), testing::ElementsAre(0, 1, 2, 3));
  expect_out_of_range(run_with_table("record d(t) every 1; run until = 5, replications = 3"), 3);
  expect_out_of_range(run_with_table("record d(t); at 4 { }"), 4);
  expect_out_of_range(run_with_table("record d(t - 1); at 2 { }"), 0);
  expect_out_of_range(run_with_table("record d(t); at 4 { }; run replications = 3"), 4);
}

TEST(Tables, ARecordMayEndOnTheLastRowOrBeUndefinedForAnotherCause) {
  const saltus::Results results = run_with_table(
      "record a = d(t / 0.15), b = sqrt(-1 - t) every 0.1; run from = 0.1, until = 0.3");
  EXPECT_EQ(results.status, Status::finished);
  EXPECT_NEAR(results.series.column("a").back(), 3, 1e-12);
}

TEST(Pulses, OfAnyShapeAreNeverSteppedOver) {
  const std::pair<std::string, double> pulses[] = {
      {"1e6 / (1 + 1e12 * (t - 50)^2)", 2 * std::atan(5e7)},
      {"1e3 / cosh(1e3 * (t - 50))^2", 2},
      {"1e3 * exp(-1e6 * (t - 50)^2)", std::sqrt(pi)},
      {"1 / (1 + exp(-1e4 * (t - 50))) / (1 + exp(1e4 * (t - 50.01)))", 0.01},
      {"sin(pi * t / 10)^40", 100 * std::tgamma(20.5) / std::tgamma(21) / std::sqrt(pi)},
      {"sin(pi * t / 50)^200", 100 * std::tgamma(100.5) / std::tgamma(101) / std::sqrt(pi)}};
  for (const auto& [rate, area] : pulses) {
    expect_report("state r = 0; report r; run until = 100; r' = " + rate, area, 1e-6);
  }
}

TEST(Pulses, InAStatesOwnPathTurnItBack) {
  expect_report(R"(state x = -50, r = 1
      x' = r; r' = 2e4 * x * exp(-1e4 * x^2)
      report r; run until = 100)",
                -1, 1e-6);
}

TEST(Pulses, OfADiodeRechargeItsCapacitorOnEveryCycle) {
  // Between two peaks it leaks at most 1 - exp(-0.2) of some 9.3 volts.
  expect_report(R"(state v = 0
      v' = 1e-8 * (exp((10 * sin(100 * pi * t) - v) / 0.026) - 1) - 10 * v
      report r = lowest(v); run until = 1, warmup = 0.1)",
                7.8, 0.2);
}

TEST(Roots, ATankDrainsHoweverItsOutflowIsGuarded) {
  for (const std::string outflow : {"(if r > 0 then sqrt(r) else 0)", "sqrt(max(r, 0))"}) {
    expect_report("state r = 1; report r; run until = 5; r' = -" + outflow, 0, 1e-9);
  }
}

TEST(Roots, AFlowBetweenTanksStopsOrTurnsRound) {
  const std::string tanks = R"(state a = 1, b = 0
      let q = sign(a - b) * sqrt(abs(a - b))
      b' = q; run until = 20; )";
  expect_report(tanks + "a' = -q; report r = a", 0.5, 1e-7);
  expect_report(tanks + "a' = sin(t) - q; report r = a + b", 2 - std::cos(20), 1e-6);
}

TEST(Roots, AHertzContactKeepsItsEnergy) {
  for (const std::string force : {"max(-y, 0)^1.5", "(if y < 0 then (-y)^1.5 else 0)"}) {
    expect_report(R"(state y = 1, v = 0
        report r = v^2 / 2 + 9.81 * y + 4e5 * max(-y, 0)^2.5; run until = 10
        y' = v; v' = -9.81 + 1e6 * )" +
                      force,
                  9.81, 1e-5);
  }
}

TEST(Roots, AWeirSpillsAndFallsDryAgain) {
  expect_report(R"(state h = 0, spilt = 0
      let weir = if h > 1 then sqrt(20 * (h - 1)) else 0
      h' = cos(t) + 0.2 - weir; spilt' = weir
      report r = h + spilt; run until = 30)",
                std::sin(30) + 6, 1e-6);
}

TEST(Roots, AGuardMayHaveACusp) {
  expect_report(R"(state x = -1; x' = 1
      when cusp: sqrt(abs(x)) <= 0 { }
      report r = count(cusp); run until = 3)",
                1, 0);
}

TEST(Roots, AStatisticMayRunUpToTheEdgeOfItsDomain) {
  expect_report("report r = integral(sqrt(4 - t)); run until = 4", 16.0 / 3, 1e-9);
}

TEST(Roots, AStatisticOutlastsItsArgumentsUnderflow) {
  EXPECT_NEAR(run_text(R"(state x = 3, y = 0; x' = -x / 2
      report r = integral(hypot(x, y)); run until = 1e6)")["r"],
              6, 1e-9);
}

TEST(Checks, OnAContactDistanceSurviveGlancingCollisions) {
  EXPECT_EQ(failure_of(R"(world(size = [3, 3])
      ball a(position = [1, 1], velocity = [1, 0.7], radius = 0.4)
      ball b(position = [2, 2], velocity = [-0.3, 1], radius = 0.4)
      check hypot(a.x - b.x, a.y - b.y) >= 0.8; run until = 200)"),
            "");
}

TEST(Decays, AStateThatDiesAwayDoesNotCrossItsLimit) {
  const Results epidemic = run_text(R"(state S = 0.99, I = 0.01
      S' = -3 * S * I; I' = 3 * S * I - I
      check I > 0; report I; run until = 300)");
  EXPECT_LT(epidemic["I"], 1e-100);
  EXPECT_EQ(failure_of("state x = 0.1; x' = x * (1 - x); check x <= 1; run until = 500"), "");
}

TEST(Runaways, ReachAThresholdOnTheWay) {
  expect_report(R"(state x = 0; x' = exp(x)
      when spike: x >= 200 { x := 0 }
      report r = count(spike); run until = 3.5)",
                3, 0);
  expect_report(R"(state x = 1, v = 0; x' = v; v' = -1 / x^2
      when x <= 0 { stop }
      report r = t; run until = 2)",
                pi / std::sqrt(8), 1e-7);
}

TEST(Runaways, AtTheEdgeOfADomainAreInvalid) {
  EXPECT_THAT(failure_of("state y = 1, z = 0; y' = -1; z' = log(y); run until = 2"),
              AllOf(StartsWith("invalid"), HasSubstr("'z'"), HasSubstr("log(")));
}

TEST(Switches, MayHoldACornerThatTheStateCrosses) {
  expect_report(R"(state r = 1, v = 0; r' = v
      v' = if abs(v) < 5 then -1 else 0
      at 0 { v := 1 }
      report r; run until = 4)",
                -3, 1e-9);
}

TEST(Switches, MaySlideAlongACorner) {
  expect_report(R"(state r = 0, i = 0
      let u = 5 * (1 - r) + i
      r' = min(max(u, -1.2), 1.2) - r
      i' = if abs(u) < 1.2 then 20 * (1 - r) else 0
      report r; run until = 30)",
                1, 1e-6);
}

TEST(Switches, ThatNoComparisonShowsFailByName) {
  EXPECT_THAT(failure_of(R"(state u = 3, v = 4
                  u' = -u / hypot(u, v); v' = -v / hypot(u, v); run until = 10)"),
              AllOf(StartsWith("invalid"), HasSubstr("'u, v' makes no headway at t = 5")));
}

TEST(PileUps, AreSeenWhereTheLastGapLeavesTheConditionTrue) {
  EXPECT_THAT(failure_of(R"(state next = 1, gap = 1
                  when tick: t >= next { gap := gap / 2; next += gap }; run until = 3)"),
              AllOf(StartsWith("zeno"), HasSubstr("'tick'"), HasSubstr("t = 2")));
}

TEST(PileUps, IncludeADeadBounceOffAnEquality) {
  EXPECT_THAT(failure_of(R"(state y = 1, v = 0; y' = v; v' = -2
                  when bounce: y == 0 { v := 0 }; run until = 3)"),
              AllOf(StartsWith("zeno"), HasSubstr("t = 1")));
}

TEST(Lags, MayVaryInAStatesOwnDerivative) {
  // Past t = 2 the derivative is the first piece, 1 + t / 2 - 1.
  expect_report("state r = 1; r' = delay(r, 1 + t / 2); report r; run until = 4", 6, 1e-8);
}

TEST(Lags, MayDependOnTheStateThatReadsThem) {
  // r = 1 + t until t = 1 + r / 2, at 3. Then r' = t - r / 2, so r = 2 t - 4 + 2 exp((3 - t) / 2).
  expect_report("state r = 1; r' = delay(r, 1 + r / 2); report r; run until = 5",
                6 + 2 * std::exp(-1), 1e-7);
}

TEST(Explanations, NameAModesArms) {
  const LoadedModel loaded =
      load_model_text("state x = 1; mode m { rising { x' = 1 } falling { x' = -x } }");
  EXPECT_THAT(Simulation(loaded.model).explain().at(0).detail,
              AllOf(HasSubstr("in rising: "), HasSubstr("in falling: ")));
}

}  // namespace
}  // namespace saltus::test
