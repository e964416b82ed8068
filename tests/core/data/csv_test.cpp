#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <saltus/core/data/csv.hpp>
#include <saltus/core/errors.hpp>

namespace saltus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Matrix = std::vector<std::vector<double>>;
using Pairs = std::vector<std::pair<std::string, std::string>>;

class Csv : public testing::Test {
 protected:
  ~Csv() override { std::filesystem::remove(file_); }

  const std::filesystem::path& save(const std::string& text) {
    std::ofstream(file_, std::ios::binary) << text;
    return file_;
  }
  Columns named(const std::string& text) { return read_columns(save(text), "day", "mm"); }
  Columns unnamed(const std::string& text) { return read_columns(save(text), "", ""); }
  Matrix matrix(const std::string& text) { return read_matrix(save(text)); }

 private:
  std::filesystem::path file_ = std::filesystem::temp_directory_path() /
                                ("saltus_" + std::to_string(std::random_device()()) + ".csv");
};

TEST_F(Csv, ReadsEveryWayOfSavingATableAlike) {
  for (const std::string text : {
           "day,mm\n0,1.5\n2,-2500.25\n",
           "\xEF\xBB\xBF\"Day\",\"MM\"\r\n\"0\",\"1.5\"\r\n\"2\",\"-2,500.25\"",
           "day,mm\r0,1.5\r2,-2500.25\r",
           "sep=;\nday;mm\n0;1,5\n2;-2.500,25\n",
           "day\tmm\n0,0\t1,5\n2,0\t\u22122\u00A0500,25\n",
           "day | mm\n0 | +1.5\n2 | -2.50025E+03\n",
           "day   mm\n  0   1.5\n  2  -2500.25\n",
           "Rain, by day; 2026\nStation,7\n\nday, mm ,\n,,\n0, 1.5,\n  \n2, -2500.25,\n,,\n",
           "2026\nday,mm\n(d),(mm)\n0,1.5\n# gauge moved\n2,-2500.25\n",
           "# day,mm\n0,1.5\n2,-2500.25\n",
           "# day mm wind\n0 1.5 7\n2 -2500.25 8\n",
           ",day,mm\n,0,1.5\n,2,-2500.25\n",
           "day,mm,note\n0,1.5,5\" pipe; C:\\x\n2,-2500.25,6\" pipe\n",
           "day,mm,note\n0,1.5,\"a, \"\"b\"\"\n1,9\"\n2,-2500.25\n",
           "day,mm\n0,\"1,5\"\n2,\"-2500,25\"\n",
       }) {
    SCOPED_TRACE(text);
    for (const Columns& columns : {named(text), unnamed(text)}) {
      EXPECT_THAT(columns.x, ElementsAre(0, 2));
      EXPECT_THAT(columns.y, ElementsAre(1.5, -2500.25));
    }
  }
}

TEST_F(Csv, FindsColumnsAnywhereAndPrefersTheExactName) {
  const auto columns = named("MM,note,mm,day\n1,n/a,2,3\n");
  EXPECT_THAT(columns.x, ElementsAre(3));
  EXPECT_THAT(columns.y, ElementsAre(2));
}

TEST_F(Csv, KeepsTheFirstRowOfAFileWithNoHeader) {
  EXPECT_THAT(unnamed("0,5;1,5\n1,5;2,5\n").x, ElementsAre(0.5, 1.5));
}

TEST_F(Csv, SettlesAThousandsMarkFromOtherCells) {
  EXPECT_THAT(named("day;mm\n0;1.234\n1;2,5\n").y, ElementsAre(1234, 2.5));
  EXPECT_THAT(named("day;mm\n0.5;1.234\n").y, ElementsAre(1.234));
  EXPECT_THAT(named("day;mm\n0;1,234\n").y, ElementsAre(1.234));
  EXPECT_THAT(named("day,mm\n0,1.234\n").y, ElementsAre(1.234));
}

TEST_F(Csv, ReadsDatesAsDaysSinceTheFirstRow) {
  for (const auto& [first, second] : Pairs{{"2024-02-03", "2024-03-14"},
                                           {"2024/2/3", "2024/3/14"},
                                           {"03/02/2024", "14/03/2024"},
                                           {"2/3/2024", "3/14/2024"},
                                           {"01.02.2024", "12.03.2024"},
                                           {"3 Feb 2024", "14-MAR-2024"},
                                           {"\"February 3, 2024\"", "\"Mar 14, 2024\""},
                                           {"20240203", "20240314"},
                                           {"45325", "45365"},
                                           {"2024-02-03T01:00+01:00", "2024-03-13T19:30-0430"},
                                           {"2/3/2024 12:00 PM", "3/14/2024 12:00:00"}}) {
    EXPECT_THAT(unnamed(fmt::format("date,mm\n{},1\n{},2\n", first, second)).x, ElementsAre(0, 40))
        << first;
  }
  EXPECT_THAT(unnamed("2026-01-01 06:00,1\n2026-01-02T00:00:00Z,1").x, ElementsAre(0, 0.75));
  EXPECT_THAT(unnamed("2026-01,1\nMar 2026,1").x, ElementsAre(0, 59));
}

