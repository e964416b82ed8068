#include <gmock/gmock.h>

#include <cmath>
#include <saltus/continuous/continuous.hpp>

// The rules are tested one by one through SBML, in frontend/sbml/events_test.cpp.
namespace saltus {
namespace {

TEST(Trigger, DeliversWhatWasOrderedAfterItsDelay) {
  Model model;
  const Variable stock = model.state("stock", 10.0);
  derivative(model, stock, -1);
  add_trigger(model, {.name = "delivery",
                      .condition = stock <= 4,
                      .assignments = {{stock, stock + 10}},
                      .delay = 3,
                      .values = Trigger::Values::at_execution});
  const Label delivery = model.label("delivery");
  Simulation simulation(model);
  std::vector<double> times;
  simulation.after(delivery, [&](const saltus::Run& run) { times.push_back(run.now()); });
  simulation.run_until(30);
  EXPECT_THAT(times, testing::ElementsAre(9, 19, 29));
  EXPECT_EQ(simulation[stock], 10);
}

TEST(Trigger, APendingExecutionKeepsARunAliveUntilItLapses) {
  for (const bool persistent : {true, false}) {
    Model model;
    const Variable armed = model.state("armed", 1.0), fired = model.state("fired");
    add_trigger(model, {.condition = armed,
                        .action = [=](saltus::Run& run) { run.set(fired, 1); },
                        .delay = 5,
                        .persistent = persistent});
    at(model, 2.0, [=](saltus::Run& run) { run.set(armed, 0); });
    Simulation simulation(model);
    EXPECT_EQ(simulation.run(), Outcome::exhausted);
    EXPECT_EQ(simulation.now(), persistent ? 5 : 2);
    EXPECT_EQ(simulation[fired], persistent ? 1 : 0);
  }
}

TEST(Trigger, AssignsOnlyStates) {
  Model model;
  const Variable k = model.parameter("k", 1.0);
  EXPECT_THROW(add_trigger(model, {.condition = 1.0, .assignments = {{k, 2}}}), ModelError);
}

}  // namespace
}  // namespace saltus
