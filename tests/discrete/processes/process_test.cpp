#include <saltus/core/sanitizer.hpp>
#include <support/diary.hpp>
#include <support/heap_use.hpp>

namespace saltus::test {
namespace {

using testing::ElementsAre;

TEST(Process, StartsAfterItsStarterAndResumesAfterEventsInTheOrderOfWaiting) {
  Diary diary;
  Model model;
  at(model, 0, [&](auto& run) {
    start(run, [&](auto& own) -> Process {
      diary.write(own, "first turn");
      co_await after(1);
      co_await after(4);
      diary.write(own, "waited from 1");
    });
    start(run, nap, &diary, "waited from 0", 5);
    diary.write(run, "starter");
  });
  at(model, 0, [&](auto& run) { diary.write(run, "next event"); });
  at(model, 3, [&](auto& run) { run.schedule_at(5, [&](auto& r) { diary.write(r, "plain"); }); });
  EXPECT_EQ(Simulation(model).run(), Outcome::exhausted);
  EXPECT_THAT(diary, ElementsAre("starter@0", "first turn@0", "next event@0", "plain@5",
                                 "waited from 0@5", "waited from 1@5"));
}

Process ticker(Run& run, Variable ticks) {
  for (;;) {
    co_await after(0.1);
    run.add(ticks, 1);
    if (run[ticks] == 70) run.pause();
    if (run[ticks] == 90) run.stop();
  }
}

TEST(Process, AloneOnTheCalendarStillHonoursEndsSamplesStepsPausesAndStops) {
  Model model;
  const Variable ticks = model.state("ticks");
  start(model, ticker, ticks);
  Simulation simulation(model);
  std::vector<double> samples;
  simulation.sample_every(1, [&](auto& run) { samples.push_back(run[ticks]); });
  simulation.run_until(3);
  EXPECT_THAT(samples, ElementsAre(0, 10, 20, 30));
  simulation.step();
  EXPECT_EQ(simulation[ticks], 31);
  EXPECT_EQ(simulation.run(), Outcome::paused);
  EXPECT_EQ(simulation[ticks], 70);
  EXPECT_EQ(simulation.run(), Outcome::stopped);
  EXPECT_EQ(simulation[ticks], 90);
  EXPECT_EQ(simulation.counters().instants, 90);
}

TEST(Process, AnEndlessOneCanBePolled) {
  Model model;
  start(model, [](auto&) -> Process {
    for (;;) co_await after(1);
  });
  Simulation simulation(model);
  simulation.poll([](auto& run) { return run.now() > 10; });
  EXPECT_EQ(simulation.run(), Outcome::paused);
}

TEST(Process, AWaitEndsOnTheFirstTickAtOrAfterItsTime) {
  for (const auto& [slice, end] : {std::pair{0.0, "17.3"}, {1, "18"}, {0.1, "17.3"}, {4, "20"}}) {
    Diary diary;
    Model model;
    at(model, 10, starting(nap, &diary, "work", 7.3));
    Simulation(model, {.slice = slice}).run();
    EXPECT_THAT(diary, ElementsAre(std::string("work@") + end));
  }
}

Process descend(Run& run, int depth) {
  if (depth == 0) throw std::out_of_range("bottom");
  co_await after(1);
  co_await descend(run, depth - 1);
}

Process nothing(Run& /*run*/) { co_return; }

TEST(Process, AnExceptionPassesUpThroughSubProcessesToTheCaller) {
  Diary diary;
  Model model;
  start(model, [&](auto& run) -> Process {
    for (int call = 0; call < 200'000; ++call) co_await nothing(run);
    try {
      co_await descend(run, 3);
    } catch (const std::out_of_range& error) {
      diary.write(run, error.what());
    }
    co_await descend(run, 2);
  });
  Simulation simulation(model);
  EXPECT_THROW(simulation.run(), std::out_of_range);
  EXPECT_THAT(diary, ElementsAre("bottom@3"));
  EXPECT_EQ(simulation.now(), 5);
}

TEST(Process, WaitsForAnotherAMessageOrTheFirstOfSeveral) {
  Diary diary;
  Model model;
  const Signal<int> bell(model, "bell");
  start(model, [&](auto& run) -> Process {
    const ProcessId child = start(run, nap, &diary, "child", 4);
    for (int round = 0; round < 3; ++round) {
      const auto first = co_await first_of(after(2), run[bell].receive(), end_of(child), after(9));
      diary.write(run, fmt::format("{}", first.index() == 1 ? std::get<1>(first) : first.index()));
    }
    co_await end_of(child);
    diary.write(run, is_alive(run, child) ? "alive" : "gone");
  });
  at(model, 3, [&](auto& run) { EXPECT_EQ(run[bell].send(42), 1); });
  at(model, 5, [&](auto& run) { EXPECT_EQ(run[bell].send(43), 0); });
  Simulation simulation(model);
  simulation.run();
  EXPECT_THAT(diary, ElementsAre("0@2", "42@3", "child@4", "2@4", "gone@4"));
  EXPECT_EQ(simulation.now(), 5);
}

TEST(Process, GetsEachInterruptAndKeepsAnItemThatCameFirst) {
  Diary diary;
  Model model;
  const Store<int> parts(model, "parts");
  Simulation simulation(model);
  const ProcessId worker = start(simulation, [&](auto& run) -> Process {
    for (int round = 0; round < 4; ++round) {
      try {
        const int part = co_await run[parts].take();
        diary.write(run, std::to_string(part));
      } catch (const Interrupt& interrupted) {
        diary.write(run, interrupted.what());
      }
    }
  });
  simulation.run_until(1);
  interrupt(simulation, worker, "phone");
  interrupt(simulation, worker, "door");
  simulation.run_until(2);
  simulation[parts].try_put(7);
  interrupt(simulation, worker, "late");
  simulation.run();
  EXPECT_THAT(diary, ElementsAre("phone@1", "door@1", "7@2", "late@2"));
  EXPECT_FALSE(interrupt(simulation, worker));
}

Process keep(Run& run, const std::shared_ptr<int>& token, Resource desk) {
  const Hold hold = co_await run[desk].seize();
  co_await after(*token);
}

TEST(Process, OwnsItsCallableAndArgumentsAndFreesThemWhenTheRunEndsInMidFlight) {
  const auto token = std::make_shared<int>(100);
  {
    Model model;
    const Resource desk(model, "desk");
    const Store<std::shared_ptr<int>> shelf(model, "shelf", 1);
    Simulation simulation(model);
    for (int k = 0; k < 3; ++k) {
      start(simulation, keep, token, desk);
      start(simulation, [token, desk](auto& run) -> Process { co_await keep(run, token, desk); });
      start(simulation, [=](auto& run) -> Process { co_await run[shelf].put(token); });
    }
    simulation.run_until(1);
    start(simulation, keep, token, desk);
    EXPECT_EQ(token.use_count(), 1 + 3 + 3 + (1 + 2 * 2) + 1);
  }
  EXPECT_EQ(token.use_count(), 1);
}

Process bare_condition(Run& run, Diary* diary, Store<bool> flags) {
  if (co_await run[flags].take()) diary->write(run, "yes");
}

TEST(Process, StartedByADestructorAsTheRunEndsIsFreedToo) {
  struct Will {
    ~Will() {
      start(
          run, [](saltus::Run& /*run*/, std::shared_ptr<int> /*kept*/) -> Process { co_return; },
          estate);
    }
    saltus::Run& run;
    std::shared_ptr<int> estate;
  };
  const auto estate = std::make_shared<int>();
  {
    const Model model;
    Simulation simulation(model);
    start(simulation, [&](auto& run) -> Process {
      const Will will{run, estate};
      co_await after(10);
    });
    simulation.run_until(1);
    EXPECT_EQ(estate.use_count(), 2);
  }
  EXPECT_EQ(estate.use_count(), 1);
}

TEST(Process, AnOldIdNeverNamesALaterProcess) {
  Diary diary;
  const Model model;
  Simulation simulation(model);
  const ProcessId first = start(simulation, nap, &diary, "first", 1);
  simulation.run();
  EXPECT_FALSE(is_alive(simulation, ProcessId{}));
  start(simulation, nap, &diary, "second", 1);
  EXPECT_FALSE(interrupt(simulation, first));
  simulation.run();
  EXPECT_THAT(diary, ElementsAre("first@1", "second@2"));
}

TEST(Process, ThatTheCompilerGetsWrongIsRefusedAndNeverSkipped) {
  Diary diary;
  Model model;
  const Store<bool> flags(model, "flags");
  Simulation simulation(model);
  simulation[flags].try_put(true);
  try {
    start(simulation, bare_condition, &diary, flags);
    simulation.run();
    EXPECT_THAT(diary, ElementsAre("yes@0"));
  } catch (const ModelError& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("miscompiles 'bare_condition'"));
  }
}

TEST(Process, ABadWaitFailsTheRunAndNamesTheProcess) {
  for (const double length : {-1.0, -1e-300, not_a_number}) {
    Diary diary;
    Model model;
    at(model, 1, starting(nap, &diary, "", length));
    Simulation simulation(model);
    expect_failure(simulation, 5, Failure::invalid, 1, 0, "'nap' is to wait");
  }
}

Process twin(Run& run) {
  start(run, twin);
  co_return;
}

TEST(Process, ThatStartsItselfWithoutEndFails) {
  Model model;
  at(model, 2, starting(twin));
  Simulation simulation(model);
  expect_failure(simulation, 5, Failure::cascade, 2, 0, "'twin'");
}

#if !SALTUS_UNDER_ASAN  // It does without the pool.
Process visitor(Run& run, Resource desk, Store<int> slips) {
  co_await run[slips].put(1);
  const Hold hold = co_await run[desk].seize();
  co_await after(1.5);
  co_await run[slips].take();
}

TEST(Process, AllocatesNothingInSteadyState) {
  Model model;
  const Resource desk(model, "desk", 3);
  const Store<int> slips(model, "slips");
  const Action arrive = starting(visitor, desk, slips);
  for (int k = 0; k < 4; ++k) every(model, 4, arrive);
  Simulation simulation(model);
  simulation.run_until(100);
  std::vector<std::size_t> counts;
  counts.reserve(2);
  simulation.sample_every(2000, [&](auto&) { counts.push_back(heap_use().allocations); });
  simulation.run_until(4000);
  EXPECT_LE(counts.at(1) - counts.at(0), 1);  // Taking the sample may cost one.
}
#endif

}  // namespace
}  // namespace saltus::test