TEST_F(Csv, RefusesATableWithTheRowAndTheCause) {
  for (const auto& [text, message] : Pairs{
           {"day,mm\n0,1\n\n1,\n", "row 4, column 2: the value is missing"},
           {"day,mm\n,1\n1,2\n", "row 2, column 1: the value is missing"},
           {"day,mm\n0,NaN\n1,2\n", "row 2, column 2: 'NaN' is not a number"},
           {"day,mm\n0,1e999\n", "'1e999' is not a number"},
           {"day,mm\n0,1\n#N/A,2\n", "row 3, column 1: '#N/A' is not a number"},
           {"day,mm\n0,1\nTotal,1\n", "row 3, column 1: 'Total' is not a number"},
           {"day,mm\n2,1\n1,1\n", "row 3, column 1: '1' comes after '2' in row 2"},
           {"day,mm\n2,1\n2,1\n", "row 3, column 1: '2' repeats"},
           {"day,mm\n03/04/2026,1\n04/04/2026,1\n", "row 2, column 1: '03/04/2026' is ambiguous"},
           {"day,mm\n13/04/2026,1\n04/14/2026,1\n", "is not written like '13/04/2026' in row 2"},
           {"day,mm\n2026-02-28,1\n2026-02-29,1\n", "row 3, column 1: '2026-02-29' is not a date"},
           {"day,mm\n1/13/26,1\n1/14/26,1\n", "row 2, column 1: '1/13/26' is not a number or a"},
           {"day;mm\n0;1.234\n", "'1.234' could be 1.234 or 1234"},
           {"day,mm\n0,\"1,234\"\n", "'1,234' could be 1.234 or 1234"},
           {"day;mm\n0;1.5\n1;2,5\n", "'2,5' is not written like '1.5'"},
           {"day,mm\n0,1,5\n1,2,5\n", "row 2: 3 cells, but row 1 has 2"},
           {"day,mm,a\n0,1,\"x\n1,2,y\n2,3,\"z\"\n", "row 2: a quote opens here"},
           {"day,mm\n", "no rows of numbers"},
           {"", "is empty"},
           {std::string("\xFF\xFE"
                        "d\0a\0y\0",
                        8),
            "save the file as CSV in UTF-8"},
       }) {
    const auto refused = ThrowsMessage<ModelError>(HasSubstr(message));
    const std::string& contents = text;
    EXPECT_THAT([&] { named(contents); }, refused) << text;
    EXPECT_THAT([&] { unnamed(contents); }, refused) << text;
  }
}

TEST_F(Csv, RefusesHeadingsWhoseSpacesWouldShiftTheColumns) {
  EXPECT_THAT([&] { named("day (d) mm wind\n0 1 2\n"); },
              ThrowsMessage<ModelError>(HasSubstr("row 2: 3 cells under 4 headings")));
}

TEST_F(Csv, ListsTheColumnsWhenANameIsWrong) {
  EXPECT_THAT([&] { named("Title\nday,rain\n0,1\n"); },
              ThrowsMessage<ModelError>(
                  HasSubstr(".csv: row 2: no column is named 'mm'; the row has 'day', 'rain'")));
  EXPECT_THAT([&] { named("day,mm,mm\n0,1,2\n"); },
              ThrowsMessage<ModelError>(HasSubstr("'mm' names two columns")));
  EXPECT_THAT([] { read_matrix("no such.csv"); },
              ThrowsMessage<ModelError>(HasSubstr("no such.csv: cannot open")));
}

TEST_F(Csv, ReadsAMatrixWithOrWithoutLabels) {
  for (const std::string text : {
           "1,2.5\n3,4\n",
           "1 2.5\n3 4\n",
           "young,old\n1,2.5\n3,4\n",
           "young,1,2.5\nold,3,4\n",
           "Contacts\nYear;2026\n\n;young;old;\r\nyoung;1;2,5;\r\nold;3;4;\r\n;;;",
           "age,0-4,5+\n0-4,1,2.5\n5+,3,4\n",
           "\"young\",\"old\"\n\"young\",1,2.5\n\"old\",3,4\n",
           ",0,1\n0,1,2.5\n1,3,4\n",
           "age,20,65+\n20,1,2.5\n65+,3,4\n",
           ",2025,2026\na,1,2.5\nb,3,4\n",
           ",a,b\n0,1,2.5\n1,3,4\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(matrix(text), (Matrix{{1, 2.5}, {3, 4}}));
  }
  EXPECT_EQ(matrix("size\n1.5\n2\n"), (Matrix{{1.5}, {2}}));
  EXPECT_EQ(matrix("1,2,3\n"), (Matrix{{1, 2, 3}}));
}

TEST_F(Csv, RefusesAMatrixWithHolesOrTotals) {
  for (const auto& [text, message] : Pairs{
           {",2\n3,4\n", "row 1, column 1: the value is missing"},
           {"1,2\n3\n", "row 2, column 2: the value is missing"},
           {"1,2\n3,4,5\n", "row 2: 3 cells, but row 1 has 2"},
           {"n/a,2\n3,4\n", "row 1, column 1: 'n/a' is not a number"},
           {"1,2\nx,y\n3,4\n5,6\n", "row 2, column 1: 'x' is not a number"},
           {",a,b\na,,\nb,3,4\n", "row 2, column 2: the value is missing"},
           {"a,1,2\nb,3,4\nTotal,4,6\n", "row 3, column 1: 'Total' would become part"},
           {"a,b,sum\n1,2,3\n", "row 1, column 3: 'sum' would become part"},
           {"a,b\n", "no rows of numbers"},
       }) {
    const std::string& contents = text;
    EXPECT_THAT([&] { matrix(contents); }, ThrowsMessage<ModelError>(HasSubstr(message))) << text;
  }
}

}  // namespace
}  // namespace saltus
