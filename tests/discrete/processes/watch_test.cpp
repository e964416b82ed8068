#include <support/diary.hpp>

namespace saltus::test {
namespace {

using testing::ElementsAre;

Process await_condition(Run& run, Diary* diary, const char* name, Expr condition) {
  co_await until(condition);
  diary->write(run, name);
}

struct Until : testing::Test {
  Until() { derivative(model, tank, 10); }

  Diary diary;
  Model model;
  Variable tank = model.state("tank");
};

TEST_F(Until, MustStillHoldAtTheProcesssTurn) {
  const auto taker = [&](auto& run, const char* name) -> Process {
    co_await until(tank >= 50);
    run.add(tank, -50);
    diary.write(run, name);
  };
  at(model, 0, starting(taker, "first"));
  at(model, 1, starting(taker, "second"));
  Simulation simulation(model);
  simulation.run_until(12);
  EXPECT_THAT(diary, ElementsAre("first@5", "second@10"));
  EXPECT_NEAR(simulation[tank], 20, 1e-12);
  EXPECT_LT(simulation.counters().instants, 5);
}

TEST_F(Until, CountsNowJustAfterAndAPassingInstant) {
  at(model, 1, [&](auto& run) {
    start(run, await_condition, &diary, "just after", tank > 10);
    start(run, await_condition, &diary, "only now", tank <= 10);
    start(run, await_condition, &diary, "only before", tank < 10);
    start(run, await_condition, &diary, "passing", tank == 25);
    start(run, await_condition, &diary, "needle", square(Expr(clock_time) - 7) < 1e-20);
  });
  Simulation simulation(model);
  simulation.run();
  EXPECT_THAT(diary, ElementsAre("just after@1", "only now@1", "passing@2.5", "needle@7"));
  EXPECT_THAT(blocked_in(simulation), ElementsAre("'await_condition' waits for 'tank < 10'"));
}

TEST_F(Until, IsLookedAtOnTicksUnderTimeSlicing) {
  start(model, await_condition, &diary, "full", tank >= 25);
  start(model, await_condition, &diary, "passed", tank == 35);
  Simulation(model, {.slice = 1}).run_until(9);
  EXPECT_THAT(diary, ElementsAre("full@3", "passed@4"));
}

TEST_F(Until, KeepsItsTimeoutThroughAFalseAlarm) {
  const Variable open = model.state("open");
  at(model, 1, [&](auto& run) { run.set(open, 1); });
  at(model, 1, [&](auto& run) { run.set(open, 0); });
  at(model, 4, [&](auto& run) { run.set(open, 1); });
  start(model, [&](auto& run) -> Process {
    for (int round = 0; round < 2; ++round) {
      const auto first = co_await first_of(until(open), after(3));
      diary.write(run, first.index() == 0 ? "open" : "timeout");
    }
  });
  Simulation(model).run_until(9);
  EXPECT_THAT(diary, ElementsAre("timeout@3", "open@4"));
}

TEST_F(Until, FailsWhereItsConditionIsNotANumber) {
  start(model, await_condition, &diary, "", sqrt(20 - tank) > 100);
  Simulation simulation(model);
  expect_failure(simulation, 9, Failure::invalid, 2, 1e-6, "'await_condition' waits until");
}

Process ingot(Run& run, Resource pit, double initial, double* ready) {
  Attributes own(run);
  const Variable temp = own.state("temp", initial);
  own.derivative(temp, 0.05 * (20 - temp));
  const Hold place = co_await run[pit].seize();
  own.derivative(temp, 0.12 * (2600 - temp));
  co_await until(temp >= 2200);
  *ready = run.now();
}

TEST(Attributes, EachIngotCoolsInTheQueueAndHeatsInThePit) {
  Model model;
  const Resource pit(model, "pit", 2);
  std::array<double, 3> ready{};
  const std::array<double, 3> initial{400, 1000, 1500};
  for (std::size_t k = 0; k < 3; ++k) {
    at(model, static_cast<double>(k), starting(ingot, pit, initial.at(k), &ready.at(k)));
  }
  const auto heating = [](double from) { return std::log((2600 - from) / 400) / 0.12; };
  const double second = 1 + heating(1000);
  const double third = second + heating(20 + 1480 * std::exp(-0.05 * (second - 2)));
  Simulation(model).run();
  EXPECT_THAT(ready, are_near({heating(400), second, third}, 1e-10));
  Simulation(model, {.slice = 0.01}).run();
  EXPECT_THAT(ready, are_near({heating(400), second, third}, 0.03));
}

TEST(Attributes, CoupledOnesAreIntegratedTogether) {
  Model model;
  const Variable stiffness = model.parameter("stiffness", 4);
  double quarter = 0, speed = 0;
  start(model, [&](auto& run) -> Process {
    Attributes own(run);
    const Variable angle = own.state("angle", 1), rate = own.state("rate");
    own.derivative(angle, rate);
    own.derivative(rate, -stiffness * sin(angle));
    co_await until(angle <= 0);
    quarter = run.now();
    speed = run[square(rate)];
    Attributes later(run);
    const Variable other = later.state("other");
    EXPECT_THAT([&] { own.derivative(angle, other); }, is_refused_with("made later"));
    EXPECT_THAT([&] { run.set(rate, not_a_number); }, is_refused_with("'rate'"));
  });
  Simulation(model).run();
  EXPECT_NEAR(quarter, std::comp_ellint_1(std::sin(0.5)) / 2, 1e-8);
  EXPECT_NEAR(speed, 8 * (1 - std::cos(1.0)), 1e-7);
}

TEST(Attributes, MayEndWhileAnotherProcessWatchesThem) {
  Diary diary;
  Model model;
  start(model, [&](auto& run) -> Process {
    Attributes own(run);
    const Variable x = own.state("x");
    own.derivative(x, 1);
    start(run, await_condition, &diary, "reached", x >= 1);
    start(run, await_condition, &diary, "never", x >= 3);
    co_await after(2);
  });
  Simulation(model).run_until(9);
  EXPECT_THAT(diary, ElementsAre("reached@1"));
}

}  // namespace
}  // namespace saltus::test
