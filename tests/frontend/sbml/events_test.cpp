#include <cmath>

#include "files.hpp"

namespace saltus::test::sbml {
namespace {

using namespace testing;

std::string counter(const std::string& id, const std::string& trigger) {
  return event(
      {.id = id, .trigger = trigger, .assign = {{"n", "n + 1"}}, .values_from_trigger = false});
}

TEST(SbmlEvents, TriggerEachTimeTheConditionTurnsTrue) {
  Course course{variable("n"), counter("up", "sin(time) >= 0.5")};
  EXPECT_EQ(course.at(10, "n"), 2);
  EXPECT_THAT(course.times["up"], Pointwise(DoubleNear(1e-13), {M_PI / 6, 13 * M_PI / 6}));
}

TEST(SbmlEvents, EqualitiesOfTimeFireExactly) {
  Course course{variable("n"), counter("once", "time == 2"), counter("cycle", "rem(time, 28) == 3"),
                counter("turn", "rem(time, 28) == 0"),
                counter("floored", "time - 28 * floor(time / 28) == 0 && time > 28")};
  course.at(84, "n");
  EXPECT_THAT(course.times["once"], ElementsAre(2));
  EXPECT_THAT(course.times["cycle"], ElementsAre(3, 31, 59));
  EXPECT_THAT(course.times["turn"], ElementsAre(28, 56, 84));
  EXPECT_THAT(course.times["floored"], ElementsAre(56, 84));
}

TEST(SbmlEvents, AStrictComparisonTriggersJustAfterItsInstant) {
  Course course{
      variable("n"), variable("late"), counter("strict", "time > 1"), counter("weak", "time >= 1"),
      event({.id = "on", .trigger = "time > 1", .assign = {{"late", "1"}}, .delay = "99"})};
  EXPECT_EQ(course.at(1, "n"), 1);
  EXPECT_EQ(course.at(1 + 1e-12, "n"), 2);
  EXPECT_THAT(course.order, ElementsAre("weak", "strict"));
  EXPECT_EQ(course.at(100, "late"), 0);
  EXPECT_EQ(course.at(100 + 1e-10, "late"), 1);
}

TEST(SbmlEvents, TheInitialValueSaysWhetherTheStartIsATransition) {
  Course course{variable("n"), counter("was_true", "time >= 0"), counter("turns", "time > 0"),
                event({.id = "was_false", .trigger = "time >= 0", .initial_value = false}),
                event({.id = "instant", .trigger = "time <= 0", .initial_value = false})};
  course.at(0, "n");
  EXPECT_THAT(course.order, ElementsAre("was_false", "instant"));
  course.at(1, "n");
  EXPECT_THAT(course.order, ElementsAre("was_false", "instant", "turns"));
}

TEST(SbmlEvents, AssignmentsAreMadeTogether) {
  Course course{variable("a", 1), variable("b", 2),
                event({.id = "swap",
                       .trigger = "time >= 1",
                       .assign = {{"a", "b"}, {"b", "a"}},
                       .values_from_trigger = false})};
  EXPECT_EQ(course.at(1, "a"), 2);
  EXPECT_EQ(course.at(1, "b"), 1);
}

TEST(SbmlEvents, DelaysAreReadAtTheTriggerAndMayOverlap) {
  Course course{variable("x"), rate("x", "1"),
                event({.id = "e", .trigger = "time == 1 || time == 2", .delay = "9 - 3 * x"})};
  course.at(10, "x");
  EXPECT_THAT(course.times["e"], ElementsAre(5, 7));
}

TEST(SbmlEvents, ValuesComeFromTheTriggerOrTheExecution) {
  const auto copy = [](const std::string& to, bool early) {
    return event({.id = "set_" + to,
                  .trigger = "time == 1 || time == 2",
                  .assign = {{to, "time"}},
                  .delay = "3",
                  .values_from_trigger = early});
  };
  Course course{variable("early"), variable("late"), copy("early", true), copy("late", false)};
  EXPECT_EQ(course.at(4, "early"), 1);
  EXPECT_EQ(course.at(4, "late"), 4);
  EXPECT_EQ(course.at(5, "early"), 2);
  EXPECT_EQ(course.at(5, "late"), 5);
}

TEST(SbmlEvents, TriggerTimeValuesIgnoreEarlierEventsOfTheInstant) {
  const auto add = [](const std::string& id) {
    return event({.id = id, .trigger = "time >= 1", .assign = {{"n", "n + 1"}}});
  };
  EXPECT_EQ((Course{variable("n"), add("a"), add("b")}.at(2, "n")), 1);
}

TEST(SbmlEvents, OnlyAPersistentEventOutlivesItsCondition) {
  const auto delayed = [](const std::string& id, const std::string& trigger, bool persistent) {
    return event({.id = id, .trigger = trigger, .delay = "2", .persistent = persistent});
  };
  Course course{variable("n"),
                rate("n", "0"),
                delayed("kept", "time >= 1 && time < 2", true),
                delayed("lapsed", "time >= 1 && time < 2", false),
                delayed("just_lapsed", "time >= 1 && time < 3", false),
                delayed("just_kept", "time >= 1 && time <= 3", false),
                delayed("renewed", "time >= 1 && time != 2", false),
                event({.id = "instant", .trigger = "time == 6", .persistent = false})};
  course.at(10, "n");
  EXPECT_THAT(course.order, ElementsAre("kept", "just_kept", "renewed", "instant"));
  EXPECT_THAT(course.times["renewed"], ElementsAre(DoubleNear(4, 1e-13)));
}

TEST(SbmlEvents, OneEventMakesAnotherLapseWithinAnInstant) {
  const auto claim = [](const std::string& id, const std::string& priority, bool persistent) {
    return event({.id = id,
                  .trigger = "time >= 1 && n == 0",
                  .assign = {{"n", "1"}},
                  .priority = priority,
                  .persistent = persistent});
  };
  Course course{variable("n"), claim("loser", "2", false), claim("winner", "3", false),
                claim("stubborn", "1", true)};
  course.at(2, "n");
  EXPECT_THAT(course.order, ElementsAre("winner", "stubborn"));
}

TEST(SbmlEvents, PrioritiesAreReadAnewAfterEachExecution) {
  Course course{
      variable("p", 1),
      event({.id = "unranked", .trigger = "time >= 1"}),
      event({.id = "fixed", .trigger = "time >= 1", .priority = "2"}),
      event({.id = "raised", .trigger = "time >= 1", .priority = "p"}),
      event({.id = "first", .trigger = "time >= 1", .assign = {{"p", "3"}}, .priority = "9"}),
      event({.id = "caused", .trigger = "p > 2", .priority = "2.5"})};
  course.at(1, "p");
  EXPECT_THAT(course.order, ElementsAre("first", "raised", "caused", "fixed", "unranked"));
}

TEST(SbmlEvents, TimesThatAreEqualOnPaperAreSimultaneous) {
  Course course{variable("n"), rate("n", "0"),
                event({.id = "low", .trigger = "time >= 0.3", .priority = "1"}),
                event({.id = "delayed", .trigger = "time >= 0.1", .delay = "0.2", .priority = "2"}),
                event({.id = "summed", .trigger = "time >= 0.1 + 0.2", .priority = "3"})};
  course.at(1, "n");
  EXPECT_THAT(course.order, ElementsAre("summed", "delayed", "low"));
}

TEST(SbmlEvents, EqualPrioritiesGoInRandomOrderByTheSeed) {
  const auto rival = [](const std::string& id) {
    return event({.id = id,
                  .trigger = "x >= 1",
                  .assign = {{"x", "0"}},
                  .priority = "1",
                  .persistent = false});
  };
  const std::string text =
      file({variable("x"), rate("x", "1"), rival("a"), rival("b"), rival("c")});
  const auto winners = [&](std::uint64_t seed) {
    Course course(text, {}, [seed](Options& options) { options.seed = seed; });
    course.at(9000, "x");
    EXPECT_EQ(course.order.size(), 9000);
    for (const char* id : {"a", "b", "c"}) {
      EXPECT_NEAR(course.times[id].size(), 3000, 4 * std::sqrt(9000 * 2.0 / 9));
    }
    return course.order;
  };
  EXPECT_EQ(winners(1), winners(1));
  EXPECT_NE(winners(1), winners(2));
}

TEST(SbmlEvents, AnAssignmentOntoABoundaryCountsForThatInstant) {
  Course course{variable("x", 1),
                rate("x", "1"),
                variable("n"),
                counter("zero", "x == 0"),
                counter("leaves", "x > 0"),
                event({.id = "reset", .trigger = "time >= 1", .assign = {{"x", "0"}}})};
  course.at(2, "n");
  EXPECT_THAT(course.order, ElementsAre("reset", "zero", "leaves"));
}

TEST(SbmlEvents, RestartingACurveOnItsBoundaryDoesNotTriggerTwice) {
  Course course{variable("x", 1), variable("n", 1), rate("x", "-n * x"), counter("e", "x < 0.3")};
  EXPECT_EQ(course.at(5, "n"), 2);
}

TEST(SbmlEvents, AnEndlessCascadeFailsByName) {
  const std::string text = file(
      {variable("x"),
       event({.id = "on", .trigger = "x == 0", .assign = {{"x", "1"}}, .initial_value = false}),
       event({.id = "off", .trigger = "x == 1", .assign = {{"x", "0"}}})});
  EXPECT_THAT(failure_by(1, text), StartsWith("cascade: 'on'"));
}

TEST(SbmlEvents, ABallNeverSinksThroughItsFloor) {
  for (const double floor : {0, 1}) {
    for (const char* trigger : {"y <= low", "y < low", "y <= low && v < 0", "y < low && v < 0"}) {
      for (const char* speed : {"-0.5 * v", "-0.9 * v", "-0.1 * v"}) {
        for (const char* height : {"y", "low"}) {
          const std::string text = file(
              {constant("low", floor), variable("y", 5), variable("v"), rate("y", "v"),
               rate("v", "-10"),
               event(
                   {.id = "bounce", .trigger = trigger, .assign = {{"v", speed}, {"y", height}}})});
          EXPECT_THAT(failure_by(30, text), StartsWith("zeno: 'bounce'"))
              << trigger << ", " << speed << ", " << height << ", " << floor;
        }
      }
    }
  }
}

TEST(SbmlEvents, AClampThatTheFlowDefeatsAtOnceFails) {
  const std::string text =
      file({variable("x", 2), rate("x", "-0.01"),
            event({.id = "clamp", .trigger = "x < 1", .assign = {{"x", "1"}}})});
  EXPECT_THAT(failure_by(200, text), StartsWith("zeno: 'clamp'"));
}

// x falls back to 0 whenever it meets 1 - t, which reaches 0 itself at t = 1.
TEST(SbmlEvents, ResetsThatShrinkToNothingLetTheRunGoOn) {
  for (const char* trigger : {"x > 1 - time", "x >= 1 - time"}) {
    Course course{variable("x"), rate("x", "1"),
                  event({.id = "reset", .trigger = trigger, .assign = {{"x", "0"}}})};
    EXPECT_NEAR(course.at(3, "x"), 2, 1e-12) << trigger;
  }
}

TEST(SbmlEvents, ANegativeDelayFails) {
  EXPECT_THAT(failure_by(2, file({event({.id = "e", .trigger = "time >= 1", .delay = "-time"})})),
              StartsWith("invalid: the delay of 'e' is -1"));
}

TEST(SbmlEvents, UnderTimeSlicingTheyFireOnTicks) {
  const std::string text =
      file({variable("n"), counter("equal", "time == 0.6"), counter("strict", "time > 0.6"),
            counter("on_tick", "time >= 1"), counter("after_tick", "time > 1"),
            event({.id = "brief", .trigger = "time == 0.6", .persistent = false}),
            event({.id = "delayed", .trigger = "time >= 0.6", .delay = "0.7"})});
  Course course(text, {}, [](Options& options) { options.slice = 0.5; });
  course.at(3, "n");
  EXPECT_THAT(
      course.times,
      UnorderedElementsAre(Pair("equal", ElementsAre(1)), Pair("strict", ElementsAre(1)),
                           Pair("on_tick", ElementsAre(1)), Pair("after_tick", ElementsAre(1.5)),
                           Pair("brief", ElementsAre(1)), Pair("delayed", ElementsAre(2))));
}

}  // namespace
}  // namespace saltus::test::sbml
