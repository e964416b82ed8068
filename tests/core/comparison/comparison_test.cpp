#include <gmock/gmock.h>

#include <saltus/core/comparison/comparison.hpp>
#include <saltus/core/events/timers.hpp>

namespace saltus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> slices_of(const Comparison& comparison) {
  std::vector<double> slices;
  for (const Comparison::Row& row : comparison.sliced()) slices.push_back(row.slice);
  return slices;
}

/// An alarm notes when it rings.
struct Alarm {
  explicit Alarm(double time) {
    at(model, time, [rang = rang](saltus::Run& run) { run.set(rang, run.now()); }).named("ring");
  }

  Model model;
  Variable rang = model.state("rang", 0);
  Experiment experiment{.until = 10, .reports = {{"rang", rang}}};
};

TEST(Comparison, MeasuresEachSliceAgainstNextEvent) {
  const Alarm alarm(2.25);
  const Comparison comparison =
      compare_slices(alarm.model, alarm.experiment, {.slices = {0.25, 20, 2, 2}});
  ASSERT_THAT(slices_of(comparison), ElementsAre(20, 2, 0.25));
  EXPECT_EQ(comparison.next_event().steps, 1);
  EXPECT_EQ(comparison.next_event().events, 1);
  EXPECT_EQ(comparison.rows[1].missed, 1);

  const Comparison::Row& late = comparison.rows[2];
  EXPECT_EQ(late.steps, 5);
  EXPECT_EQ(late.missed, 0);
  EXPECT_EQ(late.worst_time_error, 1.75);
  EXPECT_EQ(late.differences[0].value, 1.75);
  EXPECT_EQ(late.error, 1.75 / 2.25);
  EXPECT_EQ(comparison.first_accurate(), &comparison.rows[3]);
}

TEST(Comparison, PicksARangeAndNarrowsDownOnTheAccuracy) {
  const Alarm alarm(2.2371);  // Seen at 3, 2.3, 2.25, 2.24 and 2.24.
  const Comparison comparison = compare_slices(alarm.model, alarm.experiment, {.accuracy = 0.002});
  EXPECT_THAT(slices_of(comparison), ElementsAre(1, 0.1, 0.05, 0.02, 0.01, 0.001));
  EXPECT_THAT(comparison.verdict(), HasSubstr("A slice of 0.02 is the first to come within 0.2%"));
}

TEST(Comparison, WithoutReportsJudgesByTheEventsAndTheColumns) {
  const Alarm alarm(2.25);
  const Comparison by_events = compare_slices(alarm.model, {.until = 10}, {.slices = {20, 2}});
  EXPECT_EQ(by_events.rows[1].error, 1);
  EXPECT_EQ(by_events.rows[2].error, 0.175);
  EXPECT_EQ(by_events.rows[2].worst, "the times of events");

  const Experiment recorded{.until = 10, .columns = {{"rang", alarm.rang}}};
  EXPECT_EQ(compare_slices(alarm.model, recorded, {.slices = {2}}).rows[1].worst, "'rang'");
}

TEST(Comparison, PairsReplicationsOnTheSameRandomNumbers) {
  Model model;
  const Variable rang = model.state("rang", 0);
  const Stream stream = model.stream("time");
  at(
      model, [=](saltus::Run& run) { return run[stream].uniform(0, 100); },
      [=](saltus::Run& run) { run.set(rang, run.now()); });
  const Experiment experiment{.replications = 400, .reports = {{"rang", rang}}};
  const Comparison comparison = compare_slices(model, experiment, {.slices = {1}});
  // The wait for a tick is uniform on (0, 1), while the time itself spreads 100 times as far.
  const double half_width = 1.966 * std::sqrt(1.0 / 12 / 400);
  const Comparison::Difference& difference = comparison.rows[1].differences[0];
  EXPECT_NEAR(difference.value, 0.5, 2 * half_width);
  EXPECT_NEAR(difference.half_width, half_width, 0.1 * half_width);
  EXPECT_TRUE(comparison.is_random);
}

