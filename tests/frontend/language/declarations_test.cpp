#include <cmath>
#include <saltus/continuous/continuous.hpp>

#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::StartsWith;

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

TEST(Declarations, GiveTheSameBitsAsTheLibrary) {
  Model model;
  const Variable prey = model.state("prey", 1.0);
  const Variable foxes = model.state("foxes", 1.0);
  derivative(model, prey, 1.5 * prey - prey * foxes);
  derivative(model, foxes, prey * foxes - 3.0 * foxes);
  when(model, prey >= 5.0, [=](saltus::Run& run) {
    run.set(prey, 1);
    run.add(foxes, 1);
  });
  Simulation twin(model);
  twin.run_until(10);
  EXPECT_EQ(twin[prey], run_text(R"(
    state prey = 1, foxes = 1
    prey' = 1.5 * prey - prey * foxes
    foxes' = prey * foxes - 3 * foxes
    when prey >= 5 { prey := 1; foxes += 1 }
    report prey
    run until = 10)")["prey"]);
}

TEST(Declarations, BringABallToRest) {
  const Results results = run_text(R"(
    param g = 10, e = 0.5
    state y = 5, v = 0, rested = 0
    mode motion {
      flying {
        y' = v; v' = -g
        when bounce: y <= 0 { v := -e * v } settle { motion := resting; rested := t }
      }
      resting { }
    }
    check y >= 0
    report rested, at_rest = resting == motion
    run until = 10)");
  EXPECT_NEAR(results.firings.at("bounce").at(2), 2.5, 1e-12);
  EXPECT_NEAR(results["rested"], 3, 1e-9);
  EXPECT_EQ(results["at_rest"], 1);
}

TEST(Declarations, NestModesInLoopsAndArms) {
  const Results results = run_text(R"(
    mode power {
      on {
        for k in 1..2 {
          mode lamp[k] { dark { } lit { glow[k]' = 1 } }
          state glow[k] = 0
          every flip: k { lamp[k] := if lamp[k] == dark then lit else dark }
        }
        when count(flip) >= 4 { power := off }
      }
      off { }
    }
    report glow
    run until = 10)");
  EXPECT_THAT(results.firings.at("flip"), ElementsAre(1, 2, 2, 3));
  EXPECT_NEAR(results["glow[1]"], 1, 1e-12);
  EXPECT_NEAR(results["glow[2]"], 1, 1e-12);
}

TEST(Declarations, SetTimers) {
  const Results results = run_text(R"(
    param first = 7
    state gap = 1
    at once: first / 2 { }
    every shift: 24 from first { }
    every slower: gap { gap := 3 * gap }
    run until = 35)");
  EXPECT_THAT(results.firings.at("once"), ElementsAre(3.5));
  EXPECT_THAT(results.firings.at("shift"), ElementsAre(7, 31));
  EXPECT_THAT(results.firings.at("slower"), ElementsAre(1, 4, 13));
}

TEST(Declarations, DelayACurve) {
  EXPECT_NEAR(run_text("state y = 1\ny' = -delay(y, 1)\nreport y\nrun until = 2")["y"], -0.5, 1e-9);
}

TEST(Declarations, QuoteABrokenCheck) {
  EXPECT_THAT(failure_of("state x = 1\nx' = -1\ncheck 2*x > 1\nrun until = 5"),
              AllOf(StartsWith("check"), HasSubstr("2*x > 1")));
}

TEST(Reports, CoverTheTimeSinceTheWarmUp) {
  const Results results = run_text(R"(
    let y = (t - 2) * (6 - t)
    every tick: 1 from 0.5 { }
    report a = mean(y), b = integral(y), c = highest(y), d = time_of_highest(y), e = lowest(y),
      f = stdev(t), g = mean(t > 5), h = count(tick), i = highest(count(tick))
    run until = 6, warmup = 2)");
  std::vector<double> values;
  values.reserve(results.reports.size());
  for (const auto& [name, value] : results.reports) values.push_back(value);
  EXPECT_THAT(values, Pointwise(DoubleNear(1e-12),
                                {8. / 3, 32. / 3, 4., 4., 0., 4 / std::sqrt(12), 0.25, 4., 6.}));
}

TEST(Reports, AreNotANumberWithNothingObserved) {
  EXPECT_TRUE(std::isnan(run_text("state x = 1\nreport m = mean(x)")["m"]));
}

TEST(Reports, TakeTheBlendOfASurfaceBeingSlidAlong) {
  const Results results = run_text(
      "state x = 0.1\nx' = 0.5 - sign(x)\nreport s = sign(x) + 0 * mean(x)\nrun until = 1");
  EXPECT_NEAR(results["s"], 0.5, 1e-9);
}

TEST(Results, KeepWhatTheFileSaysToRecordAndDraw) {
  const std::string model = "for k in 1..2 { state x[k] = k }\nmode m { a { } }\nstate y = 0\n";
  EXPECT_THAT(names_of(load_model_text(model).columns), ElementsAre("x[1]", "x[2]", "m", "y"));
  const std::string text =
      model +
      "record x[1 + 1], gap = x[2] - y, 2 * y every 0.25\nplot x against y\nanimate [x[1], y]";
  const LoadedModel loaded = load_model_text(text);
  EXPECT_THAT(names_of(loaded.columns), ElementsAre("x[2]", "gap", "2 * y"));
  EXPECT_EQ(Simulation(loaded.model)[loaded.columns[1].value], 2);
  EXPECT_EQ(loaded.record_every, 0.25);
  EXPECT_THAT(names_of(loaded.plots.at(0).curves), ElementsAre("x[1]", "x[2]"));
  EXPECT_TRUE(loaded.plots[0].against);
  EXPECT_EQ(loaded.animation.at(0).y.name, "y");
  EXPECT_THAT(names_of(load_model_text(text, {.record = "y,x"}).columns),
              ElementsAre("y", "x[1]", "x[2]"));
  EXPECT_THAT(errors_in(text, {.record = "y,z"}), HasSubstr("unknown name 'z'"));
}

TEST(Results, KeepTheDefaultsForARun) {
  const LoadedModel loaded = load_model_text(
      "param d = 4\nrun until = 2 * d, from = -1, seed = 5, replications = 3\nrun warmup = 2, rtol "
      "= 1e-6, atol = 1e-8",
      {{"d=5"}});
  EXPECT_EQ(loaded.until, 10);
  EXPECT_EQ(loaded.replications, 3);
  EXPECT_EQ(loaded.options.from, -1);
  EXPECT_EQ(loaded.options.seed, 5);
  EXPECT_EQ(loaded.options.warmup, 2);
  EXPECT_EQ(loaded.options.tolerance.relative, 1e-6);
  EXPECT_EQ(loaded.options.tolerance.absolute, 1e-8);
  EXPECT_FALSE(loaded.needs_until);
  EXPECT_THAT(load_model_text("state x = 0\nx' = 1").until_error, StartsWith("model.sal:2:1: "));
  EXPECT_FALSE(load_model_text("state x = 0\nx' = 1\nwhen x > 1 { stop }").needs_until);
}

}  // namespace
}  // namespace saltus::test
