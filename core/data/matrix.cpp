#include <algorithm>
#include <saltus/core/data/cells.hpp>
#include <saltus/core/data/csv.hpp>
#include <saltus/core/data/values.hpp>

namespace saltus {
namespace {

using data::Row;
using data::Sheet;
using Rows = std::span<const Row* const>;

bool has_number(const Row* row) {
  return std::any_of(row->cells.begin(), row->cells.end(), data::is_number);
}

bool starts_with_text(const Row* row) { return !(*row)[0].empty() && !data::is_number((*row)[0]); }

bool rise(const std::vector<std::string_view>& labels) {
  const auto number = [](std::string_view text) { return data::parse_number(text, '.'); };
  return std::adjacent_find(labels.begin(), labels.end(), [&](auto one, auto next) {
           return number(next) && number(next) <= number(one);
         }) == labels.end();
}

bool count_up(const std::vector<std::string_view>& labels) {
  const std::size_t first = labels.front() == "0" ? 0 : 1;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != std::to_string(first + i)) return false;
  }
  return true;
}

/// Whether a first row that holds numbers is one of labels, such as ages or indices.
bool starts_with_numeric_labels(Rows rows) {
  const Row& top = *rows.front();
  if (rows.size() < 2 || top.cells.size() < 2 || data::is_number(top[0])) return false;
  const Rows below = rows.subspan(1);
  if (top[0].empty() && std::all_of(below.begin(), below.end(), starts_with_text)) return true;

  const std::vector<std::string_view> across(top.cells.begin() + 1, top.cells.end());
  std::vector<std::string_view> down;
  for (const Row* row : below) down.push_back((*row)[0]);
  return down.size() > 1 &&
         ((across == down && rise(down)) || (count_up(across) && count_up(down)));
}

void refuse_total(const Sheet& sheet, const Row& row, std::size_t column) {
  const std::string label = data::lower_case(row[column]);
  if (label == "total" || label == "totals" || label == "sum" || label == "grand total") {
    sheet.refuse(row, column, "would become part of the matrix; delete the totals, or rename them");
  }
}

/// Takes titles and column labels off the top of `rows`. Returns the row of labels, if any.
const Row* take_header(Rows& rows) {
  const Row* header = nullptr;
  for (; !rows.empty(); rows = rows.subspan(1)) {
    const Row& row = *rows.front();
    // A detail such as "Year,2026" has the labels below it.
    const bool text_follows = rows.size() > 1 && !has_number(rows[1]) && rows[1]->cells.size() > 1;
    const bool detail = !header && text_follows && row.cells.size() == 2 && starts_with_text(&row);
    if (has_number(&row) && !detail) break;
    if (has_number(&row)) continue;
    if (header && row.cells.size() == 1 && rows.size() > 1 && has_number(rows[1])) break;
    if (row.cells.size() > 1) header = &row;
  }
  if (!rows.empty() && starts_with_numeric_labels(rows)) {
    header = rows.front();
    rows = rows.subspan(1);
  }
  return header;
}

}  // namespace

std::vector<std::vector<double>> read_matrix(const std::filesystem::path& file) {
  const Sheet sheet(file);
  const auto all_rows = sheet.data_from(0);
  Rows rows = all_rows;
  const Row* header = take_header(rows);
  if (rows.empty()) sheet.refuse("the file has no rows of numbers");

  const bool corner = header && ((*header)[0].empty() || has_number(header));
  const bool labelled = corner || std::all_of(rows.begin(), rows.end(), starts_with_text);
  std::size_t width = header ? header->cells.size() : 0;
  // R leaves the corner out altogether.
  const bool short_header = header && labelled && !corner && rows[0]->cells.size() == width + 1;
  for (const Row* row : rows) {
    sheet.check_width(*row, header && !short_header ? *header : *rows[0]);
    width = std::max(width, row->cells.size());
  }
  if (labelled) refuse_total(sheet, *rows.back(), 0);
  if (header) refuse_total(sheet, *header, header->cells.size() - 1);

  data::Values values(sheet, rows);
  std::vector<std::vector<double>> matrix(rows.size());
  for (std::size_t column = labelled ? 1 : 0; column < width; ++column) {
    const auto numbers = values.numbers(column);
    for (std::size_t i = 0; i < rows.size(); ++i) matrix[i].push_back(numbers[i]);
  }
  return matrix;
}

}  // namespace saltus
