#include <gmock/gmock.h>

#include <saltus/core/random/random.hpp>
#include <saltus/frontend/report/csv.hpp>
#include <saltus/frontend/report/output_folder.hpp>
#include <saltus/frontend/report/text.hpp>

#include "support/scratch.hpp"

namespace saltus {
namespace {

using test::Scratch;
using testing::ElementsAre;

TEST(CsvOutput, KeepsNamesAsTextInASpreadsheet) {
  EXPECT_EQ(csv_field("β"), "β");
  EXPECT_EQ(csv_field("a - b"), "a - b");
  EXPECT_EQ(csv_field("-x"), "'-x");
  EXPECT_EQ(csv_field(" @sum"), "' @sum");
  EXPECT_EQ(csv_field("x[1, 2]"), "\"x[1, 2]\"");
  EXPECT_EQ(csv_field("a;=1"), "\"a;=1\"");
  EXPECT_EQ(csv_field("=f(\"a\")"), "\"'=f(\"\"a\"\")\"");
  EXPECT_EQ(csv_field(""), "");
}

TEST(CsvOutput, WritesNumbersThatReadBackTheSame) {
  const Scratch scratch;
  OutputFile file(scratch.path("numbers.csv"));
  write_csv_row(file, std::vector{1e5, 0.1, not_a_number, -infinity});
  Random random(5);
  std::vector<double> numbers(5000);
  for (double& number : numbers) {
    number = random.normal() * std::pow(10, 600 * random.uniform() - 300);
    write_csv_row(file, std::vector{number});
  }
  file.publish();

  const std::vector<std::string> lines = scratch.lines("numbers.csv");
  ASSERT_EQ(lines.size(), numbers.size() + 1);
  EXPECT_EQ(lines[0], "100000,0.1,,-inf");
  for (std::size_t i = 0; i < numbers.size(); ++i) ASSERT_EQ(std::stod(lines[i + 1]), numbers[i]);
}

TEST(OutputFolder, ShowsNoFileUnderItsNameUntilAllAreWhole) {
  const Scratch scratch;
  scratch.write("a.csv", "old");
  {
    OutputFolder abandoned(scratch.path(""));
    abandoned.open("a.csv").write(std::string(200'000, 'x'));
    EXPECT_THAT(scratch.names(""), ElementsAre("a.csv", "a.csv.partial"));
  }
  EXPECT_THAT(scratch.names(""), ElementsAre("a.csv"));
  EXPECT_EQ(scratch.read("a.csv"), "old");

  OutputFolder folder(scratch.path(""));
  folder.open("notes/b.csv").write("new");
  folder.supersede("a.csv");
  folder.publish();
  EXPECT_THAT(scratch.names(""), ElementsAre("notes"));
  EXPECT_EQ(scratch.read("notes/b.csv"), "new");
}

TEST(Text, LinesUpLettersAndNotBytes) {
  EXPECT_EQ(aligned({{"ββ", "1"}, {"abc", "2", "note"}}), "  ββ   1\n  abc  2  note\n");
}

}  // namespace
}  // namespace saltus
