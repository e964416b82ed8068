#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Queues, ServeInTheirOrder) {
  const auto order_of = [](const std::string& order) {
    return run_text("resource desk(order = " + order + R"()
      param keys = [0, 1, 5, 1, 5]
      state served = 0
      process customer(k) { use desk(key = keys[k]) { served := 10 * served + k; wait 1 } }
      at 0 { for k in 1..5 { start customer(k) } }
      report served)")["served"];
  };
  EXPECT_EQ(order_of("fifo"), 12345);
  EXPECT_EQ(order_of("lifo"), 15432);
  EXPECT_EQ(order_of("lowest"), 12435);
  EXPECT_EQ(order_of("highest"), 13524);
}

TEST(Queues, WhoBalksIsNeverInTheQueue) {
  Results results = run_text(R"(
    resource desk
    every 1 { use desk(timeout = 0) { wait served: 2.5 } else { wait left: 0 } }
    when desk.queue > 0 { stop }
    run until = 7)");
  EXPECT_THAT(results.firings["served"], ElementsAre(3.5, 6.5));
  EXPECT_THAT(results.firings["left"], ElementsAre(2, 3, 5, 6));
}

TEST(Queues, TheNextGoesWhenTheHeadGivesUpOrTheUnitsPassOn) {
  Results results = run_text(R"(
    resource pool(capacity = 3)
    at 0 { use pool(units = 2) { wait 10 } }
    at 1 { use pool(units = 2, timeout = 2) { } }
    at 2 { use pool { wait served: 0; wait 20 } }
    at 4 { use pool(units = 2) { wait served: 0; wait 1 } }
    at 5 { use pool(units = 0) { wait served: 0 } }
    at 6 { use pool { wait served: 0 } }
    at 7 { use pool { wait served: 0 } })");
  EXPECT_THAT(results.firings["served"], ElementsAre(3, 10, 10, 11, 11));
}

TEST(Queues, TheDisplacedMayBeDisplacedAgainAndLoseNoWork) {
  Results results = run_text(R"(
    resource lathe(order = lowest)
    process job(rank, work) { use lathe(key = rank, preempt = true) { wait done: work } }
    at 0 { start job(3, 10) }
    at 1 { start job(3, 1) }
    at 2 { start job(2, 5) }
    at 3 { start job(1, 1) }
    at 3.5 { start job(1, 1) }
    report load = lathe.utilization, longest = highest(lathe.queue))");
  EXPECT_THAT(results.firings["done"], ElementsAre(4, 5, 9, 17, 18));
  EXPECT_DOUBLE_EQ(results["load"], 1);
  EXPECT_EQ(results["longest"], 4);
}

TEST(Queues, ABreakdownPausesWaitsForConditionsAndTheirTimeouts) {
  Results results = run_text(R"(
    resource lathe
    at 0 { use lathe { wait step: until t >= 3; wait step: until t < 0 timeout 4 } }
    at 2 { lathe.down := true; wait 3; lathe.down := false }
    at 6 { lathe.down := true; wait 2; lathe.down := false }
    at 2.5 { use lathe { wait next: 0 } }
    report worked = integral(lathe.busy))");
  EXPECT_THAT(results.firings["step"], ElementsAre(5, 11));
  EXPECT_THAT(results.firings["next"], ElementsAre(11));
  EXPECT_DOUBLE_EQ(results["worked"], 6);
}

TEST(Queues, AfterACutInCapacityHoldersFinishAndNobodyTakesTheirPlace) {
  Results results = run_text(R"(
    resource desk(capacity = 2)
    process customer(work) { use desk { wait done: work } }
    at 0 { for k in 1..4 { start customer(k) } }
    at 0.5 { desk.capacity := 1 })");
  EXPECT_THAT(results.firings["done"], ElementsAre(1, 2, 5, 9));
}

TEST(Queues, AProcessReleasesWhatItHoldsAndNothingElse) {
  EXPECT_THAT(
      run_text("resource desk; at 0 { seize desk; wait 3 }; at 1 { seize desk; wait got: 0 }")
          .firings["got"],
      ElementsAre(3));
  EXPECT_THAT(failure_of("resource desk; at 0 { seize desk; wait 3 }; at 1 { release desk }"),
              AllOf(StartsWith("invalid"), HasSubstr("releases 'desk', which it does not hold")));
}

TEST(Queues, ALoopThatUsesAResourceAndNeverWaitsFails) {
  EXPECT_THAT(failure_of("resource desk; at 1 { while true { use desk { } } }"),
              AllOf(StartsWith("cascade"), HasSubstr("asks for a resource without end")));
}

TEST(Queues, AStoreOfNoCapacityHandsWideItemsOver) {
  Results results = run_text(R"(
    store belt(capacity = 0)
    at 0 { put belt(1, 2, 3, 4, 5); wait handed: 0 }
    at 3 { take a, b, c, d, e from belt; tally ends = 10 * a + e }
    report ends = mean(ends))");
  EXPECT_THAT(results.firings["handed"], ElementsAre(3));
  EXPECT_EQ(results["ends"], 15);
}

TEST(Queues, StatisticsCoverTheTimeFromTheEndOfTheWarmUp) {
  const Results results = run_text(R"(
    resource desk
    store bin
    every 1 from 0 { tally seen = t; use desk { wait done: 0.5 }; put bin(1) }
    report observed = count(seen), first = lowest(seen), middle = quantile(seen, 0.5)
    report served = count(done), load = desk.utilization, least = lowest(bin.size)
    run from = 100, until = 110, warmup = 4)");
  EXPECT_EQ(results.reports, (std::map<std::string, double>{{"observed", 7},
                                                            {"first", 104},
                                                            {"middle", 107},
                                                            {"served", 6},
                                                            {"load", 0.5},
                                                            {"least", 4}}));
}

}  // namespace
}  // namespace saltus::test
