// The code that the pages under docs/ show, with what each page says of it.

#include <filesystem>
#include <saltus/continuous/bodies/bodies.hpp>
#include <saltus/continuous/continuous.hpp>
#include <saltus/core/experiments/experiment.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/batch_means.hpp>
#include <saltus/discrete/discrete.hpp>
#include <saltus/discrete/reactions/reactions.hpp>
#include <saltus/frontend/report/results_folder.hpp>
#include <support/firings.hpp>
#include <support/scratch.hpp>

namespace saltus::test {
namespace {

// Inside a test, `Run` would be GoogleTest's own.
double loudest_bounce() {
  Model model;
  World world(model, {.gravity = {0, -9.81}, .restitution = 0.8});
  const Body floor = world.wall("floor", {.point = {0, 0}, .normal = {0, 1}});
  const Ball a = world.ball("a", {.position = {0, 1}, .velocity = {1, 0}, .radius = 0.1});

  const Variable loudest = model.state("loudest");
  world
      .on_hit(
          a, floor,
          [=](Run& run, const Hit& hit) { run.set(loudest, std::max(run[loudest], hit.impulse)); })
      .named("bounce");
  when(model, a.x >= 8, [=](Run& run) {
    run.set(a.vx, -1);
    run.set(a.vy, 4);
  });
  Simulation simulation(model);
  simulation.run_until(2);
  return simulation[loudest];
}

Process customer(Run& run, Resource desk, Variable served) {
  Hold hold = co_await run[desk].seize({.units = 2, .key = 1, .preempt = true, .timeout = 5});
  if (!hold) co_return;  // it gave up; a timeout of 0 balks
  hold.release();        // or let it go out of scope; a second release is an error
  run.add(served, 1);
}

TEST(Snippets, TheFirstBounceIsTheLoudest) {
  EXPECT_NEAR(loudest_bounce(), 1.8 * std::sqrt(2 * 9.81 * 0.9), 1e-9);
}

TEST(Snippets, ACustomerGivesTheDeskBack) {
  Model model;
  const Resource desk(model, "desk", 2, Order::lowest);
  const Variable served = model.state("served");
  every(model, 1.0, starting(customer, desk, served));
  Simulation simulation(model);
  simulation.run_until(3);
  EXPECT_EQ(simulation[served], 3);
}

TEST(Snippets, AnEpidemicKeepsItsPeople) {
  Model model;
  treat_reactions(model, {Treatment::exact});  // optional; before the first reaction
  const Variable s = model.state("S", 9990), i = model.state("I", 10), r = model.state("R");
  jump(model, s + i, 2 * i, 0.3 * s * i / 10000).named("infect");
  jump(model, i, r, 0.1 * i);
  Simulation simulation(model);
  simulation.run_until(50);
  EXPECT_GT(simulation[r], 100);
  EXPECT_EQ(simulation[s] + simulation[i] + simulation[r], 10000);
}

TEST(Snippets, AnExperimentIsSummedUpAndWritten) {
  Model model;
  const Variable stock = model.state("stock", 7.0);
  const Experiment experiment{.until = 100,
                              .replications = 500,
                              .reports = {{"left", stock}},
                              .columns = {{"stock", stock}}};
  const Results results = run_experiment(model, experiment);
  const double margin = results.report("left").half_width;
  const std::vector<double> upper_band = results.series.column("stock.p95");
  EXPECT_EQ(margin, 0);
  EXPECT_EQ(upper_band.back(), 7);

  const Scratch scratch;
  const std::string path = scratch.path("out");
  ResultsFolder folder(path, experiment);
  folder.finish({.model = "shop"}, run_experiment(model, experiment, folder.listener()));
  EXPECT_THAT(scratch.names("out"), testing::Contains("summary.json"));
}

TEST(Snippets, BatchMeansOfIndependentDrawsCoverTheirMean) {
  const std::uint64_t seed = 1;
  std::vector<double> after_warm_up;
  for (std::uint64_t replication = 0; replication < 4000; ++replication) {
    saltus::Random service(seed, replication, saltus::stream_key("service"));
    double minutes = service.gamma({.mean = 4, .sd = 1.5});
    after_warm_up.push_back(minutes);
  }
  saltus::BatchMeans waits;
  for (double wait : after_warm_up) waits.add(wait);
  auto [interval, correlation, correlated] = waits.estimate();
  EXPECT_NEAR(interval.value, 4, 4 * 1.5 / std::sqrt(4000));
  EXPECT_FALSE(correlated) << correlation;
}

}  // namespace
}  // namespace saltus::test
