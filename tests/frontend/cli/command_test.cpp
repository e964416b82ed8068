#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <saltus/frontend/cli/progress_bar.hpp>

#include "support/command.hpp"

namespace saltus::cli {
namespace {

using Json = nlohmann::json;
using test::Words;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Lands at t = 1, 3, 5 and so on, if it keeps its speed.
constexpr const char* ball = R"(
param e = 1
state y = 1, v = 0
y' = v
v' = -2
when bounce: y <= 0 { v := -e * v }
report top = highest(y)
run until = 4
)";

constexpr const char* arrivals = R"(
state n = 0
every arrive: exponential(rate = 2) { n += 1 }
report n, busy = n > 6
run until = 3, replications = 300
)";

class Command : public test::CommandTest {
 protected:
  Exit run(const std::string& model, const Words& options = {}) {
    return call_with_out("run", model, options);
  }

  Json summary() const { return Json::parse(scratch.read("out/summary.json")); }
};

TEST_F(Command, WritesTheSummarySeriesAndEvents) {
  ASSERT_EQ(run(ball, {"--points", "2"}), Exit::done) << err;
  EXPECT_THAT(scratch.names("out"),
              ElementsAre("events.csv", "report.html", "series.csv", "summary.json"));
  EXPECT_EQ(scratch.read("out/events.csv"), "time,event\n1,bounce\n3,bounce\n");
  EXPECT_EQ(scratch.read("out/series.csv"), "time,y,v\n0,1,0\n2,1,0\n4,1,0\n");
  const Json json = summary();
  EXPECT_EQ(json["status"], "finished");
  EXPECT_EQ(json["time"], 4);
  EXPECT_EQ(json["events"].dump(), R"({"bounce":2})");
  EXPECT_EQ(json["reports"]["top"]["value"], 1);
  EXPECT_EQ(json["reports"]["top"]["half_width"], nullptr);
  EXPECT_THAT(out, HasSubstr("finished at t = 4"));
  EXPECT_THAT(out, ContainsRegex("bounce +2\n"));
  EXPECT_THAT(err, IsEmpty());
}

TEST_F(Command, WritesNothingUnaskedAndShowsTheStatesOfAModelWithNoReport) {
  ASSERT_EQ(call("run", "state x = 0\nat 2 { x := 7 }", {}), Exit::done) << err;
  EXPECT_THAT(scratch.names(""), ElementsAre("m.sal"));
  EXPECT_THAT(out, ContainsRegex("x +7\n"));
}

TEST_F(Command, FailsOnAColumnOutsideItsTableEvenIfNothingIsWritten) {
  scratch.write("d.csv", "x,y\n0,1\n2,3\n");
  EXPECT_EQ(call("run", "let d = table(\"d.csv\"); record d(t) every 1; run until = 5", {}),
            Exit::failed);
  EXPECT_THAT(err, HasSubstr("at t = 3: in column 'd(t)': 'd' is read outside its range"));
}

TEST_F(Command, LetsOptionsOverrideTheFileAndSaysWhatRan) {
  ASSERT_EQ(run(ball, {"--set", "e=1/2", "--from", "-1", "--until", "9", "--until", "1.25",
                       "--seed", "010", "--record", "y, up = v > 0"}),
            Exit::done)
      << err;
  EXPECT_EQ(scratch.read("out/events.csv"), "time,event\n0,bounce\n1,bounce\n");
  EXPECT_EQ(scratch.lines("out/series.csv").at(0), "time,y,up");
  EXPECT_EQ(summary()["parameters"]["e"], 0.5);
  EXPECT_EQ(summary()["seed"], 10);
  EXPECT_EQ(summary()["options"]["until"], 1.25);
}

TEST_F(Command, SlicesTime) {
  const std::string growth = "state x = 1\nx' = x\nreport x\nrun until = 3";
  ASSERT_EQ(run(growth, {"--slice", "1", "--stepper", "euler"}), Exit::done) << err;
  EXPECT_EQ(summary()["reports"]["x"]["value"], 8);
}

TEST_F(Command, PrintsOnlyTheSummaryAsJson) {
  ASSERT_EQ(run(ball, {"--json", "--trace"}), Exit::done);
  EXPECT_EQ(out, scratch.read("out/summary.json"));
  EXPECT_THAT(err, ContainsRegex("fire +event +bounce"));
}

TEST_F(Command, TracesAPredictionThatIsBookedAndCancelled) {
  ASSERT_EQ(run(ball + std::string("at push: 0.5 { v := 0 }"), {"--trace"}), Exit::done);
  EXPECT_THAT(out, ContainsRegex("\n0 +book +[^\n]*due at 1\n.*"
                                 "\n0.5 +fire +timer +push\n.*"
                                 "0.5 +cancel +[^\n]*due at 1\n"));
}

TEST_F(Command, KeepsWhatAFailedRunHad) {
  ASSERT_EQ(run(ball, {"--set", "e=0.5", "--points", "5", "--until", "10"}), Exit::failed);
  EXPECT_EQ(summary()["status"], "failed");
  EXPECT_EQ(summary()["error"]["kind"], "zeno");
  EXPECT_NEAR(summary()["error"]["time"].get<double>(), 3, 1e-9);
  EXPECT_EQ(summary()["events"]["bounce"], scratch.lines("out/events.csv").size() - 1);
  EXPECT_EQ(scratch.lines("out/series.csv").size(), 3);
  EXPECT_THAT(err, HasSubstr("settle"));
}

