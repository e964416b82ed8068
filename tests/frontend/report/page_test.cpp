#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <saltus/continuous/continuous.hpp>
#include <saltus/frontend/cli/command.hpp>
#include <saltus/frontend/report/page/page.hpp>
#include <saltus/frontend/report/report.hpp>

#include "support/scratch.hpp"

namespace saltus {
namespace {

using Json = nlohmann::json;
using Numbers = std::vector<double>;
using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

Json data_of(const std::string& html) {
  const std::size_t start = html.find('>', html.find("id=\"data\"")) + 1;
  return Json::parse(html.substr(start, html.find("</script>", start) - start));
}

Json blocks_of(const Json& data, const std::string& kind) {
  Json found = Json::array();
  for (const Json& section : data["sections"]) {
    for (const Json& block : section["blocks"]) {
      if (block["kind"] == kind) found.push_back(block);
    }
  }
  return found;
}

Numbers column_of(const Json& series, std::size_t index) {
  const Json& column = series.at("columns").at(index);
  const double origin = column["origin"];
  Numbers numbers;
  for (const Json& offset : column["offsets"]) {
    numbers.push_back(offset.is_null() ? not_a_number : origin + offset.get<double>());
  }
  return numbers;
}

/// The page of one run of a model's text.
Json page_of(const std::string& text) {
  const LoadedModel loaded = load_model_text(text);
  const Experiment experiment{
      .options = loaded.options, .until = loaded.until.value_or(infinity), .keeps_tables = false};
  return data_of(run_with_report(loaded.model, experiment, presentation_of(loaded)).page);
}

Json series_of(const std::string& text) {
  return blocks_of(page_of(text), "chart").at(0)["series"];
}

TEST(Sketch, KeepsTheExtremesOfEveryStretchInBoundedMemory) {
  Random random(3);
  page::Sketch sketch;
  std::vector<Interval> ranges(16, Interval(infinity, -infinity));
  for (std::size_t i = 0; i < ranges.size() << 13; ++i) {
    const double value = random.normal();
    sketch.add({static_cast<double>(i), value});
    ranges[i >> 13] = {std::min(ranges[i >> 13].low, value), std::max(ranges[i >> 13].high, value)};
  }
  EXPECT_LE(sketch.size(), 32'000);
  sketch.thin(200);
  EXPECT_LE(sketch.size(), 200);
  EXPECT_TRUE(sketch.is_envelope());
  EXPECT_TRUE(std::ranges::is_sorted(sketch.column(0)));
  for (const Interval& range : ranges) {
    EXPECT_THAT(sketch.column(1), testing::IsSupersetOf({range.low, range.high}));
  }
}

TEST(Page, DrawsCornersPeaksAndJumpsAtTheirOwnTimes) {
  // The end time is far off, and says nothing of how finely to draw.
  const Json data = page_of(R"(
    state y = 2, v = 0
    y' = v
    v' = -2
    when bounce: y <= 0 { v := -v }
    at 5 { stop }
    plot y, v
    run until = 1e9)");
  const double root = std::sqrt(2.0);
  const Json series = blocks_of(data, "chart")[0]["series"];
  const Numbers times = column_of(series[0], 0);
  const Numbers heights = column_of(series[0], 1);
  const auto exact = [&](double time) { return 2 - std::pow(std::remainder(time, 2 * root), 2); };
  for (std::size_t i = 1; i < times.size(); ++i) {
    ASSERT_NEAR(heights[i], exact(times[i]), 1e-6);
    ASSERT_NEAR((heights[i - 1] + heights[i]) / 2, exact((times[i - 1] + times[i]) / 2), 2e-3);
  }
  for (const double time : {0.0, root, 2 * root, 3 * root, 5.0}) {
    EXPECT_THAT(times, Contains(DoubleNear(time, 1e-7)));
  }

  const Numbers speeds = column_of(series[1], 1);
  const auto landing =
      std::ranges::find_if(speeds, [](double v) { return v > 0; }) - speeds.begin();
  EXPECT_NEAR(speeds[landing - 1], -2 * root, 1e-6);
  EXPECT_NEAR(speeds[landing], 2 * root, 1e-6);
  EXPECT_EQ(column_of(series[1], 0)[landing - 1], column_of(series[1], 0)[landing]);
  EXPECT_THAT(column_of(data["firings"][0], 0),
              ElementsAre(DoubleNear(root, 1e-7), DoubleNear(3 * root, 1e-7)));
}

TEST(Page, FindsPulsesStepsAndGapsInsideAnExpression) {
  const Json series = series_of(R"(
    plot exp(-((t - pi) / 1e-5)^2), t > pi, sqrt(pi - t), abs(t - pi) < 1e-4 and floor(t) == 3
    run until = 10)");
  EXPECT_GT(std::ranges::max(column_of(series[0], 1)), 0.999);
  const Numbers steps = column_of(series[1], 0);
  ASSERT_EQ(steps.size(), 4);
  EXPECT_NEAR(steps[1], std::numbers::pi, 1e-6);
  EXPECT_NEAR(steps[2], std::numbers::pi, 1e-6);
  EXPECT_THAT(column_of(series[3], 1), ElementsAre(0, 0, 1, 1, 0, 0));
  const Numbers roots = column_of(series[2], 1);
  EXPECT_LT(*(std::ranges::find_if(roots, [](double x) { return std::isnan(x); }) - 1), 1e-3);
}

TEST(Page, KeepsAPeakThatLastsForOneEventInMany) {
  const Json series = series_of(R"(
    state x = 0, k = 0
    every 1 { k += 1; x := if k == 123457 then 50 else if k == 7777 then -9 else mod(k, 3) }
    plot x
    run from = 1e9, until = 1e9 + 200000)")[0];
  const Numbers values = column_of(series, 1);
  EXPECT_LE(values.size(), 12'000);
  EXPECT_EQ(series["isEnvelope"], true);
  EXPECT_EQ(std::ranges::min(values), -9);
  EXPECT_EQ(std::ranges::max(values), 50);
  EXPECT_EQ(column_of(series, 0)[std::ranges::max_element(values) - values.begin()], 1e9 + 123457);
}

TEST(Page, KeepsThePeaksOfJumpsThatStayInTheInnerLoop) {
  const LoadedModel loaded = load_model_text(R"(
    state n = 100, other = 0
    jump 0 -> n @ 1000
    jump n -> 0 @ 10 * n
    jump 0 -> other @ 5
    plot n, other - n)");
  const Results results = run_experiment(loaded.model, {.until = 40});
  const auto [drawn, page] = run_with_report(loaded.model, {.until = 40}, presentation_of(loaded));
  EXPECT_EQ(drawn.work.firings, results.work.firings);
  EXPECT_LT(50 * drawn.work.bookings, drawn.work.firings);

  // The lowest and highest in each unit of time, by looking at every instant.
  const Json series = blocks_of(data_of(page), "chart").at(0)["series"];
  for (const std::size_t curve : {0U, 1U}) {
    const Formula formula(loaded.plots[0].curves[curve].value);
    const Numbers times = column_of(series[curve], 0);
    const Numbers values = column_of(series[curve], 1);
    EXPECT_TRUE(std::ranges::is_sorted(times));
    Simulation run(loaded.model);
    for (int end = 1; end <= 40; ++end) {
      Interval wanted(infinity, -infinity);
      run.run_until(end, [&](const auto& now) {
        wanted = {std::min(wanted.low, now[formula]), std::max(wanted.high, now[formula])};
        return false;
      });
      const auto [low, high] = std::minmax_element(
          values.begin() + (std::ranges::lower_bound(times, end - 1) - times.begin()),
          values.begin() + (std::ranges::upper_bound(times, end) - times.begin()));
      EXPECT_EQ(*low, wanted.low) << end;
      EXPECT_EQ(*high, wanted.high) << end;
    }
  }
}

TEST(Page, AnimatesOnlyTheBeginningOfAPathThatItMustThin) {
  const Json side = blocks_of(page_of(R"(
    state k = 0
    every 1 { k += 1 }
    animate [cos(k), sin(k)]
    run until = 100000)"),
                              "animation")
                        .at(0)["sides"][0];
  EXPECT_EQ(side["isCut"], true);
  const Numbers times = column_of(side["points"][0], 0);
  EXPECT_EQ(times.back(), side["to"]);
  EXPECT_EQ(times.size(), 2 * times.back());
}

TEST(Page, PicksChartsWhereTheModelHasNoPlot) {
  const Json charts = blocks_of(page_of(R"(
    state idle = 3
    for k in 1..3 { state x[k] = k; x[k]' = -x[k] }
    mode lamp { on { at 1 { lamp := off } } off { } }
    resource desk
    every 0.3 { use desk { wait 1 } }
    run until = 2)"),
                                "chart");
  ASSERT_EQ(charts.size(), 3);
  EXPECT_EQ(charts[0]["title"], "x[1], x[2], x[3]");
  EXPECT_EQ(charts[1]["title"], "lamp");
  EXPECT_EQ(charts[2]["title"], "desk.queue");
  EXPECT_EQ(series_of("every tick: 1 { }\nrun until = 2")[0]["name"], "count(tick)");
}

TEST(Page, ShowsAFailedRunAsFarAsItGot) {
  const Json data = page_of("state x = 0\nx' = 1\ncheck x < 2\nrun until = 5");
  EXPECT_THAT(data["problem"].get<std::string>(), HasSubstr("x < 2"));
  EXPECT_NEAR(column_of(blocks_of(data, "chart")[0]["series"][0], 1).back(), 2, 1e-6);
}

TEST(Page, AddsBandsAndHistogramsAndChangesNoResult) {
  const LoadedModel loaded = load_model_text(R"(
    state slope = uniform(0, 1), n = 20
    jump death: n -> 0 @ n
    plot slope * t
    report slope, n)");
  const Experiment experiment{
      .until = 1,
      .replications = 1000,
      .reports = {{"slope", loaded.reports[0].value}, {"n", loaded.reports[1].value}},
      .columns = {{"n", loaded.columns[1].value}},
      .intervals = 4};
  const Results plain = run_experiment(loaded.model, experiment);
  const auto [results, html] = run_with_report(loaded.model, experiment, presentation_of(loaded));
  EXPECT_EQ(results.series.names, plain.series.names);
  EXPECT_EQ(results.series.cells, plain.series.cells);
  EXPECT_EQ(results.replications.cells, plain.replications.cells);

  const Json charts = blocks_of(data_of(html), "chart");
  const Json band = charts[0]["series"][1];
  EXPECT_NEAR(column_of(band, 1).back(), 0.5, 4 * std::sqrt(0.25 / 1000));
  EXPECT_NEAR(column_of(band, 2).back(), 0.05, 4 * std::sqrt(0.05 * 0.95 / 1000));
  EXPECT_NEAR(column_of(band, 3).back(), 0.95, 4 * std::sqrt(0.05 * 0.95 / 1000));
  for (std::size_t report = 0; report < 2; ++report) {
    const Json bars = charts[1 + report]["series"][0];
    const Numbers lefts = column_of(bars, 0), rights = column_of(bars, 1);
    const Numbers values = plain.replications.column(experiment.reports[report].name);
    for (std::size_t i = 0; i < lefts.size(); ++i) {
      const auto is_in = [&](double value) { return value >= lefts[i] && value < rights[i]; };
      EXPECT_EQ(column_of(bars, 2)[i], std::ranges::count_if(values, is_in));
    }
  }
}

TEST(Page, StaysUnderItsLimitAndKeepsNamesAsText) {
  const std::string hostile = "</script><!--\"\\\xFF";
  page::Section section;
  section.blocks.assign(5, page::Listing{hostile, std::string(300'000, '<')});
  const std::string html = page::to_html({.title = hostile, .sections = {section}});
  EXPECT_LT(html.size(), page::most_page_bytes);
  EXPECT_GT(html.size(), page::most_page_bytes / 2);
  EXPECT_EQ(data_of(html)["title"], "</script><!--\"\\\uFFFD");
  EXPECT_THAT(html, HasSubstr("Released under the MIT License"));
}

TEST(Page, IsTheSameOnAnyThreadsAndGivesTheCommand) {
  const test::Scratch scratch;
  scratch.write("m.sal",
                "param a = 1\nstate n = 0\nevery exponential(mean = a) { n += 1 }\nreport n");
  std::ostringstream output;
  for (const char* threads : {"1", "2"}) {
    const std::vector<std::string> words{"run",       scratch.path("m.sal"),
                                         "--threads", threads,
                                         "--until=3", "--set",
                                         "a=1 / 2",   "--replications",
                                         "30",        "--out=" + scratch.path(threads)};
    ASSERT_EQ(cli::run_command(words, {output, output}), cli::Exit::done);
  }
  EXPECT_THAT(output.str(), testing::EndsWith(scratch.path("2/report.html") + "\n"));
  EXPECT_TRUE(scratch.read("1/report.html") == scratch.read("2/report.html"));
  EXPECT_EQ(blocks_of(data_of(scratch.read("1/report.html")), "listing")[0]["text"],
            "saltus run " + scratch.path("m.sal") + " --until=3 --set 'a=1 / 2' --replications 30");
}

TEST(Page, LaysOutASweepAsLinesOrAsAHeatMap) {
  const test::Scratch scratch;
  scratch.write("m.sal", "param a = 1, b = 1\ncheck a + b != 12\nreport sum = a + 100 * b");
  const auto sweep = [&](const char* first, const char* second) {
    std::ostringstream output;
    const std::vector<std::string> words{
        "sweep", scratch.path("m.sal"), "--vary", first, "--vary", second,
        "--out", scratch.path("out")};
    cli::run_command(words, {output, output});
    return data_of(scratch.read("out/report.html"));
  };
  const Json lines = sweep("b=2,1", "a=3,10,1");
  EXPECT_THAT(lines["problem"].get<std::string>(), HasSubstr("With b=2, a=10"));
  const Json series = blocks_of(lines, "chart")[0]["series"];
  EXPECT_EQ(series[1]["name"], "b = 2");
  EXPECT_THAT(column_of(series[1], 0), ElementsAre(1, 3, 10));
  EXPECT_THAT(column_of(series[0], 1), ElementsAre(101, 103, 110));
  EXPECT_THAT(column_of(series[1], 1), ElementsAre(201, 203, testing::IsNan()));

  const Json map = blocks_of(sweep("a=1:8:1", "b=1:7:1"), "heatMap")[0];
  EXPECT_EQ(map["across"], "a");
  EXPECT_EQ(map["values"]["offsets"][2 * 8 + 4], 305);
}

TEST(Page, IsWrittenFromCppInOneCall) {
  const test::Scratch scratch;
  const std::string path = scratch.path("report.html");
  Model model;
  const Variable y = model.state("y", 1.0);
  const Variable v = model.state("v", 0.0);
  derivative(model, y, v);
  derivative(model, v, -y);

  write_report(path, model, {.until = 10});
  EXPECT_EQ(blocks_of(data_of(scratch.read("report.html")), "chart").size(), 2);

  const Presentation presentation{.plots = {{.curves = {{"speed", v}}, .against = {{"y", y}}}},
                                  .animation = {{.x = {"y", y}, .y = {"v", v}}}};
  const Results results = write_report(path, model, {.until = 10}, presentation);
  EXPECT_EQ(results.time, 10);
  const Json data = data_of(scratch.read("report.html"));
  const Json circle = blocks_of(data, "chart")[0]["series"][0];
  const Numbers across = column_of(circle, 1), up = column_of(circle, 2);
  ASSERT_GT(across.size(), 100);
  for (std::size_t i = 0; i < across.size(); ++i)
    ASSERT_NEAR(std::hypot(across[i], up[i]), 1, 1e-6);
  EXPECT_EQ(blocks_of(data, "animation")[0]["sides"][0]["points"][0]["name"], "[y, v]");
}

}  // namespace
}  // namespace saltus
