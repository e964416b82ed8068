#pragma once

#include <saltus/core/data/sheet.hpp>

namespace saltus::data {

/// Reads a sheet's columns as numbers or dates. A cell such as 1,234 or 03/04/2026 has two
/// readings: other cells must settle which, or it is refused.
class Values {
 public:
  Values(const Sheet& sheet, std::span<const Row* const> rows) : sheet_(sheet), rows_(rows) {}

  std::vector<double> numbers(std::size_t column);

  /// As `numbers`, but dates become days since the first row. `name` is the column's heading.
  std::vector<double> numbers_or_days(std::size_t column, std::string_view name);

 private:
  template <class Parse, class Settle>
  std::vector<double> read(std::size_t column, Parse parse, Settle settle,
                           std::string_view unreadable) const;
  bool has_decimal_point(const Row& row, std::size_t column);
  std::vector<double> compact_dates(std::size_t column) const;

  const Sheet& sheet_;
  std::span<const Row* const> rows_;
  bool surveyed_ = false, points_ = false, commas_ = false;
};

}  // namespace saltus::data
