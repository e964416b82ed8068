#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace saltus::cli {
namespace {

using Json = nlohmann::json;
using test::Words;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* ramp = R"(
param a = 1, b = 0, twice = 2 * a
state x = b
x' = twice
check x < 100
report x
run until = 1
)";

constexpr const char* arrivals = R"(
param rate = 2, failure = 0
state n = 0
every exponential(rate = rate) { n += 1 }
report n, rate = rate
run until = 3, replications = 200
)";

class SweepVerb : public test::CommandTest {
 protected:
  Exit sweep(const std::string& model, const Words& words) {
    return call_with_out("sweep", model, words);
  }
  Words table() const { return scratch.lines("out/sweep.csv"); }
};

TEST_F(SweepVerb, WritesARowForEachCombination) {
  ASSERT_EQ(sweep(ramp, {"--vary", "a=1, 4", "--vary", "b=0:0.5:0.25"}), Exit::done) << err;
  EXPECT_THAT(table(), ElementsAre("a,b,x,x.half_width", "1,0,2,", "1,0.25,2.25,", "1,0.5,2.5,",
                                   "4,0,8,", "4,0.25,8.25,", "4,0.5,8.5,"));
  EXPECT_THAT(out, HasSubstr("4  0.25  8.25\n"));
  EXPECT_THAT(scratch.names("out"), Not(Contains("sweep.state")));
}

TEST_F(SweepVerb, AgreesWithRunInEveryBit) {
  ASSERT_EQ(call_with_out("run", arrivals, {"--set", "rate=3", "--seed", "5", "--json"}),
            Exit::done);
  const Json alone = Json::parse(out);
  ASSERT_EQ(sweep(arrivals, {"--vary", "rate=1:3:1", "--seed", "5", "--json"}), Exit::done) << err;
  EXPECT_EQ(out, scratch.read("out/summary.json"));
  const Json swept = Json::parse(out);
  EXPECT_EQ(swept["cells"][2]["reports"], alone["reports"]);
  EXPECT_EQ(swept["options"]["vary"]["rate"], Json({1, 2, 3}));
}

TEST_F(SweepVerb, AddsColumnsForDifferencesAndPrecisionUnderNamesOfTheirOwn) {
  ASSERT_EQ(sweep(arrivals, {"--vary", "rate=1,2", "--vary", "failure=0", "--baseline", "rate=2",
                             "--precision", "n=5%", "--max-replications", "300"}),
            Exit::done)
      << err;
  EXPECT_EQ(table()[0],
            "rate,failure,n,n.half_width,rate.value,rate.half_width,n.difference,"
            "n.difference.half_width,rate.difference,rate.difference.half_width,replications,"
            "cell.failure");
  EXPECT_THAT(table()[1], HasSubstr(",-1,0,300,short of the precision after 300 replications"));
}

TEST_F(SweepVerb, LoadsTheModelAnewWhereAnAxisFixesItsStructure) {
  const char* model = R"(
    param n = 2, scale = 1, weights = [1, 2, 3]
    for k in 1..n { state x[k] = weights[k] * scale }
    report total = sum(x[k] for k in 1..n))";
  EXPECT_EQ(sweep(model, {"--vary", "n=1,4,3", "--vary", "scale=10"}), Exit::failed);
  EXPECT_THAT(table(), ElementsAre("n,scale,total,total.half_width,failure", "1,10,10,,",
                                   StartsWith("4,10,,,"), "3,10,60,,"));
  EXPECT_THAT(err, HasSubstr("with n=4, scale=10: "));
}

TEST_F(SweepVerb, HasColumnsForWhatOnlyALargerModelHas) {
  ASSERT_EQ(sweep("param n = 1\nfor k in 1..n { state x[k] = k }", {"--vary", "n=2,1"}),
            Exit::done);
  EXPECT_THAT(table(),
              ElementsAre("n,x[1],x[1].half_width,x[2],x[2].half_width", "2,1,,2,", "1,1,,,"));
}

TEST_F(SweepVerb, MarksAFailedCellWithItsCause) {
  EXPECT_EQ(sweep(ramp, {"--vary", "a=100,1"}), Exit::failed);
  EXPECT_THAT(table(), ElementsAre("a,x,x.half_width,failure", HasSubstr("x < 100"), "1,2,,"));
}

TEST_F(SweepVerb, TakesTheLastValuesOfAModelWithNoReport) {
  ASSERT_EQ(sweep("param a = 1\nstate x = 3 * a", {"--vary", "a=2"}), Exit::done) << err;
  EXPECT_THAT(table(), ElementsAre("a,x,x.half_width", "2,6,"));
}

TEST_F(SweepVerb, KeepsAnInterruptedSweepFromAnyOther) {
  const std::string model = R"(
    param a = 1, b = 1
    let data = table("data.csv")
    every 1 { if a == 1 { stop } }
    report r = data(0))";
  scratch.write("data.csv", "x,y\n0,5\n1,6\n");
  is_interrupted = true;
  ASSERT_EQ(sweep(model, {"--vary", "a=1,2", "--threads", "1"}), Exit::interrupted) << err;
  EXPECT_THAT(table(), ElementsAre("a,r,r.half_width,failure", "1,5,,",
                                   "2,,,interrupted after 0 replications"));
  const std::string state = scratch.read("out/sweep.state");
  const auto expect_refusal = [&](const std::string& text, const Words& words, const char* cause) {
    EXPECT_EQ(sweep(text, words), Exit::bad_input);
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_EQ(scratch.read("out/sweep.state"), state);
  };
  expect_refusal(model + " + 1", {"--vary", "a=1,2"}, "'model text = ");
  expect_refusal(model, {"--vary", "a=1,2", "--set", "b=2"}, "'set b=2'");
  expect_refusal(model, {"--vary", "a=1,2", "--until", "9"}, "'until = inf' in place of");
  EXPECT_EQ(sweep(model, {"--vary", "a=1,2", "--threads", "2"}), Exit::interrupted);
  EXPECT_THAT(err, HasSubstr("Resumed with 1 run"));
  scratch.write("data.csv", "x,y\n0,7\n1,6\n");
  expect_refusal(model, {"--vary", "a=1,2"}, "'data data.csv = ");
}

TEST_F(SweepVerb, NamesMistakesInItsOptions) {
  const auto expect_refusal = [&](const Words& words, const char* cause) {
    EXPECT_EQ(sweep(ramp, words), Exit::bad_input) << cause;
    EXPECT_THAT(err, HasSubstr(cause));
  };
  expect_refusal({}, "--vary is required");
  expect_refusal({"--vary", "a"}, "NAME=1,2,4");
  expect_refusal({"--vary", "a=1:5"}, "NAME=FIRST:LAST:STEP");
  expect_refusal({"--vary", "a=1,,2"}, "a value of --vary a is ''");
  expect_refusal({"--vary", "a=5:1:1"}, "never arrive");
  expect_refusal({"--vary", "twise=1"}, "did you mean 'twice'");
  expect_refusal({"--vary", "a=1", "--baseline", "b=0"}, "parameters that are varied");
  expect_refusal({"--vary", "a=1", "--precision", "y=1"}, "no such report");
  expect_refusal({"--vary", "a=1", "--out", scratch.path("m.sal/out")}, "cannot create the folder");
}

}  // namespace
}  // namespace saltus::cli
