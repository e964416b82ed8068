// States that come to zero, where the tolerance cannot tell their sign.

#include <numbers>

#include "model_text.hpp"

namespace saltus::test {
namespace {

class NearZero : public testing::TestWithParam<Method> {
 protected:
  static Results run(const std::string& text) {
    const LoadedModel loaded = load_model_text(text);
    Options options = loaded.options;
    options.method = GetParam();
    return run_loaded(loaded, options);
  }
};

INSTANTIATE_TEST_SUITE_P(Methods, NearZero, testing::Values(Method::automatic, Method::odeint));

TEST_P(NearZero, AStateThatDiesAwayKeepsItsSign) {
  for (const std::string model :
       {"state x = 1, y = 1; x' = -x * y; y' = sin(t) - 0.01 * x * y",
        "state x = 1, y = 0; x' = y - 1000 * x; y' = 1000 * x - 2 * y - y^2",
        "let x = c[1]; for k in 1..40 { state c[k] = 1; c[k]' = c[mod(k, 40) + 1] / 10 - c[k] }"}) {
    const Results results =
        run(model + "; when gone: x <= 0 { }; report x, least = lowest(x); run until = 200");
    EXPECT_TRUE(results.firings.empty()) << model;
    EXPECT_GT(results["least"], 0) << model;
    EXPECT_LT(results["x"], 1e-11) << model;
  }
}

TEST_P(NearZero, AnEpidemicStaysOverDownToUnderflow) {
  const Results results = run(R"(
    state S = 999, I = 1
    S' = -S * I / 2000; I' = S * I / 2000 - I / 5
    report least = lowest(I); run until = 20000)");
  EXPECT_GE(results["least"], 0);
}

TEST_P(NearZero, AFaintStateCrossesIfItsRateSaysSo) {
  const Results results = run(R"(
    state x = 1e-12, still = 1e-13
    x' = -1e-13 - x^2 * still; still' = 0 * x
    when gone: x <= 0 { }; run until = 20)");
  EXPECT_THAT(results.firings.at("gone"), testing::ElementsAre(testing::DoubleNear(10, 1e-6)));
}

TEST_P(NearZero, FaintStatesThatDriveEachOtherKeepCrossing) {
  // Long steps take both across at once. Within the tolerance, the period is only roughly right.
  for (const std::string start : {"x = 1e-11, v = 0", "x = 1e-12, v = 1e-12", "x = 1e-15, v = 0"}) {
    const Results results = run("state " + start + R"(
      x' = v; v' = -sin(x); when down: x <= 0 { }; report n = count(down); run until = 100)");
    EXPECT_NEAR(results["n"], 16, 1) << start;
  }
}

TEST(NearZeroSeries, FollowAFaintOscillation) {
  const Results results = run_text(R"(
    state x = 1e-13, v = 0
    x' = v; v' = -x - x^3
    when down: x <= 0 { }; run until = 100)");
  ASSERT_EQ(results.firings.at("down").size(), 16);
  EXPECT_NEAR(results.firings.at("down").back(), 30.5 * std::numbers::pi, 1e-3);
}

TEST_P(NearZero, AStatisticGetsPastADivisorThatStaysAtZero) {
  const Results results = run(R"(
    state x = 0, y = 1, feed = 0
    x' = feed - (1 - feed) * x * y; y' = -y - x * y
    at 4 { feed := 1 }
    report least = lowest(1 / x); run until = 5)");
  EXPECT_NEAR(results["least"], 1, 1e-9);
}

TEST_P(NearZero, TanksDrainStayEmptyAndFillAgain) {
  const std::string tanks = R"(
    state h = 2, g = 1, out = 0, tap = 0
    let spill = 0.3 * sqrt(h) / (1 + h)
    h' = tap - spill; g' = spill - 0.5 * sqrt(g); out' = 0.5 * sqrt(g)
    at 100 { tap := 1 }
    report h, g, out, total = h + g + out; run until = )";
  const Results empty = run(tanks + "99");
  EXPECT_EQ(empty["h"], 0);
  EXPECT_NEAR(empty["g"], 0, 1e-12);
  EXPECT_NEAR(empty["out"], 3, 1e-7);
  EXPECT_NEAR(run(tanks + "110")["total"], 13, 1e-7);
}

TEST_P(NearZero, ATankFillsFromEmpty) {
  EXPECT_NEAR(run("state h = 0; h' = t - sqrt(h); report h; run until = 3")["h"], 2.25, 1e-7);
  const std::string showers = "state h = 0; h' = max(sin(t), 0) - sqrt(h); report h; run until = ";
  EXPECT_NEAR(run(showers + "2 + 10 * pi")["h"], run(showers + "2")["h"], 1e-7);
}

TEST_P(NearZero, ATankThatIsPumpedPastEmptyStillFails) {
  EXPECT_THAT([] { run("state h = 2; h' = -1 - sqrt(h); run until = 9"); },
              testing::ThrowsMessage<RunError>(testing::HasSubstr("'h' is not a number")));
}

}  // namespace
}  // namespace saltus::test
