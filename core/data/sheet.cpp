#include <fmt/core.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <fstream>
#include <saltus/core/data/cells.hpp>
#include <saltus/core/data/sheet.hpp>
#include <saltus/core/errors.hpp>
#include <sstream>

namespace saltus::data {
namespace {

// Where two fit equally well, as in 0,5;1,5, the earlier wins.
constexpr std::string_view separators = "\t;|,";

// Boost's tokenizer takes every quote for the start or end of a field, so a quote that is part of
// the text travels as this byte, which no text file holds.
constexpr char literal_quote = '\0';

Row split_fields(std::size_t line, const std::string& text, char separator) {
  using Fields = boost::escaped_list_separator<char>;
  Row row{line};
  for (std::string field : boost::tokenizer<Fields>(text, Fields("", {separator}, "\""))) {
    std::replace(field.begin(), field.end(), literal_quote, '"');
    if (separator != ' ' || !field.empty()) row.cells.emplace_back(trimmed(field));
  }
  if (separator == ' ' && row.cells.size() > 1 && row.cells[0] == "#") {
    row.cells.erase(row.cells.begin());  // The mark of a comment is not a column.
    row.cells[0].insert(0, "# ");
  }
  row.fields = row.cells.size();
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

bool at_field_start(std::string_view record) {
  const auto last = record.find_last_not_of(' ');
  return last == std::string_view::npos || separators.find(record[last]) != std::string_view::npos;
}

/// A table that starts in a spreadsheet's column B or later is moved to the left edge.
void drop_left_margin(std::vector<Row>& rows) {
  const auto margin_is_empty = [](const Row& row) { return row.cells[0].empty(); };
  while (std::all_of(rows.begin(), rows.end(), margin_is_empty)) {
    for (Row& row : rows) {
      row.cells.erase(row.cells.begin());
      --row.fields;
    }
  }
}

}  // namespace

Sheet::Sheet(const std::filesystem::path& file) : name_(file.string()) {
  const auto records = split_records(read(file));
  separator_ = find_separator(records);
  for (const auto& [line, text] : records) {
    if (text.starts_with("```")) continue;
    Row row = split_fields(line, text, separator_);
    if (!row.cells.empty()) rows_.push_back(std::move(row));
  }
  if (rows_.empty()) refuse("the file is empty");
  drop_left_margin(rows_);
}

std::string Sheet::read(const std::filesystem::path& file) const {
  std::ifstream stream(file, std::ios::binary);
  std::error_code ignored;
  if (!stream || std::filesystem::is_directory(file, ignored)) {
    refuse("cannot open the file; check its name and folder");
  }
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  std::string text = std::move(bytes).str();
  if (const auto zero = text.find('\0'); zero != std::string::npos) {
    refuse(fmt::format(
        "byte {} is zero, as in a workbook or UTF-16 text; save the file as CSV in UTF-8",
        zero + 1));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::vector<Sheet::Record> Sheet::split_records(std::string_view text) const {
  std::size_t line = 1;
  std::vector<Record> records = {{line, ""}};
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& record = records.back().text;
    const auto ahead = text.substr(i);
    if (ahead.starts_with("\r\n")) continue;
    if (text[i] == '\n' || text[i] == '\r') {
      ++line;
      if (quoted) {
        record += ' ';
      } else {
        records.push_back({line, ""});
      }
    } else if (quoted && ahead.starts_with("\"\"")) {
      record += literal_quote;
      ++i;
    } else if (text[i] != '"') {
      record += text[i];
    } else if (quoted || at_field_start(record)) {
      // An opening quote on a later line must not pass for the end of one that was left open.
      const bool ends_field = ahead.size() == 1 || std::string_view("\t;|, \r\n").find(ahead[1]) !=
                                                       std::string_view::npos;
      if (quoted && !ends_field && line > records.back().line) break;
      quoted = !quoted;
      record += '"';
    } else {
      record += literal_quote;
    }
  }
  if (quoted) refuse(records.back().line, "a quote opens here and is not closed; add its partner");
  return records;
}

// The right separator is the one that lays bare the most numbers and dates.
char Sheet::find_separator(std::span<const Record> records) {
  char best = ' ';
  std::ptrdiff_t most = 0;
  for (const char separator : separators) {
    std::ptrdiff_t values = 0;
    for (std::size_t i = 0; i < records.size(); i += 1 + i / 100) {
      const Row row = split_fields(0, records[i].text, separator);
      if (row.fields > 1) values += std::count_if(row.cells.begin(), row.cells.end(), is_value);
    }
    if (values > most) best = separator;
    most = std::max(most, values);
  }
  if (most > 0) return best;
  // With no values to go by, any separator that is there gives a better message than spaces.
  for (const char separator : separators) {
    const auto splits = [&](const Record& record) {
      return record.text.empty() || record.text.find(separator) != std::string::npos;
    };
    if (std::all_of(records.begin(), records.end(), splits)) return separator;
  }
  return ' ';
}

std::vector<const Row*> Sheet::data_from(std::size_t first) const {
  std::vector<const Row*> data;
  for (const Row& row : rows().subspan(first)) {
    if (!row.is_comment()) data.push_back(&row);
  }
  if (data.empty()) refuse("the file has no rows of numbers");
  return data;
}

void Sheet::check_width(const Row& row, const Row& model) const {
  if (row.fields <= model.fields || row.cells.size() <= model.cells.size()) return;
  refuse(row.line,
         fmt::format("{} cells, but row {} has {}; put quotes round any value that holds a '{}'",
                     row.cells.size(), model.line, model.cells.size(), separator_));
}

void Sheet::refuse(const std::string& problem) const {
  throw ModelError(fmt::format("{}: {}", name_, problem));
}

void Sheet::refuse(std::size_t line, const std::string& problem) const {
  refuse(fmt::format("row {}: {}", line, problem));
}

void Sheet::refuse(const Row& row, std::size_t column, const std::string& problem) const {
  const std::string place = fmt::format("row {}, column {}", row.line, column + 1);
  if (row[column].empty()) refuse(place + ": the value is missing; fill it in or delete the row");
  refuse(fmt::format("{}: '{:.60}' {}", place, row[column], problem));
}

}  // namespace saltus::data
