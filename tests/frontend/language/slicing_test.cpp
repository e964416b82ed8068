#include <saltus/core/comparison/comparison.hpp>

#include "model_text.hpp"
#include "support/scratch.hpp"

namespace saltus {
namespace {

Comparison compare_text(std::string_view text, std::vector<double> slices) {
  const LoadedModel loaded = load_model_text(text);
  Experiment experiment{.until = *loaded.until, .replications = loaded.replications};
  for (const auto& [name, value] : loaded.reports) experiment.reports.push_back({name, value});
  return compare_slices(loaded.model, experiment, {.slices = std::move(slices)});
}

/// Slicing is of the first order: a hundredth of the slice leaves far less than a tenth of the
/// error.
void expect_convergence(const Comparison& comparison, double last_error) {
  const std::span<const Comparison::Row> rows = comparison.sliced();
  ASSERT_EQ(rows.size(), 3);
  EXPECT_LT(rows[1].error, rows[0].error);
  EXPECT_LT(rows[2].error, rows[1].error);
  EXPECT_LT(rows[2].error, rows[0].error / 10);
  EXPECT_LT(rows[2].error, last_error);
}

TEST(Slicing, ApproachesNextEventForABall) {
  const Comparison comparison = compare_text(R"(
    state y = 10, v = 0
    y' = v
    v' = -9.81
    when bounce: y <= 0 { v := -0.8 * v }
    report y, v
    run until = 6)",
                                             {0.01, 0.001, 0.0001});
  expect_convergence(comparison, 0.005);
  EXPECT_EQ(comparison.rows[3].missed, 0);
  EXPECT_LT(comparison.rows[3].worst_time_error, 0.001);
}

TEST(Slicing, ApproachesNextEventForAQueue) {
  const Comparison comparison = compare_text(R"(
    resource desk(capacity = 1)
    every arrive: exponential(mean = 1) {
      state arrived = t
      use desk { wait served: exponential(mean = 0.7) }
      tally stay = t - arrived
    }
    report stay = mean(stay), load = mean(desk.busy)
    run until = 100, replications = 4)",
                                             {0.2, 0.02, 0.002});
  expect_convergence(comparison, 0.01);
  EXPECT_GT(comparison.rows[1].differences[0].value, 0);  // Each service is rounded up.
}

TEST(Slicing, ApproachesNextEventForABirthProcess) {
  const Comparison comparison = compare_text(R"(
    state X = 10
    jump birth: X -> 2 X @ X
    report X
    run until = 2, replications = 200)",
                                             {0.5, 0.05, 0.005});
  expect_convergence(comparison, 0.01);
  // With the rate held through each slice, the mean grows as compound interest does.
  for (const Comparison::Row& row : comparison.sliced()) {
    const double shortfall = 10 * (std::pow(1 + row.slice, 2 / row.slice) - std::exp(2));
    EXPECT_NEAR(row.differences[0].value, shortfall, 2 * row.differences[0].half_width);
  }
}

TEST(Slicing, ApproachesNextEventForACollision) {
  const Comparison comparison = compare_text(R"(
    ball a(position = [0, 0], velocity = [1, 0], radius = 0.5)
    ball b(position = [2.0123, 0.6], radius = 0.5)
    when strike: hit(a, b) { }
    report x = b.x, y = b.y, left = a.vx
    run until = 4)",
                                             {0.1, 0.01, 0.001});
  expect_convergence(comparison, 0.005);
  for (const Comparison::Row& row : comparison.sliced()) EXPECT_LT(row.worst_time_error, row.slice);
}

test::Results run_sliced(std::string_view text, double slice) {
  return test::run_loaded(load_model_text(text), {.slice = slice});
}

TEST(Slicing, WithoutAnEndTimeWaitsForACrossingThatIsToCome) {
  const auto end_of = [](const std::string& text) {
    return run_sliced(text + "\nreport end = t", 0.5)["end"];
  };
  EXPECT_EQ(end_of("when t >= 7.2 { }"), 7.5);
  EXPECT_EQ(end_of("when t^2 - 4 * t >= 1 { }"), 4.5);
  EXPECT_EQ(end_of("when sin(t) > 2 { }"), 0);
  EXPECT_EQ(end_of("when peak: sin(t) > 0.5 { }\nwhen count(peak) == 2 { stop }"), 7);
  EXPECT_EQ(end_of("at 0 { wait until t >= 3.2 }"), 3.5);
  EXPECT_EQ(end_of(R"(
    ball a(position = [0], velocity = [1], radius = 0.5)
    ball b(position = [2], radius = 0.5)
    when b.x >= 5.2 { stop })"),
            4.5);
  EXPECT_LT(end_of("ball a(position = [0], velocity = [-1], radius = 1)\nwhen a.x > 1 { }"), 2);
}

TEST(Slicing, ABodyComesToRestOnAFloor) {
  const test::Results results = run_sliced(R"(
    world(gravity = [0, -10], restitution = 0.5)
    wall floor(point = [0, 0], normal = [0, 1])
    ball a(position = [0, 5.5], radius = 0.5)
    report end = t, y = a.y, speed = a.speed)",
                                           0.001);
  EXPECT_NEAR(results["end"], 3, 0.02);  // The fall, and then 1 + 1/2 + 1/4 and so on.
  EXPECT_NEAR(results["y"], 0.5, 1e-12);
  EXPECT_EQ(results["speed"], 0);
}

TEST(Slicing, ReachesTheVeryEndOfATable) {
  const test::Scratch scratch;
  scratch.write("rain.csv", "day,mm\n0,1\n168,1\n");
  const LoadedModel loaded = load_model_text(R"(
    let rain = table("rain.csv", x = "day", y = "mm")
    state water = 0
    water' = rain(t)
    report water
    run until = 168)",
                                             {}, scratch.path("m.sal"));
  EXPECT_NEAR(test::run_loaded(loaded, {.slice = 0.05})["water"], 168, 1e-9);
}

TEST(Slicing, SeesAPeakThatLastsOneTickAtATablesCorner) {
  const test::Scratch folder;
  folder.write("rain.csv", "day,mm\n0,0\n1,3\n2,-2\n3.5,4\n5,4\n");
  const LoadedModel loaded = load_model_text("let rain = table(\"" + folder.path("rain.csv") +
                                             "\", outside = hold)\n"
                                             "when wet: rain(t) >= 3 { }; run until = 5");
  EXPECT_THAT(test::run_loaded(loaded, {.slice = 0.25}).firings["wet"],
              testing::ElementsAre(1, 3.25));
}

}  // namespace
}  // namespace saltus
