#include <gmock/gmock.h>

#include <bit>
#include <numeric>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/experiments/experiment.hpp>

namespace saltus {
namespace {

using testing::ElementsAre;

/// Counts arrivals at rate 1, and ends at the fifth.
struct Arrivals {
  Arrivals() {
    const Stream gaps = model.stream("gaps");
    every(
        model, [gaps](Run& run) { return run[gaps].exponential(); },
        [n = n](Run& run) {
          run.add(n, 1);
          if (run[n] == 5) run.stop();
        })
        .named("arrival");
  }

  Model model;
  Variable n = model.state("n");
};

/// One uniform draw, and no clock.
struct Draw {
  Model model;
  Variable u =
      model.state("u", [stream = model.stream("u")](Run& run) { return run[stream].uniform(); });
};

/// A state that is the replication's number, from 1.
Variable numbered(Model& model) {
  return model.state("number",
                     [](Run& run) { return static_cast<double>(run.options().replication + 1); });
}

std::vector<std::uint64_t> bits_of(const Results& results) {
  std::vector<double> numbers = results.series.cells;
  numbers.insert(numbers.end(), results.replications.cells.begin(),
                 results.replications.cells.end());
  for (const Estimate& report : results.reports) {
    numbers.insert(numbers.end(), {report.value, report.stdev, report.low, report.high});
  }
  numbers.push_back(results.time);
  std::vector<std::uint64_t> bits{results.completed, results.work.firings, results.log.size()};
  for (const double number : numbers) bits.push_back(std::bit_cast<std::uint64_t>(number));
  return bits;
}

TEST(Replications, GiveTheSameBitsOnAnyNumberOfThreads) {
  const Arrivals arrivals;
  Experiment experiment{.replications = 3000,
                        .threads = 1,
                        .reports = {{"end", clock_time}},
                        .columns = {{"n", arrivals.n}, {"t", clock_time}},
                        .gap = 2};
  const auto alone = bits_of(run_experiment(arrivals.model, experiment));
  for (const unsigned threads : {2U, 3U, 8U}) {
    experiment.threads = threads;
    EXPECT_EQ(bits_of(run_experiment(arrivals.model, experiment)), alone) << threads;
  }
}

TEST(Replications, AreTheSameAloneAsAmongOthers) {
  const Arrivals arrivals;
  const Results all =
      run_experiment(arrivals.model, {.replications = 50, .reports = {{"end", clock_time}}});
  const Results one = run_experiment(
      arrivals.model, {.options = {.replication = 36}, .reports = {{"end", clock_time}}});
  EXPECT_THAT(one.replications.cells, ElementsAre(37, all.replications.column("end").at(36)));
}

TEST(Replications, MatchTheErlangDistribution) {
  const Arrivals arrivals;
  const Results results =
      run_experiment(arrivals.model, {.replications = 4000, .reports = {{"end", clock_time}}});
  const Estimate& end = results.report("end");
  EXPECT_EQ(results.status, Status::stopped);
  EXPECT_NEAR(end.value, 5, 4 * std::sqrt(5.0 / 4000));
  EXPECT_NEAR(end.stdev, std::sqrt(5), 4 * std::sqrt(5 * 3.2 / 4 / 4000));
  EXPECT_EQ(results.count("arrival"), 5);
  EXPECT_EQ(results.log.size(), 5);
}

TEST(Replications, GiveStudentsIntervalOrWilsonsAndSkipWhatWasNotObserved) {
  Model model;
  const Variable k = numbered(model);
  const Results results = run_experiment(
      model, {.replications = 10, .reports = {{"k", k}, {"never", k > 10}, {"late", sqrt(k - 9)}}});
  // Student's 97.5% point for 9 degrees of freedom is 2.262157, and the normal's 1.959964.
  EXPECT_NEAR(results.report("k").half_width, 2.262157 * std::sqrt(55.0 / 6 / 10), 1e-6);
  EXPECT_EQ(results.report("k").low, 5.5 - results.report("k").half_width);
  EXPECT_EQ(results.report("never").half_width, 0);
  EXPECT_NEAR(results.report("never").high, 1 / (1 + 10 / (1.959964 * 1.959964)), 1e-6);
  EXPECT_EQ(results.report("late").value, 0.5);
  EXPECT_EQ(results.report("late").observations, 2);
}

TEST(Replications, TakeAnAntitheticIntervalFromThePairs) {
  const Draw draw;
  const Results results =
      run_experiment(draw.model, {.options = {.sampling = Sampling::antithetic},
                                  .replications = 2000,
                                  .reports = {{"u", draw.u}, {"square", draw.u * draw.u}}});
  EXPECT_NEAR(results.report("u").value, 0.5, 1e-15);
  EXPECT_LT(results.report("u").half_width, 1e-15);
  // The mean of u^2 and (1 - u)^2 has variance 1/180.
  const double half_width = 1.96 * std::sqrt(1.0 / 180 / 1000);
  EXPECT_NEAR(results.report("square").half_width, half_width, 0.07 * half_width);
}

TEST(Replications, KeepTheLastValuesOfThoseThatHaveEnded) {
  Model model;
  const Variable k = numbered(model);
  const Variable n = model.state("n");
  every(model, 1, [=](auto& run) {
    run.add(n, 1);
    if (run[n] == run[k]) run.stop();
  });
  const Results grid = run_experiment(model, {.replications = 4, .columns = {{"n", n}}, .gap = 1});
  EXPECT_THAT(grid.series.column("n.mean"), ElementsAre(0, 1, 1.75, 2.25, 2.5));
  EXPECT_THAT(grid.series.column("n.p50"), ElementsAre(0, 1, 2, 2.5, 2.5));
  EXPECT_THAT(grid.series.column("n.p95"), ElementsAre(0, 1, 2, 3, 4));

  const Results ends = run_experiment(model, {.replications = 4, .columns = {{"n", n}}});
  EXPECT_THAT(ends.series.column("time"), ElementsAre(0, 2.5));
  EXPECT_THAT(ends.series.column("n.p05"), ElementsAre(0, 1));
}

TEST(Replications, EndAtTheFirstThatFailsWhicheverThreadFindsIt) {
  Model model;
  const Variable k = numbered(model);
  model.state("root", sqrt(700 - k));
  for (const unsigned threads : {1U, 4U}) {
    const Results results = run_experiment(
        model,
        {.replications = 5000, .threads = threads, .reports = {{"k", k}}, .columns = {{"k", k}}});
    EXPECT_EQ(results.status, Status::failed);
    EXPECT_THAT(results.error, testing::Optional(testing::Property(
                                   &RunError::what, testing::StartsWith("in replication 701: "))));
    EXPECT_EQ(results.completed, 700);
    EXPECT_EQ(results.report("k").value, 350.5);
    EXPECT_THAT(results.series.column("k.mean"), ElementsAre(350.5));
  }
}

TEST(Replications, KeepThoseThatWereDoneBeforeAnInterruption) {
  Model model;
  const Variable k = numbered(model);
  const Results results = run_experiment(
      model, {.replications = 1'000'000'000'000, .threads = 3, .reports = {{"k", k}}},
      {.progress = [](const Progress& progress) { return progress.completed == 0; }});
  EXPECT_EQ(results.status, Status::interrupted);
  std::vector<double> numbers(results.completed);
  std::iota(numbers.begin(), numbers.end(), 1);
  EXPECT_EQ(results.replications.column("k"), numbers);
  EXPECT_EQ(results.report("k").value, (numbers.back() + 1) / 2);
}

TEST(Replications, AreInterruptedWhileAnotherThreadsRunNeverEnds) {
  Model model;
  const Variable k = numbered(model);
  every(model, 1, [=](auto& run) {
    if (run[k] != 3) run.stop();
  });
  const Results results = run_experiment(model, {.replications = 100'000, .threads = 4},
                                         {.progress = [](const Progress&) { return false; }});
  EXPECT_EQ(results.status, Status::interrupted);
  EXPECT_LE(results.completed, 2);
}

TEST(Replications, PassOnAUsersExceptionFromAnyThread) {
  Model model;
  const Variable k = numbered(model);
  at(model, 1, [=](auto& run) {
    if (run[k] >= 300) throw std::range_error("mine");
  });
  EXPECT_THROW(run_experiment(model, {.replications = 1000, .threads = 4}), std::range_error);
}

}  // namespace
}  // namespace saltus
