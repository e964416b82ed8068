#include <gmock/gmock.h>

#include <thread>

#include "line.hpp"

namespace saltus {
namespace {

using State = SweepCell::State;
using test::exact_text;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Sweeps : public testing::Test, protected test::Line {
 protected:
  SweepResults run(const Sweep& sweep) const { return run_sweep(model, experiment, sweep); }

  void fail_if(const std::function<bool(const saltus::Run&)>& is_bad) {
    at_end = [is_bad](const saltus::Run& run) {
      if (is_bad(run)) throw RunError(Failure::check, 7, "too far");
    };
  }
};

TEST(Steps, AreTheDecimalsThatOneWouldWrite) {
  EXPECT_THAT(steps(0, 0.7, 0.1), ElementsAre(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7));
  EXPECT_THAT(steps(0.3, -0.3, -0.3), ElementsAre(0.3, 0, -0.3));
  EXPECT_THAT(steps(1e-9, 3e-9, 1e-9), ElementsAre(1e-9, 2e-9, 3e-9));
  EXPECT_THAT(steps(0, 1, 0.6), ElementsAre(0, 0.6));
  EXPECT_THAT(steps(2, 2, 1), ElementsAre(2));
  EXPECT_EQ(steps(0, 1, 1.0 / 49).back(), 1);
  EXPECT_THROW(steps(0, 1, 0), ModelError);
  EXPECT_THROW(steps(0, 1, -1), ModelError);
  EXPECT_THROW(steps(0, 1, 1e-12), ModelError);
}

TEST_F(Sweeps, GiveEachCellTheBitsOfItsOwnExperiment) {
  for (const Sampling sampling : {Sampling::independent, Sampling::antithetic}) {
    experiment.options = {.sampling = sampling, .values = {{a, 99}}};
    experiment.reports.resize(1);
    experiment.reports.push_back({"square", u * u * b});
    const SweepResults results = run({.axes = {{"a", {1, 2}}, {"b", {3, 4, 5}}}});
    ASSERT_EQ(results.cells.size(), 6);
    EXPECT_THAT(results.cells[1].point, ElementsAre(1, 4));
    for (const SweepCell& cell : results.cells) {
      experiment.options.values = {{a, cell.point[0]}, {b, cell.point[1]}};
      const Results alone = run_experiment(model, experiment);
      EXPECT_EQ(exact_text(cell.report("y")), exact_text(alone.report("y")));
      EXPECT_EQ(exact_text(cell.report("square")), exact_text(alone.report("square")));
    }
  }
}

TEST_F(Sweeps, GiveTheSameBitsOnAnyNumberOfThreads) {
  fail_if([&](const saltus::Run& run) { return run[a] == 2 && run[u] > 0.999; });
  experiment.threads = 1;
  const SweepResults one = run(test::demanding_sweep());
  EXPECT_EQ(one.status, Status::failed);
  for (const unsigned threads : {2, 7}) {
    experiment.threads = threads;
    EXPECT_EQ(exact_text(run(test::demanding_sweep())), exact_text(one)) << threads;
  }
}

TEST_F(Sweeps, PairEachReplicationWithTheBaselines) {
  const SweepResults results = run({.axes = {{"a", {0, 5}}, {"b", {1, 1.1}}}, .baseline = {5, 1}});
  // A shift cancels all the noise; a tenth more slope leaves a tenth of it.
  EXPECT_NEAR(results.at({0, 1}).difference("y").value, -5, 1e-14);
  EXPECT_LT(results.at({0, 1}).difference("y").half_width, 1e-15);
  const Estimate& plain = results.at({0, 1}).report("y");
  EXPECT_NEAR(results.at({5, 1.1}).difference("y").value, plain.value / 10, 1e-14);
  EXPECT_NEAR(results.at({5, 1.1}).difference("y").half_width, plain.half_width / 10, 1e-14);
  EXPECT_EQ(results.at({5, 1}).difference("y").high, 0);
}

TEST_F(Sweeps, OutlastABaselineThatKeepsAllElseWaiting) {
  experiment.replications = 1;
  experiment.threads = 2;
  at_end = [&](const saltus::Run& run) {
    if (run[a] == 0) std::this_thread::sleep_for(std::chrono::microseconds(200));
  };
  const SweepResults results =
      run({.axes = {{"a", steps(0, 400, 1)}}, .baseline = {0}, .precisions = {{"", 0.05}}});
  EXPECT_EQ(results.status, Status::finished);
  EXPECT_NEAR(results.at({400}).difference("y").value, 400, 1e-12);
}

TEST_F(Sweeps, ReplicateAsOftenAsThePrecisionTakes) {
  experiment.replications = 1;
  const SweepResults results = run(
      {.axes = {{"b", {0, 1, 2, 100}}}, .precisions = {{"y", 0.02}}, .most_replications = 9000});
  for (const double slope : {1, 2}) {
    const double needed = std::pow(1.96 * slope / 0.02, 2) / 12;
    EXPECT_LE(results.at({slope}).report("y").half_width, 0.02);
    EXPECT_NEAR(static_cast<double>(results.at({slope}).completed), needed, 0.25 * needed);
  }
  EXPECT_EQ(results.at({100}).state, State::imprecise);
  EXPECT_EQ(results.at({100}).completed, 9000);
  // All zeros could be a rare event: Wilson's interval for none in n is 1.92 / (n + 3.84) each way.
  EXPECT_GE(results.at({0}).completed, 93);
}

TEST_F(Sweeps, TakeARelativePrecisionFromEachCellsMean) {
  experiment.replications = 1;
  const SweepResults results = run({.axes = {{"a", {0, -100}}}, .precisions = {{"", 0.05, true}}});
  EXPECT_EQ(results.at({-100}).completed, 20);
  EXPECT_LE(results.at({0}).report("y").half_width, 0.05 * results.at({0}).report("y").value);
}

TEST_F(Sweeps, MarkAFailedCellAndGoOn) {
  fail_if([&](const saltus::Run& run) { return run[a] == 1 && run.options().replication >= 40; });
  const SweepResults results = run({.axes = {{"a", {0, 1, 2}}}, .baseline = {1}});
  const SweepCell& failed = results.at({1});
  EXPECT_EQ(results.status, Status::failed);
  EXPECT_EQ(failed.trouble(), "in replication 41: too far");
  EXPECT_EQ(failed.completed, 40);
  EXPECT_TRUE(std::isnan(failed.report("y").value));
  EXPECT_EQ(results.at({2}).report("y").observations, 300);
  EXPECT_TRUE(std::isnan(results.at({2}).difference("y").value));
}

TEST_F(Sweeps, RebuildTheModelForAnAxisOfItsStructure) {
  Sweep sweep{.axes = {{"terms", {2, -1, 4}}}};
  sweep.rebuild = [](const std::vector<double>& point) {
    if (point[0] < 0) throw ModelError("too few terms");
    Scenario scenario;
    Expr sum = 0.0;
    for (int k = 1; k <= point[0]; ++k) sum = sum + scenario.model.state(fmt::format("x{}", k), k);
    scenario.experiment.reports = {{"other", Expr(7.0)}, {"y", sum}};
    return scenario;
  };
  const SweepResults results = run(sweep);
  EXPECT_EQ(results.at({2}).report("y").value, 3);
  EXPECT_EQ(results.at({-1}).trouble(), "too few terms");
  EXPECT_EQ(results.at({4}).report("y").value, 10);
}

TEST_F(Sweeps, RefuseWhatIsWrongInItself) {
  const auto expect_refusal = [&](const Sweep& sweep, const char* words) {
    EXPECT_THAT([&] { run(sweep); }, ThrowsMessage<ModelError>(HasSubstr(words)));
  };
  expect_refusal({}, "needs a parameter");
  expect_refusal({.axes = {{"c", {1}}}}, "cannot vary 'c'");
  expect_refusal({.axes = {{"a", {1}}, {"a", {2}}}}, "'a' is varied twice");
  expect_refusal({.axes = {{"a", {1, 2, 1}}}}, "takes the value 1 twice");
  expect_refusal({.axes = {{"a", steps(0, 1000, 1)}, {"b", steps(0, 1000, 1)}}}, "1002001 cells");
  expect_refusal({.axes = {{"a", {1}}}, .baseline = {2}}, "has 'a' = 2");
  expect_refusal({.axes = {{"a", {1}}}, .precisions = {{"z", 1}}}, "no such report");
  expect_refusal({.axes = {{"a", {1}}}, .precisions = {{"y", 0}}}, "above 0");
  EXPECT_EQ(runs, 0);
}

}  // namespace
}  // namespace saltus
