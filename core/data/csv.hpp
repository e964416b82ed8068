#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace saltus {

struct Columns {
  std::vector<double> x, y;
};

/// Reads two columns of a CSV file; x rises strictly. Empty names mean the first and the second.
/// Dates in x become days since the first row. Throws ModelError; docs/data.md has the rules.
Columns read_columns(const std::filesystem::path& file, std::string_view x, std::string_view y);

/// Reads the rows of a full rectangle of numbers, leaving out row and column labels.
std::vector<std::vector<double>> read_matrix(const std::filesystem::path& file);

/// Text as a CSV field. An apostrophe goes before what a spreadsheet would take for a formula.
std::string csv_field(std::string_view text);

}  // namespace saltus
