#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <saltus/frontend/cli/command.hpp>

#include "support/scratch.hpp"

namespace saltus {
namespace {

using Json = nlohmann::json;
using testing::Each;
using testing::Gt;
using testing::HasSubstr;

/// The ball lands at t = 1, 3 and 5, and crosses the floor at speed 1.
constexpr const char* model = R"(
# </script><img src=x onerror=console.error(1)><!-- {{data}} <b>
param g = 2, wind = 1
world(gravity = [0, -g])
ball b(position = [0, 1.25], velocity = [wind, 0], radius = 0.25)
wall floor(point = [0, 0], normal = [0, 1])
when landing: hit(b, floor) { }
plot b.y, b.vy, t<b.x
plot b.y against b.x
report top = highest(b.y), far = b.x
run until = 5
)";

class Browser : public testing::Test {
 protected:
  void SetUp() override {
    if (std::system("command -v chromium >/dev/null") == 0) return;
    ASSERT_EQ(std::getenv("SALTUS_REQUIRE_CHROMIUM"), nullptr) << "There is no chromium on PATH.";
    GTEST_SKIP() << "There is no chromium on PATH, so the report is not tried in a browser.";
  }

  /// Runs the command, opens its report, and gives what probe.js saw. The console must be silent.
  Json open(std::vector<std::string> words, const std::string& flags = "") {
    scratch.write("<b>.sal", model);
    words.insert(words.end(), {scratch.path("<b>.sal"), "--out", scratch.path("out")});
    std::ostringstream output;
    EXPECT_EQ(cli::run_command(words, {output, output}), cli::Exit::done) << output.str();
    std::ostringstream probe;
    probe << std::ifstream(SALTUS_PROBE).rdbuf();
    scratch.write("page.html",
                  scratch.read("out/report.html") + "<script>" + probe.str() + "</script>");

    const std::string command = fmt::format(
        "cd '{}' && timeout 200 chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync "
        "--user-data-dir=profile --enable-logging=stderr {} {} --dump-dom "
        "\"file://$PWD/page.html\" "
        ">dom.html 2>log.txt",
        scratch.path(""), geteuid() == 0 ? "--no-sandbox" : "", flags);
    EXPECT_EQ(std::system(command.c_str()), 0) << scratch.read("log.txt");

    Json seen;
    for (const std::string& line : scratch.lines("log.txt")) {
      if (const std::size_t start = line.find("PROBE {"); start != line.npos) {
        seen = Json::parse(line.substr(start + 6, line.rfind(" END") - start - 6));
      } else {
        EXPECT_THAT(line, testing::Not(HasSubstr(":CONSOLE")));
      }
    }
    EXPECT_EQ(seen.at("strayElements"), 0);
    EXPECT_EQ(seen.at("overflows"), false);
    return seen;
  }

  test::Scratch scratch;
};

TEST_F(Browser, DrawsARunAndPlaysIt) {
  const Json seen = open({"run"});
  EXPECT_EQ(seen["title"], "<b>.sal · Saltus");
  EXPECT_THAT(seen["text"].get<std::string>(), HasSubstr(model));
  EXPECT_THAT(seen["text"].get<std::string>(), HasSubstr("b.y, b.vy, t<b.x"));
  EXPECT_EQ(seen["background"], "rgb(245, 246, 248)");
  EXPECT_EQ(seen["charts"].size(), 2);
  EXPECT_THAT(seen["charts"].get<std::vector<int>>(), Each(Gt(200)));
  EXPECT_EQ(seen["moved"], Json::array({true}));
  EXPECT_EQ(seen["tips"][0], "time: 0; b.y: 1.25");
  EXPECT_EQ(seen["tips"][3], "time: 1; landing");
  EXPECT_EQ(seen["clock"], "t = 1.9");
  EXPECT_EQ(seen["isPaused"], true);
  EXPECT_NEAR(seen["zoomed"][0], 1, 0.02);
  EXPECT_NEAR(seen["zoomed"][1], 2, 0.02);

  ASSERT_EQ(seen["places"].size(), 100);
  for (std::size_t k = 0; k < 100; ++k) {
    const double time = 0.05 * static_cast<double>(k);
    const double from_top = std::remainder(time, 2);
    EXPECT_NEAR(seen["places"][k][0], time, 1e-3);
    EXPECT_NEAR(seen["places"][k][1], 1.25 - from_top * from_top, 1e-3);
  }
}

TEST_F(Browser, PlaysAComparisonSideBySideInTheDarkOnAPhone) {
  const Json seen = open({"compare", "--slices=0.3,0.07"},
                         "--window-size=390,800 --blink-settings=preferredColorScheme=0");
  EXPECT_EQ(seen["background"], "rgb(15, 19, 26)");
  EXPECT_THAT(seen["text"].get<std::string>(), HasSubstr("Error against CPU seconds"));
  EXPECT_EQ(seen["charts"].size(), 2 + 4);
  EXPECT_THAT(seen["charts"].get<std::vector<int>>(), Each(Gt(100)));
  EXPECT_THAT(seen["stages"].get<std::vector<int>>(), Each(Gt(100)));
  EXPECT_EQ(seen["moved"], Json::array({true, true, true}));
}

TEST_F(Browser, DrawsASweepAsLinesOrAsAHeatMap) {
  const Json lines = open({"sweep", "--vary=g=1,2", "--vary=wind=1:7:1", "--baseline=first"});
  EXPECT_EQ(lines["charts"].size(), 2 + 2);
  EXPECT_THAT(lines["charts"].get<std::vector<int>>(), Each(Gt(200)));
  EXPECT_EQ(open({"sweep", "--vary=g=1:8:1", "--vary=wind=1:7:1"})["heatCells"], 2 * 8 * 7);
}

}  // namespace
}  // namespace saltus
