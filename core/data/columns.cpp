#include <fmt/core.h>

#include <algorithm>
#include <saltus/core/data/cells.hpp>
#include <saltus/core/data/csv.hpp>
#include <saltus/core/data/values.hpp>

namespace saltus {
namespace {

using data::Row;
using data::Sheet;

struct Layout {
  const Row* header = nullptr;
  std::size_t first_data = 0;
  std::size_t x = 0, y = 1;
};

/// NumPy and gnuplot write the header as a comment.
std::string_view heading(const Row& row, std::size_t column) {
  const bool marked = column == 0 && row[0].starts_with("# ");
  return data::trimmed(row[column].substr(marked ? 2 : 0));
}

/// The columns with this name. Letter case counts only where it tells two apart.
std::vector<std::size_t> columns_named(const Row& row, std::string_view name, std::size_t unnamed) {
  if (name.empty()) return {unnamed};
  name = data::trimmed(name);
  std::vector<std::size_t> exact, alike;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (heading(row, column) == name) exact.push_back(column);
    if (data::lower_case(heading(row, column)) == data::lower_case(name)) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

[[noreturn]] void refuse_names(const Sheet& sheet, std::string_view x, std::string_view y) {
  // The likeliest header is the widest row of text near the top.
  const Row* header = &sheet.rows().front();
  for (const Row& row : sheet.rows()) {
    if (data::is_value(row[0])) break;
    const bool text = std::none_of(row.cells.begin(), row.cells.end(), data::is_value);
    if (text && row.cells.size() > header->cells.size()) header = &row;
  }
  std::string names;
  for (const std::string& cell : header->cells) {
    if (names.size() < 400) names += fmt::format("{}'{:.60}'", names.empty() ? "" : ", ", cell);
  }
  sheet.refuse(header->line, fmt::format("no column is named '{}'; the row has {}",
                                         columns_named(*header, x, 0).empty() ? x : y, names));
}

bool holds_units(const Row& row, const Layout& layout) {
  const auto is_unit = [](std::string_view text) {
    const bool reciprocal = text.starts_with("1/") && text.size() > 2 && text[2] > '9';
    return reciprocal || (!data::is_value(text) && text.find_first_of("0123456789") != 0);
  };
  return is_unit(row[layout.x]) && is_unit(row[layout.y]);
}

Layout find_by_name(const Sheet& sheet, std::string_view x, std::string_view y) {
  const auto rows = sheet.rows();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto xs = columns_named(rows[i], x, 0);
    const auto ys = columns_named(rows[i], y, 1);
    if (xs.empty() || ys.empty()) continue;
    if (xs.size() > 1 || ys.size() > 1) {
      sheet.refuse(rows[i], xs.size() > 1 ? xs[1] : ys[1], "names two columns; rename one");
    }
    Layout layout{&rows[i], i + 1, xs[0], ys[0]};
    if (i + 1 < rows.size() && holds_units(rows[i + 1], layout)) ++layout.first_data;
    return layout;
  }
  refuse_names(sheet, x, y);
}

Layout find_by_position(const Sheet& sheet) {
  const auto rows = sheet.rows();
  const auto values_in = [](const Row& row) {
    return row.is_comment() ? 0 : data::is_value(row[0]) + data::is_number(row[1]);
  };
  // Half a pair is a title or a detail if text follows, and a damaged row if only data does.
  Layout layout;
  for (std::size_t i = 0; i < rows.size() && values_in(rows[i]) < 2; ++i) {
    if (values_in(rows[i]) > 0) continue;
    if (rows[i].is_comment() && layout.first_data < i) continue;
    layout.first_data = i + 1;
    const std::size_t widest = layout.header ? layout.header->cells.size() : 2;
    if (!rows[i].is_comment() && rows[i].cells.size() >= widest) layout.header = &rows[i];
  }
  return layout;
}

}  // namespace

Columns read_columns(const std::filesystem::path& file, std::string_view x, std::string_view y) {
  const Sheet sheet(file);
  const bool named = !x.empty() || !y.empty();
  const Layout layout = named ? find_by_name(sheet, x, y) : find_by_position(sheet);
  if (layout.x == layout.y && x.empty() != y.empty()) {
    sheet.refuse(*layout.header, layout.x, "would be both x and y; name both columns");
  }
  const auto rows = sheet.data_from(layout.first_data);
  const Row* narrowest = *std::min_element(
      rows.begin(), rows.end(), [](auto* one, auto* other) { return one->fields < other->fields; });
  if (!layout.header && narrowest->fields < 2) sheet.refuse(*narrowest, 1, "");
  for (const Row* row : rows) sheet.check_width(*row, layout.header ? *layout.header : *narrowest);
  if (named && sheet.separator() == ' ' && narrowest->fields < layout.header->fields) {
    sheet.refuse(narrowest->line, fmt::format("{} cells under {} headings, and spaces do not show "
                                              "which is which; separate the columns with commas",
                                              narrowest->fields, layout.header->fields));
  }

  data::Values values(sheet, rows);
  Columns columns{values.numbers_or_days(layout.x, layout.header ? (*layout.header)[layout.x] : ""),
                  values.numbers(layout.y)};
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (columns.x[i] > columns.x[i - 1]) continue;
    const bool repeated = columns.x[i] == columns.x[i - 1];
    sheet.refuse(*rows[i], layout.x,
                 fmt::format("{} '{}' in row {}, but x must rise; {}",
                             repeated ? "repeats" : "comes after", (*rows[i - 1])[layout.x],
                             rows[i - 1]->line, repeated ? "keep one row" : "sort the rows"));
  }
  return columns;
}

}  // namespace saltus
