#include <support/diary.hpp>

namespace saltus::test {
namespace {

using testing::ElementsAre;

struct Shop : testing::Test {
  void add_job(double time, const char* name, const Resource& resource, Request request,
               double length) {
    at(model, time, starting(job, &diary, name, resource, request, length));
  }
  void assign(double time, Variable variable, double value) {
    at(model, time, [=](auto& run) { run.set(variable, value); });
  }

  Diary diary;
  Model model;
};

TEST(Resource, ServesInItsOrderWithTiesFirstComeFirst) {
  const std::pair<Order, std::string> cases[] = {{Order::fifo, "abcde"},
                                                 {Order::lifo, "aedcb"},
                                                 {Order::lowest, "acbed"},
                                                 {Order::highest, "adbec"}};
  for (const auto& [order, expected] : cases) {
    Diary diary;
    Model model;
    const Resource desk(model, "desk", 1, order);
    for (const auto& [name, key] : {std::pair{"a", 9.0}, {"b", 2}, {"c", 1}, {"d", 3}, {"e", 2}}) {
      start(model, job, &diary, name, desk, Request{.key = key}, 1);
    }
    Simulation(model).run();
    std::string served;
    for (const std::string& line : diary) served += line.front();
    EXPECT_EQ(served, expected);
  }
}

TEST_F(Shop, NobodyOvertakesTheHeadUntilItGivesUp) {
  const Resource pool(model, "pool", 10);
  add_job(0, "a", pool, {.units = 7}, 10);
  add_job(1, "b", pool, {.units = 7, .timeout = 4}, 10);
  add_job(2, "c", pool, {}, 1);
  add_job(3, "d", pool, {.timeout = 0}, 1);
  Simulation simulation(model);
  simulation.run();
  EXPECT_THAT(diary, ElementsAre("-d@3", "-b@5", "c@6", "a@10"));
  const ResourceReport report = resource_reports(simulation).at(0);
  EXPECT_DOUBLE_EQ(report.utilization, 0.71);
  EXPECT_DOUBLE_EQ(report.queue.mean, 0.7);
  EXPECT_EQ(report.queue.highest, 2);
  EXPECT_EQ(report.mean_wait, 1.5);
  EXPECT_EQ(report.gave_up, 2);
}

TEST_F(Shop, PreemptionDisplacesAsFewAsNeededAndTheyResumeAheadOfTheirEquals) {
  const Resource pool(model, "pool", 6, Order::lowest);
  add_job(0, "old", pool, {.key = 2}, 10);
  add_job(0, "large", pool, {.units = 4, .key = 2}, 10);
  add_job(0, "spared", pool, {.key = 2}, 10);
  add_job(0, "equal", pool, {.units = 4, .key = 2}, 1);
  add_job(1, "urgent", pool, {.units = 4, .key = 1, .preempt = true}, 5);
  add_job(2, "hopeless", pool, {.units = 3, .key = 1, .preempt = true, .timeout = 1}, 5);
  Simulation simulation(model);
  simulation.run();
  EXPECT_THAT(
      diary, ElementsAre("-hopeless@3", "urgent@6", "old@10", "spared@10", "large@15", "equal@16"));
  EXPECT_EQ(simulation[pool].report().displaced, 1);
}

TEST_F(Shop, ABreakdownPausesTheHolderAndIsNotBusyTime) {
  const Resource lathe(model, "lathe", 2);
  add_job(0, "paused", lathe, {}, 10);
  add_job(5, "kept waiting", lathe, {}, 1);
  assign(4, lathe.down, 1);
  assign(7, lathe.down, 0);
  Simulation simulation(model, {.warmup = 2});
  simulation.run_until(22);
  EXPECT_THAT(diary, ElementsAre("kept waiting@8", "paused@13"));
  EXPECT_DOUBLE_EQ(simulation[lathe].report().utilization, 9.0 / 40);
  EXPECT_DOUBLE_EQ(simulation[lathe].report().share_down, 0.15);
}

TEST_F(Shop, NoJobStartsAsTheShiftClosesAndUtilizationIsOverMeanCapacity) {
  const Resource clerk(model, "clerk", 0);
  for (const char* name : {"a", "b", "c"}) add_job(0, name, clerk, {}, 5);
  for (const double time : {5, 10, 15}) assign(time, clerk.capacity, time == 10 ? 0 : 1);
  Simulation simulation(model);
  simulation.run_until(30);
  EXPECT_THAT(diary, ElementsAre("a@10", "b@20", "c@25"));
  EXPECT_DOUBLE_EQ(simulation[clerk].report().utilization, 0.75);
}

Process cross(Run& run, Resource first, Resource second) {
  const Hold one = co_await run[first].seize();
  co_await after(1);
  const Hold other = co_await run[second].seize();
}

TEST_F(Shop, ADeadlockSaysWhoWaitsForWhat) {
  const Resource fork(model, "fork"), knife(model, "knife");
  start(model, cross, fork, knife);
  start(model, cross, knife, fork);
  for (int k = 0; k < 2; ++k) add_job(2, "", fork, {.units = 2}, 1);
  Simulation simulation(model);
  EXPECT_EQ(simulation.run(), Outcome::exhausted);
  EXPECT_THAT(blocked_in(simulation),
              ElementsAre("'cross' waits for 'fork', held by 'cross'",
                          "'cross' waits for 'knife', held by 'cross'",
                          "2 of 'job' wait for 2 of 'fork', whose capacity is 1"));
}

TEST_F(Shop, ARaceOfRequestsTakesOnlyOneAndASecondReleaseIsAnError) {
  const Resource left(model, "left"), right(model, "right");
  add_job(0, "", left, {}, 2);
  add_job(0, "", right, {}, 2);
  start(model, [&](auto& run) -> Process {
    auto first = co_await first_of(run[right].seize(), run[left].seize());
    co_await after(1);
    EXPECT_EQ(run[left.busy + right.busy + left.queue + right.queue], 1);
    std::get<1>(first).release();
    std::get<1>(first).release();
  });
  Simulation simulation(model);
  expect_failure(simulation, 9, Failure::invalid, 3, 0, "released already");
}

TEST(Resource, RefusesBadRequestsAndCapacities) {
  Model model;
  const Resource desk(model, "desk");
  Simulation simulation(model);
  const auto asking = [&](Request request) {
    return [&, request] { return static_cast<bool>(simulation[desk].seize(request).result()); };
  };
  EXPECT_THAT(asking({.units = 0.5}), is_refused_with("'units' of 'desk' is 0.5"));
  EXPECT_THAT(asking({.key = not_a_number}), is_refused_with("'key'"));
  EXPECT_THAT(asking({.timeout = -1}), is_refused_with("'timeout'"));
  EXPECT_THAT(asking({.preempt = true}), is_refused_with("order = lowest"));
  simulation.set(desk.capacity, -1);
  expect_failure(simulation, 1, Failure::invalid, 0, 0, "capacity of 'desk' is -1");
}

Process caller(Run& run, Resource agent, Observations lost, Stream draws) {
  const double patience = run[draws].exponential(ByRate{0.5});
  const Hold hold = co_await run[agent].seize({.timeout = patience});
  run[lost].add(hold ? 0 : 1);
  if (hold) co_await after(run[draws].exponential());
}

TEST_F(Shop, ImpatientCallersFollowErlangA) {
  const Resource agent(model, "agent", 10);
  const Observations lost(model, "lost", {.batches = true});
  const Statistic line(model, agent.queue, {.batches = true});
  const Stream draws = model.stream("draws");
  const auto gap = [=](auto& run) { return run[draws].exponential(ByRate{10}); };
  every(model, gap, starting(caller, agent, lost, draws));
  Simulation simulation(model, {.warmup = 50});
  simulation.run_until(5000);
  const auto share = simulation[lost].spread().batches().estimate(0.999).interval;
  EXPECT_NEAR(share.value, 0.103913212, std::min(share.half_width, 0.02));
  const auto length = line.spread(simulation).batches().estimate(0.999).interval;
  EXPECT_NEAR(length.value, 2.07826425, std::min(length.half_width, 0.4));
  EXPECT_NEAR(simulation[agent].report().queue.mean, simulation[line].mean, 1e-10);
}

Process part(Run& run, std::vector<Resource>* machines, Observations done, Stream draws) {
  Hold hold;
  for (const Resource& machine : *machines) {
    hold = co_await run[machine].seize();
    if (&machine == &machines->front()) start(run, part, machines, done, draws);
    co_await after(run[draws].exponential());
  }
  run[done].add(1);
}

TEST_F(Shop, ThreeMachinesWithNoBuffersMake22PartsIn39) {
  std::vector<Resource> machines{{model, "a"}, {model, "b"}, {model, "c"}};
  const Observations done(model, "done");
  start(model, part, &machines, done, model.stream("draws"));
  Simulation simulation(model);
  simulation.run_until(40'000);
  EXPECT_NEAR(simulation[done.count] / 40'000, 22.0 / 39, 0.01);
}

}  // namespace
}  // namespace saltus::test
