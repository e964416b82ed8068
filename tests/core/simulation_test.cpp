#include <saltus/core/events/timers.hpp>
#include <saltus/core/owned.hpp>
#include <saltus/core/simulation.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

using testing::ElementsAre;

TEST(Simulation, TiesFireInTheOrderBookedAfterTheModelsOwnEvents) {
  Model model;
  std::string order;
  at(model, 1, [&](auto&) { order += 'a'; });
  at(model, 1, [&](auto&) { order += 'b'; });
  Simulation simulation(model);
  for (const char name : {'x', 'y', 'z'})
    simulation.schedule_at(1, [&, name](auto&) { order += name; });
  simulation.schedule_at(0.5, [&](auto& run) {
    order += 'e';
    run.schedule_in(0, [&](auto&) { order += 'f'; });
  });
  EXPECT_EQ(simulation.run(), Outcome::exhausted);
  EXPECT_EQ(order, "efabxyz");
  EXPECT_EQ(simulation.now(), 1);
}

TEST(Simulation, CancelsAndReschedulesEvenWithinAnInstant) {
  Simulation simulation{Model()};
  std::vector<double> fired;
  const Action note = [&](auto& run) { fired.push_back(run.now()); };
  EventId doomed, moved;
  const EventId first = simulation.schedule_at(1, [&](auto& run) {
    EXPECT_TRUE(run.cancel(doomed));
    EXPECT_TRUE(run.reschedule(moved, 7));
  });
  doomed = simulation.schedule_at(1, note);
  moved = simulation.schedule_at(1, note);
  simulation.run();
  EXPECT_THAT(fired, ElementsAre(7));
  simulation.schedule_at(8, note);  // reuses a place in the pool
  EXPECT_FALSE(simulation.cancel(first));
  EXPECT_FALSE(simulation.cancel(moved));
  EXPECT_FALSE(simulation.reschedule(doomed, 9));
  EXPECT_FALSE(simulation.cancel({}));
}

TEST(Simulation, RefusesATimeThatIsPastOrNotANumber) {
  Simulation simulation{Model()};
  simulation.run_until(5);
  EXPECT_THAT([&] { simulation.schedule_at(4, {}); }, is_refused_with("4, which is past"));
  EXPECT_THAT([&] { simulation.schedule_in(-1, {}); }, is_refused_with("past"));
  EXPECT_THAT([&] { simulation.schedule_at(not_a_number, {}); }, is_refused_with("not a number"));
  EXPECT_THAT([&] { simulation.run_until(3); }, is_refused_with("the time is 5"));
  simulation.schedule_at(6, [](auto& run) { run.schedule_in(not_a_number, {}); });
  expect_failure(simulation, 10, Failure::invalid, 6, 0, "not a number");
  expect_failure(simulation, 10, Failure::invalid, 6, 0, "not a number");
}

TEST(Simulation, StepsPausesResumesAndStops) {
  Model model;
  const Variable n = model.state("n");
  every(model, 1, [=](auto& run) {
    run.add(n, 1);
    if (run[n] == 5) run.pause();
    if (run[n] == 7) run.stop();
  });
  at(model, 7, [=](auto& run) { run.set(n, -1); });
  Simulation simulation(model);
  EXPECT_TRUE(simulation.step());
  EXPECT_EQ(simulation.now(), 1);
  EXPECT_EQ(simulation.run([=](const auto& run) { return run[n] == 3; }), Outcome::paused);
  EXPECT_EQ(simulation.now(), 3);
  EXPECT_EQ(simulation.run_until(3.5), Outcome::reached);
  EXPECT_EQ(simulation.run(), Outcome::paused);
  EXPECT_EQ(simulation.now(), 5);
  EXPECT_EQ(simulation.run(), Outcome::stopped);
  EXPECT_EQ(simulation[n], 7);
  EXPECT_FALSE(simulation.step());
}

TEST(Simulation, RunsOfOneModelShareNothing) {
  Model model;
  const Variable rate = model.parameter("rate", 2.0);
  const Variable twice = model.parameter("twice", 2 * rate);
  const Owned<std::vector<double>> seen(model);
  every(model, twice, [=](auto& run) { run[seen].push_back(run.now()); });
  Simulation plain(model), changed(model, {.values = {{rate, 3}}});
  plain.run_until(12);
  changed.run_until(12);
  EXPECT_THAT(plain[seen], ElementsAre(4, 8, 12));
  EXPECT_THAT(changed[seen], ElementsAre(6, 12));
  EXPECT_THAT([&] { plain.set(rate, 1); }, is_refused_with("'rate' cannot be assigned"));
}

TEST(Simulation, SamplesShowTheStateAfterEventsWithinRoundOff) {
  Model model;
  const Variable n = model.state("n");
  every(model, 0.1, [=](auto& run) { run.add(n, 1); });
  Simulation simulation(model);
  std::vector<double> seen;
  simulation.sample({.span = 0.9, .intervals = 3},
                    [&](const auto& run) { seen.push_back(run[n]); });
  simulation.run_until(0.3);
  simulation.run_until(0.9);
  EXPECT_THAT(seen, ElementsAre(0, 3, 6, 9));
}

TEST(Simulation, ObserversSeeBothSidesOfAJump) {
  Model model;
  const Variable x = model.state("x", 1.0);
  every(model, 1, [=](auto& run) { run.set(x, 2 * run[x]); }).named("double");
  Simulation simulation(model, {.warmup = 2});
  std::vector<double> seen;
  const Observer note = [&](const auto& run) { seen.push_back(run[x]); };
  const Label label = model.label("double");
  simulation.before(label, note);
  simulation.after(label, note);
  simulation.run_until(3);
  EXPECT_THAT(seen, ElementsAre(1, 2, 2, 4, 4, 8));
  EXPECT_EQ(simulation.count(label), 3U);
  EXPECT_EQ(simulation.count_since_warmup(label), 2U);
}

TEST(Simulation, RefusesOptionsThatMakeNoSense) {
  const Model model;
  EXPECT_THAT([&] { Simulation(model, {.slice = -1}); }, is_refused_with("'slice' is -1"));
  EXPECT_THAT([&] { Simulation(model, {.tolerance = {0, 1}}); }, is_refused_with("'rtol'"));
  EXPECT_THAT([&] { Simulation(model, {.from = infinity}); }, is_refused_with("'from'"));
}

}  // namespace
}  // namespace saltus::test