TEST(Comparison, GivesUpOnASliceThatMissesItsStop) {
  Model model;
  every(model, 0.25, [](saltus::Run& run) {
    if (run.now() == 0.5) run.stop();
  });
  const Comparison comparison = compare_slices(model, {}, {.slices = {1, 0.25}});
  EXPECT_THAT(comparison.rows[1].failure, HasSubstr("does not end"));
  EXPECT_EQ(comparison.rows[2].failure, "");
  EXPECT_EQ(comparison.status, Status::finished);
}

TEST(Comparison, ShortensAnEndlessExperimentToFitTheBudget) {
  Model model;
  every(model, 1.0, [](saltus::Run&) {});
  const Comparison comparison = compare_slices(model, {}, {.slices = {1}, .budget = 0.3});
  EXPECT_TRUE(comparison.is_shortened);
  EXPECT_EQ(comparison.next_event().steps, comparison.experiment.until);
}

TEST(Comparison, GivesUpOnASliceThatOutrunsTheBudget) {
  const Alarm alarm(1);
  const Comparison comparison =
      compare_slices(alarm.model, alarm.experiment, {.slices = {1e-12}, .budget = 0.1});
  EXPECT_THAT(comparison.rows[1].failure, HasSubstr("budget"));
  EXPECT_EQ(comparison.verdict(), "No slice ran to its end.");
}

TEST(Comparison, KeepsItsRowsWhenInterrupted) {
  const Alarm alarm(1);
  const Slicing slicing{.slices = {1, 1e-12, 1e-13},
                        .progress = [](double slice, const Progress&) { return slice != 1e-12; }};
  const Comparison comparison = compare_slices(alarm.model, alarm.experiment, slicing);
  EXPECT_EQ(comparison.status, Status::interrupted);
  EXPECT_THAT(slices_of(comparison), ElementsAre(1, 1e-12));
}

TEST(Comparison, RefusesSlicesAndAccuraciesThatAreNotPositive) {
  const Alarm alarm(1);
  EXPECT_THROW(compare_slices(alarm.model, {}, {.slices = {1, 0}}), ModelError);
  EXPECT_THROW(compare_slices(alarm.model, {}, {.slices = {infinity}}), ModelError);
  EXPECT_THROW(compare_slices(alarm.model, {}, {.accuracy = not_a_number}), ModelError);
}

class Verdict : public testing::Test {
 protected:
  Comparison comparison{
      .accuracy = 0.01,
      .rows = {{.steps = 20, .seconds = 1, .events = 20},
               {.slice = 1, .steps = 10, .seconds = 0.25, .error = 0.3, .worst = "'x'"},
               {.slice = 0.1, .steps = 100, .seconds = 2.5, .error = 0.02, .worst = "'y'"},
               {.slice = 0.01, .steps = 1000, .seconds = 25, .error = 0.002, .worst = "'y'"}}};
};

TEST_F(Verdict, NamesTheFirstAccurateSliceAndItsCost) {
  EXPECT_EQ(comparison.verdict(),
            "A slice of 0.01 is the first to come within 1% of next event; it takes 25 times the "
            "CPU time, and 1000 steps against 20.");
}

TEST_F(Verdict, SaysWhereSlicingIsCheaper) {
  comparison.accuracy = 0.5;
  EXPECT_THAT(comparison.verdict(), HasSubstr("slicing is cheaper, with 25% of the CPU time"));
}

TEST_F(Verdict, NamesTheNearestSliceIfNoneIsAccurate) {
  comparison.accuracy = 0.001;
  EXPECT_THAT(comparison.verdict(), HasSubstr("the nearest, 0.01, is 0.2% off in 'y'"));
}

TEST_F(Verdict, SaysWhatAnAccurateSliceHides) {
  comparison.rows[3].missed = 5;
  EXPECT_THAT(comparison.verdict(), HasSubstr("though it misses 25% of the events"));
  comparison.rows[3].differences = {{.highest_error = 0.03}};
  EXPECT_THAT(comparison.verdict(), HasSubstr("by luck, as the 95% interval reaches 3%"));
  comparison.rows[1].error = 0;
  EXPECT_THAT(comparison.verdict(), HasSubstr("by luck, as 0.1 does not"));
}

}  // namespace
}  // namespace saltus
