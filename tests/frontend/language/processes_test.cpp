#include <saltus/core/sanitizer.hpp>
#include <saltus/discrete/discrete.hpp>
#include <support/heap_use.hpp>

#include "model_text.hpp"

namespace saltus::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::StartsWith;

using Times = std::vector<double>;

auto near(const Times& times, double tolerance = 1e-9) {
  return Pointwise(DoubleNear(tolerance), times);
}

Results run_sliced(std::string_view text, double slice) {
  const LoadedModel loaded = load_model_text(text);
  Options options = loaded.options;
  options.slice = slice;
  return run_loaded(loaded, options);
}

TEST(Processes, StartAsTheirStarterEndsAndBeforeTheNextEvent) {
  EXPECT_EQ(run_text(R"(
    state order = 0
    process step(k) { order := 10 * order + k; if k == 1 { start step(4) } }
    at 0 { start step(1); start step(2); order := 9 }
    at 0 { order := 10 * order + 3 }
    report order)")["order"],
            91243);
}

TEST(Processes, ResumeAfterEventsInTheOrderInWhichTheyBeganToWait) {
  const char* const text = R"(
    state x = 0, order = 0
    x' = 1
    at 0 { wait 1; wait 1; order := 10 * order + 4 }
    at 0 { wait until x >= 2; order := 10 * order + 2 }
    at 0 { wait 2; order := 10 * order + 3 }
    when x >= 2 { order := 10 * order + 1 }
    report order
    run until = 3)";
  EXPECT_EQ(run_text(text)["order"], 1234);
  EXPECT_EQ(run_sliced(text, 0.5)["order"], 1234);
}

// Each begins to wait at another place in an integrator's step, and finds its own root.
TEST(Processes, KeepTheirOrderWhereRoundOffSplitsOneCrossing) {
  const Results results = run_text(R"(
    state tank = 0, last = 0, overtakings = 0, seen = 0
    tank' = 0.7 + 0.1 * sin(tank)
    when tank >= 1.3 { seen += 1 }
    process taker(k) {
      wait until tank >= 1.3
      tank -= 1.3
      if k != last + 1 or k != seen { overtakings += 1 }
      last := k
    }
    at 0 { for k in 1..60 { start taker(k); wait 0.37 } }
    report last, overtakings
    run until = 200)");
  EXPECT_EQ(results["last"], 60);
  EXPECT_EQ(results["overtakings"], 0);
}

TEST(Processes, WaitForWhateverAConditionCanRead) {
  Results results = run_text(R"(
    for k in 1..3 { state x[k] = 0; x[k]' = k }
    mode shift { day { at 2 { shift := night; wait outlived: 3 } } night { } }
    every tick: 1 { }
    process racer(k) { wait finish: until x[k] >= 6 }
    at 0 { for k in 1..3 { start racer(k) } }
    at 0 {
      wait step: until shift == night
      wait step: until count(tick) >= 3
      wait step: until delay(x[1], 2) >= 1.5
      wait step: until x[1] == 5
      wait step: until mod(t, 7) < 1
      wait step: until x[1] < 0 timeout 1.5
    }
    run until = 10)");
  EXPECT_THAT(results.firings["finish"], near({2, 3, 6}));
  EXPECT_THAT(results.firings["step"], near({2, 3, 3.5, 5, 7, 8.5}));
  EXPECT_THAT(results.firings["outlived"], ElementsAre(5));
}

TEST(Processes, AWaitForTheClockKeepsARunWithNoEndAlive) {
  const char* const text = "at 0 { wait done: until t >= 5 }";
  EXPECT_THAT(run_text(text).firings["done"], ElementsAre(5));
  EXPECT_THAT(run_sliced(text, 2).firings["done"], ElementsAre(6));
}

TEST(Processes, TheirWaitsDoNotDriftAndCountFromATick) {
  const char* const text = R"(
    at 0 { for k in 1..10 { wait tenth: 0.1 } }
    report tenths = count(tenth)
    run until = 1)";
  EXPECT_EQ(run_text(text)["tenths"], 10);
  EXPECT_THAT(run_sliced(text, 0.25).firings["tenth"], ElementsAre(0.25, 0.5, 0.75, 1));
}

