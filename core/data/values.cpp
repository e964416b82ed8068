#include <fmt/core.h>

#include <saltus/core/data/cells.hpp>
#include <saltus/core/data/values.hpp>

namespace saltus::data {
namespace {

std::optional<double> number_with(std::string_view text, bool point) {
  return parse_number(text, point ? '.' : ',');
}

std::vector<double> days_since_first(std::vector<double> times, double day) {
  const double first = times.front();
  for (double& time : times) time = (time - first) / day;
  return times;
}

}  // namespace

// `parse(text, style)` reads a cell in one of two styles. A cell that fits only one fixes the
// column's style; failing that, `settle` decides for the first cell on which they differ.
template <class Parse, class Settle>
std::vector<double> Values::read(std::size_t column, Parse parse, Settle settle,
                                 std::string_view unreadable) const {
  std::vector<double> if_true, if_false;
  const Row* witness = nullptr;
  const Row* doubtful = nullptr;
  bool style = true;
  for (const Row* row : rows_) {
    const auto one = parse((*row)[column], true);
    const auto other = parse((*row)[column], false);
    if (!one && !other) sheet_.refuse(*row, column, std::string(unreadable));
    if (one && other) {
      if (!doubtful && *one != *other) doubtful = row;
    } else if (!witness) {
      witness = row;
      style = one.has_value();
    } else if (style != one.has_value()) {
      sheet_.refuse(*row, column,
                    fmt::format("is not written like '{}' in row {}; use one form throughout",
                                (*witness)[column], witness->line));
    }
    if_true.push_back(one.value_or(0));
    if_false.push_back(other.value_or(0));
  }
  if (doubtful && !witness) style = settle(*doubtful);
  return style ? if_true : if_false;
}

std::vector<double> Values::numbers(std::size_t column) {
  return read(
      column, number_with, [&](const Row& row) { return has_decimal_point(row, column); },
      "is not a number; write one such as -1234.5, with no unit, or delete the row");
}

bool Values::has_decimal_point(const Row& row, std::size_t column) {
  for (std::size_t i = 0; !surveyed_ && i < rows_.size(); ++i) {
    for (const std::string& cell : rows_[i]->cells) {
      const bool point = number_with(cell, true).has_value();
      if (point != number_with(cell, false).has_value()) (point ? points_ : commas_) = true;
    }
  }
  surveyed_ = true;
  if (points_ != commas_) return points_;

  // Semicolons go with decimal commas, and the other separators with decimal points.
  const bool point = row[column].find('.') != std::string_view::npos;
  if (!points_ && point == (sheet_.separator() != ';')) return point;
  sheet_.refuse(
      row, column,
      fmt::format("could be {} or {}; add a decimal zero, or leave out the thousands mark",
                  number_with(row[column], point).value_or(0),
                  number_with(row[column], !point).value_or(0)));
}

std::vector<double> Values::numbers_or_days(std::size_t column, std::string_view name) {
  constexpr double day = 86400;
  const std::string_view first = (*rows_.front())[column];
  if (!is_value(first)) {
    sheet_.refuse(*rows_.front(), column,
                  "is not a number or a date; write one such as 12.5 or 2026-04-03");
  }
  if (is_date(first)) {
    const auto date_with = [](std::string_view text, bool day_first) {
      return is_number(text) ? std::nullopt : parse_date(text, day_first);
    };
    const auto give_up = [&](const Row& row) -> bool {
      sheet_.refuse(row, column,
                    "is ambiguous: the day or the month could come first; write year-month-day");
    };
    return days_since_first(read(column, date_with, give_up,
                                 "is not a date; write one such as 2026-04-03, or delete the row"),
                            day);
  }
  if (auto dates = compact_dates(column); !dates.empty()) return days_since_first(dates, day);

  // A spreadsheet that loses a date's format saves its count of days since 1900.
  auto values = numbers(column);
  const bool serial = lower_case(name) == "date" && values.front() > 1e4 && values.back() < 8e4;
  return serial ? days_since_first(values, 1) : values;
}

/// Empty unless every cell is a date such as 20260403, from 1800 to 2199.
std::vector<double> Values::compact_dates(std::size_t column) const {
  std::vector<double> dates;
  for (const Row* row : rows_) {
    const std::string_view text = (*row)[column];
    if (text.size() != 8 || text < "1800" || text > "2200") return {};
    const auto date = parse_date(
        fmt::format("{}/{}/{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)), true);
    if (!date || text.find_first_not_of("0123456789") != std::string_view::npos) return {};
    dates.push_back(*date);
  }
  return dates;
}

}  // namespace saltus::data
