// Many processes in `until` at once, which share one prediction.

#include <numeric>
#include <saltus/core/sanitizer.hpp>
#include <support/diary.hpp>
#include <support/heap_use.hpp>

namespace saltus::test {
namespace {

struct Waiter {
  double start;
  Expr condition;
  double timeout;
};

struct Ending {
  double time = infinity;
  bool is_met = false;
};

Process await_or_time_out(Run& run, const Waiter* waiter, Ending* ending) {
  const auto first = co_await first_of(until(waiter->condition), after(waiter->timeout));
  *ending = {run.now(), first.index() == 0};
}

/// A level that runs in straight lines between whole numbers, and so often turns or lands exactly
/// on a threshold; a swell that is integrated; and a steady stock.
struct Harbour {
  static constexpr int days = 12;

  explicit Harbour(Random random) {
    derivative(model, level, flow);
    derivative(model, swell, 6 * cos(2 * Expr(clock_time)) - 0.01 * swell * swell);
    for (int day = 0; day < days; ++day) {
      for (const Variable changed : {level, flow, stock}) {
        const auto value = static_cast<double>(random.integer(-4, 4));
        if (random.bernoulli(0.6)) at(model, day, [=](Run& run) { run.set(changed, value); });
      }
    }
  }

  Expr draw_condition(Random& random) const {
    const auto own = static_cast<double>(random.integer(-6, 6));
    const auto other = static_cast<double>(random.integer(2, 3));
    const std::array kinds{level >= own,
                           level > own,
                           level < own,
                           level == own,
                           other * level <= own,
                           level >= own * margin,
                           level >= own + stock,
                           swell > own / 2,
                           Expr(clock_time) >= own + 6,
                           level > own && stock > 0,
                           stock > other || swell <= own,
                           level <= own && Expr(clock_time) == 7.25,
                           stock > own || flow > other,
                           stock >= own,
                           stock < own,
                           stock == own,
                           other * stock > own};
    return kinds[static_cast<std::size_t>(random.integer(0, kinds.size() - 1))];
  }

  std::vector<Ending> endings(std::span<const Waiter> waiters, double slice) const {
    std::vector<Ending> found(waiters.size());
    Simulation simulation(model, {.slice = slice});
    for (std::size_t k = 0; k < waiters.size(); ++k) {
      simulation.schedule_at(waiters[k].start, starting(await_or_time_out, &waiters[k], &found[k]));
    }
    simulation.run_until(days);
    return found;
  }