TEST(Processes, CarryEquationsThatReadTheModel) {
  Results results = run_text(R"(
    state sharing = 0
    process job(left) { sharing += 1; left' = -1 / sharing; wait done: until left <= 0; sharing -= 1 }
    at 0 { start job(2); start job(2) }
    at 1 { start job(3) }
    at 0 {
      state y = 5, v = 0
      y' = v; v' = -10
      for k in 1..3 { wait bounce: until y < 0; v := -v / 2 }
    }
    at 0 { state x = 0.1; x' = x * (1 - x); wait grown: until x >= 0.9 }
    run until = 10)");
  EXPECT_THAT(results.firings["done"], near({5.5, 5.5, 7}));
  EXPECT_THAT(results.firings["bounce"], near({1, 2, 2.5}));
  EXPECT_THAT(results.firings["grown"], near({std::log(81.0)}, 1e-7));
}

TEST(Processes, StopDropsTheRestOfTheBlockAndOfTheInstant) {
  EXPECT_EQ(run_text(R"(
    state n = 0
    at 0 { wait 2; n += 1; stop; n += 10 }
    at 0 { wait 2; n += 100 }
    report n)")["n"],
            1);
}

TEST(Processes, FailWithTheCauseOfABadWait) {
  EXPECT_THAT(failure_of("process late() { wait -1 }\nat 1 { start late() }"),
              AllOf(StartsWith("invalid"), HasSubstr("'late' is to wait for -1")));
  EXPECT_THAT(failure_of("state x = 1; x' = -1; at 0 { wait until sqrt(x) > 5 }; run until = 5"),
              AllOf(StartsWith("invalid"), HasSubstr("sqrt(x)")));
  EXPECT_THAT(errors_in("at 0 { wait until t > uniform(0, 1) }"), HasSubstr("random draw"));
}

TEST(Processes, ALoopThatFillsATableAndNeverWaitsFails) {
  EXPECT_THAT(
      failure_of("process clerk() { while true { note log(a = 1) } }\nat 1 { start clerk() }"),
      AllOf(StartsWith("cascade"), HasSubstr("'clerk' adds notes without end at t = 1")));
}

// The twins: one model in a file and in C++.

struct Shop {
  Model model;
  Resource lathe{model, "lathe", 2, Order::lowest};
  Store<double> parts{model, "parts", 2};
  Times packed, left;
};

Process job(Run& run, Shop* shop, double k) {
  const double key = std::fmod(k, 3);
  const Hold hold =
      co_await run[shop->lathe].seize({.key = key, .preempt = key == 0, .timeout = 3});
  if (!hold) {
    shop->left.push_back(run.now());
    co_return;
  }
  co_await after(1 + std::fmod(k, 4));
  co_await run[shop->parts].put(k);
}

Process packer(Run& run, Shop* shop) {
  for (;;) {
    const double k = co_await run[shop->parts].take();
    co_await after(std::fmod(k, 5));
    shop->packed.push_back(run.now());
  }
}

Process breakdown(Run& run, Shop* shop) {
  run.set(shop->lathe.down, 1);
  co_await after(2);
  run.set(shop->lathe.down, 0);
}

TEST(Twins, AShopWithPreemptionRenegingBlockingAndBreakdownsRunsAsInCpp) {
  const char* const text = R"(
    resource lathe(capacity = 2, order = lowest)
    store parts(capacity = 2)
    state jobs = 0
    process job(k) {
      use lathe(key = mod(k, 3), preempt = mod(k, 3) == 0, timeout = 3) {
        wait 1 + mod(k, 4)
        put parts(k)
      } else { wait left: until true }
    }
    at 0 { while true { take k from parts; wait packed: mod(k, 5) } }
    every 1 { jobs += 1; start job(jobs) }
    every 11 { lathe.down := true; wait 2; lathe.down := false }
    report load = lathe.utilization
    run until = 200, warmup = 20)";
  for (const double slice : {0.0, 0.75}) {
    Shop shop;
    const Variable jobs = shop.model.state("jobs");
    start(shop.model, packer, &shop);
    every(shop.model, 1, [&](auto& run) {
      run.add(jobs, 1);
      start(run, job, &shop, run[jobs]);
    });
    every(shop.model, 11, starting(breakdown, &shop));
    Options options;
    options.warmup = 20;
    options.slice = slice;
    Simulation simulation(shop.model, options);
    simulation.run_until(200);

    Results results = run_sliced(text, slice);
    EXPECT_EQ(results.firings["packed"], shop.packed);
    EXPECT_EQ(results.firings["left"], shop.left);
    EXPECT_EQ(results["load"], simulation[shop.lathe].report().utilization);
    EXPECT_GT(std::min(shop.packed.size(), shop.left.size()), 20);
    EXPECT_GT(simulation[shop.lathe].report().displaced, 5);
  }
}

Process ingot(Run& run, Resource pit, Times* ready) {
  Attributes own(run);
  const Variable temp = own.state("temp", 600);
  own.derivative(temp, 0.1 * (20 - temp));
  const Hold place = co_await run[pit].seize();
  own.derivative(temp, 0.4 * (1400 - temp));
  co_await until(temp >= 1200);
  ready->push_back(run.now());
}

TEST(Twins, IngotsCoolAndHeatAsInCppAndAsTheClosedFormSays) {
  Model model;
  const Resource pit(model, "pit");
  Times in_cpp, exact;
  every(model, 3, starting(ingot, pit, &in_cpp));
  Simulation(model).run_until(20);
  Results results = run_text(R"(
    resource pit
    every 3 {
      state temp = 600
      temp' = 0.1 * (20 - temp)
      use pit { temp' = 0.4 * (1400 - temp); wait ready: until temp >= 1200 }
    }
    run until = 20)");
  double free_at = 3;
  for (const double arrived : {3, 6, 9, 12}) {
    const double cooled = 20 + 580 * std::exp(-0.1 * (free_at - arrived));
    exact.push_back(free_at += std::log((1400 - cooled) / 200) / 0.4);
  }
  EXPECT_THAT(in_cpp, near(exact));
  EXPECT_THAT(results.firings["ready"], near(exact));
}

TEST(WaitUntil, ServesEachOfACrowdByItsOwnAttributes) {
  Results results = run_text(R"(
    param scale = 2
    state tank = 0, called = 0
    tank' = 1
    process ship(need, ticket) {
      wait filled: until tank >= scale * need + 1
      wait served: until called * need == ticket
    }
    at 0 { start ship(3, 6); start ship(1, 3); start ship(2, 2); start ship(1, 2) }
    every 10 { called += 1 }
    run until = 40)");
  EXPECT_THAT(results.firings["filled"], near({3, 3, 5, 7}));
  EXPECT_THAT(results.firings["served"], near({10, 20, 20, 30}));
}

// With a number of its own in the condition, each waiter takes a turn whenever that turns true.
TEST(WaitUntil, ALineForOneThingGoesAsIfAllWereWokenButInFewTurns) {
  const auto run_line = [](const std::string& none) {
    const LoadedModel loaded = load_model_text(R"(
      state free = 2, trail = 0
      resource room(capacity = 1000)
      process caller(number) {
        state none = 0
        use room(units = integer(0, 1)) { wait until free > )" +
                                               none + R"( timeout integer(1, 200) }
        trail := mod(31 * trail + number + t, 1000003)
        if free > 0 { free -= 1; wait integer(0, 5); free += 1 }
      }
      every 1 { for k in 1..integer(0, 3) { start caller(10 * t + k) } }
      every 7 { room.down := bernoulli(0.3) }
      report trail)");
    Simulation simulation(loaded.model);
    simulation.run_until(1000);
    return std::pair(loaded.reports[0].value(simulation), simulation.counters().firings);
  };
  const auto [trail, firings] = run_line("0");
  const auto [trail_of_all, firings_of_all] = run_line("none");
  EXPECT_EQ(trail, trail_of_all);
  EXPECT_LT(firings, 12'000);
  EXPECT_GT(firings_of_all, 4 * firings);
}

#if !SALTUS_UNDER_ASAN  // It does without the pool.
TEST(WaitUntil, TakesUnder400BytesAProcessAndAllocatesNothingInSteadyState) {
  const LoadedModel loaded = load_model_text(R"(
    state tank = 0, called = 0
    tank' = 1
    every 1 { state born = t; wait until tank >= born + 20000.5; called += 1 }
    every 1 { state born = t; wait until called >= born })");
  Simulation simulation(loaded.model);
  const HeapUse empty = heap_use();
  simulation.run_until(25'000);
  const HeapUse full = heap_use();
  simulation.run_until(30'000);
  EXPECT_LT(full.bytes_held - empty.bytes_held, 400 * 40'000);
  EXPECT_LT(heap_use().allocations - full.allocations, 10);
}
#endif

}  // namespace
}  // namespace saltus::test
