#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"

namespace saltus::cli {
namespace {

using Json = nlohmann::json;
using test::Words;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

/// Reaches 2.5 at t = 2.5, and must not pass 3.5.
constexpr const char* tank = R"(
state level = 0, steps = 0
mode pump { on { level' = 1; when full: level >= 2.5 { pump := off } } off { } }
check level < 3.5
report level, steps
run until = 8
)";

using Compare = test::CommandTest;

TEST_F(Compare, WritesARowForEachSliceAndGivesTheCauseOfAFailure) {
  ASSERT_EQ(call_with_out("compare", tank, {"--slices", "1, 4,0.5"}), Exit::done);
  EXPECT_THAT(scratch.lines("out/compare.csv"),
              ElementsAre("method,slice,steps,seconds,events,missed,worst_time_error,level,"
                          "steps.value,level.difference,level.half_width,steps.difference,"
                          "steps.half_width,failure",
                          MatchesRegex("next event,,1,[^,]+,1,0,0,2.5,0,0,,0,,"),
                          MatchesRegex("time slicing,4,1,[^,]+,1,,,,,,,,,.*level < 3.5.*"),
                          MatchesRegex("time slicing,1,8,[^,]+,1,0,0.5,3,0,0.5,,0,,"),
                          MatchesRegex("time slicing,0.5,16,[^,]+,1,0,0,2.5,0,0,,0,,")));
  EXPECT_THAT(out, HasSubstr("failed: the check 'level < 3.5' fails"));
  EXPECT_THAT(out, HasSubstr("20% in 'level'"));
  EXPECT_THAT(out, MatchesRegex(".*\nA slice of 0.5 is the first to come within 1%[^\n]*\n"
                                "\nOpen the report: [^\n]*report.html\n"));
}

TEST_F(Compare, TakesTheAccuracyAsAShareOrAPercentage) {
  for (const char* accuracy : {"0.25", "25%"}) {
    ASSERT_EQ(call("compare", tank, {"--slices", "1,0.5", "--accuracy", accuracy, "--json"}),
              Exit::done);
    const Json summary = Json::parse(out);
    EXPECT_EQ(summary["reports"]["level"]["value"], 2.5);
    EXPECT_EQ(summary["comparison"]["first_accurate"], 1);
  }
}

TEST_F(Compare, FailsIfNextEventDoesAndStillWritesItsRow) {
  EXPECT_EQ(call_with_out("compare", "check t < 1\nrun until = 2"), Exit::failed);
  EXPECT_THAT(err, HasSubstr("the check 't < 1' fails"));
  EXPECT_EQ(scratch.lines("out/compare.csv").size(), 2);
}

TEST_F(Compare, RefusesOptionsThatMakeNoSense) {
  for (const Words& words : std::vector<Words>{{"--slices", "1,x"},
                                               {"--slices", "1,0"},
                                               {"--slices", ""},
                                               {"--slices", "inf"},
                                               {"--slice", "1"},
                                               {"--accuracy", "0"},
                                               {"--budget", "-1"},
                                               {"--event-lists", "--slices", "1"}}) {
    EXPECT_EQ(call("compare", tank, words), Exit::bad_input) << words.back();
    EXPECT_EQ(out, "");
  }
}

/// Williamson's slides for CPSC 531, University of Calgary, 2017.
struct Published {
  int users;
  double search_in_list;
};

class ThinkTypeReceive : public Compare, public testing::WithParamInterface<Published> {};

TEST_P(ThinkTypeReceive, MeetsThePublishedSearchLengths) {
  const auto [users, search_in_list] = GetParam();
  // Long enough for the users to fall out of step, and for some 50,000 events.
  const std::string path = SALTUS_EXAMPLES "/think_type_receive.sal";
  ASSERT_EQ(call({"compare", path, "--event-lists", "--json", "--budget", "inf", "--set",
                  "users=" + std::to_string(users), "--until", std::to_string(20 + 1500 / users)}),
            Exit::done)
      << err;
  const Json lists = Json::parse(out)["event_lists"];
  EXPECT_EQ(lists[0]["list"], "unsorted array");
  EXPECT_NEAR(lists[0]["mean_search"], users, 0.1 * users);
  EXPECT_EQ(lists[1]["list"], "sorted linked list");
  EXPECT_NEAR(lists[1]["mean_search"], search_in_list, 0.1 * search_in_list);
}

INSTANTIATE_TEST_SUITE_P(Users, ThinkTypeReceive,
                         testing::Values(Published{5, 1.72}, Published{10, 2.73},
                                         Published{50, 10.45}, Published{100, 19.81}),
                         [](const auto& test) { return std::to_string(test.param.users); });

}  // namespace
}  // namespace saltus::cli