  Model model;
  Variable level = model.state("level"), flow = model.state("flow");
  Variable swell = model.state("swell"), stock = model.state("stock");
  Variable margin = model.parameter("margin", -0.5);
};

TEST(Crowd, EachOfItsWaitsEndsAsItWouldAlone) {
  int met_later = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Random random(seed, 1);
    const Harbour harbour{Random(seed)};
    std::vector<Waiter> waiters(200);
    for (Waiter& waiter : waiters) {
      waiter = {static_cast<double>(random.integer(0, 16)) / 2, harbour.draw_condition(random),
                random.bernoulli(0.5) ? random.uniform(0, 4) : infinity};
    }
    const double slice = seed % 4 == 0 ? 0.25 : 0;
    const std::vector<Ending> together = harbour.endings(waiters, slice);
    for (std::size_t k = 0; k < waiters.size(); ++k) {
      const Ending alone = harbour.endings({&waiters[k], 1}, slice).front();
      ASSERT_EQ(together[k].is_met, alone.is_met) << "seed " << seed << ", waiter " << k;
      ASSERT_NEAR(std::min(together[k].time, 99.0), std::min(alone.time, 99.0), 1e-9)
          << "seed " << seed << ", waiter " << k;
      met_later += alone.is_met && alone.time > waiters[k].start ? 1 : 0;
    }
  }
  EXPECT_GT(met_later, 300);
}

Process draw_off(Run& run, Variable tank, double need, std::vector<double>* times) {
  co_await until(tank >= need);
  run.add(tank, -need);
  if (times != nullptr) times->push_back(run.now());
}

TEST(Crowd, AtAFillingTankIsServedLeastNeedFirstForAFewBookingsEach) {
  constexpr std::size_t count = 500;
  Model model;
  const Variable tank = model.state("tank");
  derivative(model, tank, 1);
  Simulation simulation(model);
  std::vector<double> needs, times;
  for (std::size_t k = 0; k < count; ++k) {
    start(simulation, draw_off, tank, needs.emplace_back(2 + k * 37 % count), &times);
  }
  simulation.run();
  std::ranges::sort(needs);
  std::partial_sum(needs.begin(), needs.end(), needs.begin());
  EXPECT_THAT(times, testing::Pointwise(testing::DoubleNear(1e-8), needs));
  EXPECT_LT(simulation.counters().bookings, 4 * count);
}

TEST(Crowd, ThatAJumpReleasesGoesOnInTheOrderInWhichItBeganToWait) {
  for (const bool moves : {false, true}) {
    Model model;
    const Variable tank = model.state("tank");
    if (moves) derivative(model, tank, 1e-3);
    at(model, 1, [=](auto& run) { run.set(tank, 12); });
    at(model, 2, [=](auto& run) { run.set(tank, 20); });
    Diary diary;
    for (const double need : {7.0, 6.0, 2.0, 13.0, 2.0, 4.0}) {
      start(model, [=, &diary](auto& run) -> Process {
        co_await draw_off(run, tank, need, nullptr);
        diary.write(run, fmt::format("{}", need));
      });
    }
    Simulation(model).run_until(3);
    EXPECT_THAT(diary, testing::ElementsAre("7@1", "2@1", "2@1", "6@2", "13@2"));
  }
}

std::vector<double> ends_of(const Model& model, const std::vector<Expr>& conditions, double slice) {
  Simulation simulation(model, {.slice = slice});
  std::vector<Waiter> waiters;
  waiters.reserve(conditions.size());
  std::vector<Ending> endings(conditions.size());
  for (std::size_t k = 0; k < conditions.size(); ++k) {
    waiters.push_back({1, conditions[k], infinity});
    simulation.schedule_at(1, starting(await_or_time_out, &waiters[k], &endings[k]));
  }
  simulation.run_until(5);
  std::vector<double> times(endings.size());
  std::ranges::transform(endings, times.begin(), &Ending::time);
  return times;
}

TEST(Crowd, WakesThoseWhoseConditionsHoldOnlyAtTheInstantThatAnotherIsMet) {
  const Model model;
  const Expr t = clock_time;
  const Expr dial = 2 + mod(t, 3), spike = 7 * (t == 3), peak = 5 - 4 * abs(t - 3);
  EXPECT_THAT(ends_of(model, {dial <= 2.5, dial <= 2.25, dial <= 2, dial <= 1.5}, 0),
              testing::ElementsAre(3, 3, 3, infinity));
  EXPECT_THAT(ends_of(model, {spike >= 2, spike >= 4, spike >= 8}, 0),
              testing::ElementsAre(3, 3, infinity));
  EXPECT_THAT(ends_of(model, {peak >= 4.5, peak >= 5, peak >= 6}, 0.5),
              testing::ElementsAre(3, 3, infinity));
}

TEST(Crowd, LetsOneGoOnAtOnceWhoseOwnChangeMakesItsConditionHoldJustAfter) {
  Model model;
  const Variable tank = model.state("tank"), flow = model.state("flow");
  derivative(model, tank, flow);
  Diary diary;
  const auto await_some = [&](saltus::Run& run, const char* who) -> Process {
    co_await until(tank > 0);
    diary.write(run, who);
  };
  start(model, await_some, "early");
  start(model, [&](auto& run) -> Process {
    co_await after(1);
    run.set(flow, 1);
    co_await await_some(run, "opener");
  });
  Simulation(model).run_until(2);
  EXPECT_THAT(diary, testing::ElementsAre("opener@1", "early@1"));
}

TEST(Crowd, AtAnEqualityWaitsOnIfTheFirstMovesTheCurveAway) {
  Model model;
  const Variable dial = model.state("dial");
  derivative(model, dial, 1);
  at(model, 7, [=](auto& run) { run.set(dial, 4); });
  Diary diary;
  for (const char* who : {"first", "second"}) {
    start(model, [=, &diary](auto& run) -> Process {
      co_await until(dial == 5);
      run.set(dial, 100);
      diary.write(run, who);
    });
  }
  Simulation(model).run_until(9);
  EXPECT_THAT(diary, testing::ElementsAre("first@5", "second@8"));
}

TEST(Crowd, ThatCanNeverGoOnLetsARunEndAlsoInSlices) {
  for (const double slice : {0.0, 0.25}) {
    const Model model;
    const std::array waiters{Waiter{0, Expr(clock_time) >= 3, infinity},
                             Waiter{0, Expr(clock_time) < -2, infinity}};
    std::array<Ending, 2> endings;
    Simulation simulation(model, {.slice = slice});
    for (const std::size_t k : {0, 1})
      start(simulation, await_or_time_out, &waiters[k], &endings[k]);
    simulation.run([](const saltus::Run& run) { return run.now() > 9; });
    EXPECT_EQ(endings[0].time, 3);
    EXPECT_LT(simulation.now(), 4);
  }
}

TEST(Crowd, TakesAVariableWithNoNameForNoConstant) {
  Model model;
  double ended = 0;
  start(model, [&](auto& run) -> Process {
    Attributes own(run);
    const Variable age = own.state("", 0);
    own.derivative(age, 1);
    co_await until(age >= 2);
    ended = run.now();
  });
  Simulation(model).run_until(3);
  EXPECT_EQ(ended, 2);
}

TEST(Crowd, NamesTheOneWhoseThresholdIsNotANumber) {
  for (const bool moves : {false, true}) {
    Model model;
    const Variable tank = model.state("tank");
    if (moves) derivative(model, tank, 1);
    start(model, draw_off, tank, 5.0, nullptr);
    at(model, 1, starting(draw_off, tank, not_a_number, nullptr));
    Simulation simulation(model);
    expect_failure(simulation, 9, Failure::invalid, 1, 1e-6, "nan <= tank");
  }
}

TEST(Crowd, RefusesToAwaitOneUntilTwice) {
  Model model;
  start(model, [](auto& /*run*/) -> Process {
    auto later = until(Expr(clock_time) >= 2);
    co_await later;
    co_await later;
  });
  Simulation simulation(model);
  expect_failure(simulation, 9, Failure::invalid, 2, 0, "only once");
}

#if !SALTUS_UNDER_ASAN  // It does without the pool.
TEST(Crowd, TakesUnder400BytesAProcessWhateverItsThresholds) {
  constexpr int count = 65'000;
  for (const bool moves : {false, true}) {
    Model model;
    const Variable tank = model.state("tank");
    if (moves) derivative(model, tank, 1);
    Simulation simulation(model);
    const std::ptrdiff_t before = heap_use().bytes_held;
    for (int k = count; k > 0; --k) {
      start(
          simulation,
          +[](saltus::Run& /*run*/, Variable level, double need) -> Process {
            co_await until(level >= need);
          },
          tank, 1.0 + k);
      simulation.run_until(0);
    }
    EXPECT_LT(heap_use().bytes_held - before, 400 * count);
  }
}

TEST(Crowd, SharesItsPredictionAlsoOnStaircasesAndFromABoundary) {
  constexpr int count = 2'000;
  const Model model;
  const Expr t = clock_time;
  for (const Expr& condition : {mod(t, 24) >= 8, floor(t) >= 3, t * (t - 5) > 0}) {
    const Waiter waiter{0, condition, infinity};
    Ending ending;
    Simulation simulation(model);
    const std::ptrdiff_t before = heap_use().bytes_held;
    for (int k = 0; k < count; ++k) start(simulation, await_or_time_out, &waiter, &ending);
    simulation.run_until(1);
    EXPECT_LT(heap_use().bytes_held - before, 1000 * count);
    simulation.run_until(9);
    EXPECT_TRUE(ending.is_met);
  }
}
#endif

}  // namespace
}  // namespace saltus::test