TEST_F(Command, WritesTheSameBytesOnAnyNumberOfThreads) {
  const auto files_on = [&](const char* threads) {
    EXPECT_EQ(run(arrivals, {"--threads", threads, "--points", "6"}), Exit::done) << err;
    Words files;
    for (const std::string& name : scratch.names("out"))
      files.push_back(scratch.read("out/" + name));
    return files;
  };
  EXPECT_EQ(files_on("1"), files_on("3"));
  EXPECT_EQ(scratch.lines("out/series.csv").at(0), "time,n.mean,n.sd,n.p05,n.p50,n.p95");
  EXPECT_NEAR(summary()["reports"]["n"]["value"].get<double>(), 6, 4 * std::sqrt(6.0 / 300));
  EXPECT_EQ(summary()["events"]["arrive"], summary()["reports"]["n"]["value"]);
}

TEST_F(Command, RunsOneReplicationAloneAndLeavesNoStaleFile) {
  ASSERT_EQ(run(arrivals, {"--replications", "1e1"}), Exit::done) << err;
  const Words rows = scratch.lines("out/replications.csv");
  ASSERT_EQ(rows.size(), 11);
  EXPECT_EQ(rows[0], "replication,n,busy");
  for (const int number : {1, 7, 10}) {
    ASSERT_EQ(run(arrivals, {"--only", std::to_string(number)}), Exit::done);
    EXPECT_THAT(rows[number], StartsWith(std::to_string(number) + "," +
                                         summary()["events"]["arrive"].dump() + ","));
  }
  EXPECT_THAT(scratch.names("out"),
              ElementsAre("events.csv", "report.html", "series.csv", "summary.json"));
}

TEST_F(Command, SaysHowToRunAFailedReplicationAgain) {
  const std::string model = arrivals + std::string("check n < 12");
  ASSERT_EQ(run(model), Exit::failed);
  const Json error = summary()["error"];
  const std::string number = std::to_string(summary()["replications"].get<int>() + 1);
  EXPECT_THAT(err, HasSubstr("--only " + number + "\n"));
  ASSERT_EQ(run(model, {"--only", number}), Exit::failed);
  EXPECT_EQ(summary()["error"]["time"], error["time"]);
}

TEST_F(Command, RefusesBadOptionsAndLeavesEarlierResultsAlone) {
  ASSERT_EQ(run(ball), Exit::done);
  const std::string before = scratch.read("out/summary.json");
  for (const auto& [options, cause] :
       std::vector<std::pair<Words, std::string>>{{{"--until", "1,5"}, "--until is '1,5'"},
                                                  {{"--until", "-1"}, "'until' is -1"},
                                                  {{"--replications", "0"}, "above 0"},
                                                  {{"--seed", "1.5"}, "whole number"},
                                                  {{"--rtol", "2"}, "'rtol' is 2"},
                                                  {{"--method", "magic"}, "auto or odeint"},
                                                  {{"--stepper", "euler"}, "--slice"},
                                                  {{"--set", "nothing=1"}, "'nothing'"},
                                                  {{"--colour"}, "--colour"}}) {
    EXPECT_EQ(run(ball, options), Exit::bad_input) << cause;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_THAT(out, IsEmpty());
  }
  EXPECT_THAT(scratch.names("out"),
              ElementsAre("events.csv", "report.html", "series.csv", "summary.json"));
  EXPECT_EQ(scratch.read("out/summary.json"), before);
}

TEST_F(Command, RefusesABadModelAtItsPlace) {
  EXPECT_EQ(run("state x = 1\nx' = -z"), Exit::bad_input);
  EXPECT_THAT(err, StartsWith(scratch.path("m.sal:2:7: ")));
  EXPECT_EQ(run("state x = 1\nx' = -x"), Exit::bad_input);
  EXPECT_THAT(err, ContainsRegex("m.sal:[0-9]+:[0-9]+: .*until"));
  EXPECT_EQ(call({"run", scratch.path("absent.sal")}), Exit::bad_input);
  EXPECT_THAT(err, HasSubstr("absent.sal"));
}

TEST_F(Command, RefusesAFolderThatCannotBeMade) {
  scratch.write("out", "a file");
  EXPECT_EQ(run(ball), Exit::bad_input);
  EXPECT_THAT(err, HasSubstr("cannot create the folder '" + scratch.path("out")));
  EXPECT_EQ(scratch.read("out"), "a file");
}

TEST_F(Command, ExplainsBlocksAndGuardsAndFoldsCopies) {
  ASSERT_EQ(call("explain", ball, {}), Exit::done) << err;
  EXPECT_THAT(out, ContainsRegex("  v +exact polynomial"));
  EXPECT_THAT(out, ContainsRegex("bounce [^\n]*watches y"));
  ASSERT_EQ(call("explain", "for k in 1..50 { state x[k] = k; x[k]' = -x[k] }", {}), Exit::done);
  EXPECT_THAT(out, HasSubstr("and 47 more"));
}

TEST_F(Command, GivesHelpAndItsVersion) {
  EXPECT_EQ(call({"--version"}), Exit::done);
  EXPECT_THAT(out, testing::MatchesRegex("saltus [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_EQ(call({"run", "--help"}), Exit::done);
  EXPECT_THAT(out, HasSubstr("--replications"));
  EXPECT_EQ(call({}), Exit::bad_input);
  EXPECT_EQ(call({"ball.sal"}), Exit::bad_input);
  EXPECT_THAT(err, HasSubstr("saltus run MODEL"));
}

TEST(ProgressBar, ShowsTheShareAndTheTimeLeft) {
  EXPECT_EQ(progress_line({.time = 5, .share = 0.25}, 1, 10),
            "[######                  ]  25%  t = 5, 30 s left");
  EXPECT_THAT(progress_line({.completed = 1, .share = 0.01}, 100, 6),
              HasSubstr("1 of 100, 10 min"));
  EXPECT_EQ(progress_line({.time = 5, .share = not_a_number}, 1, 10), "t = 5, 10 s so far");
}

}  // namespace
}  // namespace saltus::cli
