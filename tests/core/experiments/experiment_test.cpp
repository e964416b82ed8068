#include <gmock/gmock.h>

#include <saltus/core/events/timers.hpp>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/core/variables/explicit_curves.hpp>

namespace saltus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A line of slope 1, which a "reset" takes back to 0 every 2.
struct Sawtooth {
  Sawtooth() {
    const Action rise = [x = x](Run& run) { follow(run, x, {0, 1}); };
    at(model, 0, rise);
    every(model, 2, rise).named("reset");
  }

  Model model;
  Variable x = curve(model, "x");
};

TEST(Experiment, GivesTheReportsSeriesAndLogOfOneRun) {
  const Sawtooth saw;
  const Results results = run_experiment(
      saw.model,
      {.until = 5, .reports = {{"twice", 2 * saw.x}}, .columns = {{"x", saw.x}}, .intervals = 5});
  EXPECT_EQ(results.status, Status::finished);
  EXPECT_EQ(results.time, 5);
  EXPECT_EQ(results.report("twice").value, 2);
  EXPECT_TRUE(std::isnan(results.report("twice").half_width));
  EXPECT_EQ(results.count("reset"), 2);
  EXPECT_THAT(results.series.column("time"), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(results.series.column("x"), ElementsAre(0, 1, 0, 1, 0, 1));
  ASSERT_EQ(results.log.size(), 2);
  EXPECT_EQ(results.log[1].time, 4);
  EXPECT_THROW(results.report("thrice"), ModelError);
}

TEST(Experiment, PutsRowsAtTheDecimalsThatWereMeant) {
  const Sawtooth saw;
  const Results results =
      run_experiment(saw.model, {.until = 0.3, .columns = {{"time", saw.x}}, .gap = 0.1});
  EXPECT_THAT(results.series.names, ElementsAre("time.clock", "time"));
  EXPECT_THAT(results.series.column("time.clock"), ElementsAre(0, 0.1, 0.2, 0.3));
}

TEST(Experiment, HasFiveHundredIntervalsUnasked) {
  const Sawtooth saw;
  EXPECT_EQ(run_experiment(saw.model, {.until = 0.7, .columns = {{"x", saw.x}}}).series.size(),
            501);
  EXPECT_EQ(run_experiment(saw.model, {.until = 0, .columns = {{"x", saw.x}}}).series.size(), 1);
}

TEST(Experiment, RecordsTheStartAndTheEndOfAnOpenRun) {
  Sawtooth saw;
  at(saw.model, 3.5, [](auto& run) { run.stop(); });
  const Results results = run_experiment(saw.model, {.columns = {{"x", saw.x}}});
  EXPECT_EQ(results.status, Status::stopped);
  EXPECT_THAT(results.series.cells, ElementsAre(0, 0, 3.5, 1.5));
}

TEST(Experiment, KeepsAllThatAFailedRunHad) {
  Sawtooth saw;
  at(saw.model, 2.5, [](auto& run) { run.schedule_in(-1, {}); });
  const Results results = run_experiment(
      saw.model, {.until = 9, .reports = {{"x", saw.x}}, .columns = {{"x", saw.x}}, .gap = 1});
  EXPECT_EQ(results.status, Status::failed);
  EXPECT_THAT(results.error, testing::Optional(testing::Property(&RunError::time, 2.5)));
  EXPECT_EQ(results.report("x").value, 0.5);
  EXPECT_EQ(results.count("reset"), 1);
  EXPECT_THAT(results.series.column("x"), ElementsAre(0, 1, 0));
}

TEST(Experiment, FailsOnAReportThatCannotBeRead) {
  const auto unreadable = [](const auto&) -> double { throw ModelError("no such row"); };
  const Results results =
      run_experiment(Model(), {.reports = {{"bad", unreadable}, {"good", Expr(1)}}});
  EXPECT_THAT(results.error, testing::Optional(testing::Property(
                                 &RunError::what, testing::StrEq("in report 'bad': no such row"))));
  EXPECT_EQ(results.report("good").value, 1);
}

TEST(Experiment, StreamsRowsWithoutKeepingThem) {
  const Sawtooth saw;
  int rows = 0;
  const Results results =
      run_experiment(saw.model, {.until = 9, .columns = {{"x", saw.x}}, .keeps_tables = false},
                     {.series_row = [&](std::span<const double>) { ++rows; }});
  EXPECT_EQ(rows, 501);
  EXPECT_EQ(results.series.size() + results.log.size() + results.replications.size(), 0);
}

TEST(Experiment, IsInterruptedAmongEndlessEvents) {
  const Sawtooth saw;
  const Results results =
      run_experiment(saw.model, {}, {.progress = [](const Progress&) { return false; }});
  EXPECT_EQ(results.status, Status::interrupted);
  EXPECT_GT(results.time, 0);
  EXPECT_EQ(results.count("reset"), results.time / 2);
}

TEST(Experiment, IsInterruptedAmongSamplesWithNoEvent) {
  const Results results =
      run_experiment(Model(), {.until = 1e15, .columns = {{"one", 1}}, .gap = 1},
                     {.progress = [](const Progress&) { return false; }});
  EXPECT_EQ(results.status, Status::interrupted);
  EXPECT_EQ(results.time + 1, results.series.size());
}

TEST(Experiment, RefusesWhatMakesNoSense) {
  const auto refuses = [](const Experiment& experiment, const char* cause) {
    EXPECT_THAT([&] { run_experiment(Model(), experiment); },
                ThrowsMessage<ModelError>(HasSubstr(cause)));
  };
  refuses({.until = -1}, "'until' is -1");
  refuses({.options = {.warmup = -1}}, "'warmup' is -1");
  refuses({.replications = 0}, "'replications' is 0");
  refuses({.intervals = 10}, "give 'until'");
  refuses({.gap = 0}, "'every' is 0");
  refuses({.options = {.sampling = Sampling::antithetic}, .replications = 3}, "even");
  refuses({.until = 1, .replications = 10'000, .columns = {{"a", 1}}, .intervals = 1'000'000},
          "fewer points");
}

}  // namespace
}  // namespace saltus
