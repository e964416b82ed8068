#pragma once

#include <saltus/frontend/report/output_file.hpp>
#include <span>
#include <string>
#include <string_view>

namespace saltus {

/// Text as a CSV field. An apostrophe goes before what a spreadsheet would take for a formula.
std::string csv_field(std::string_view text);

/// The shortest digits that read back as the same number; nothing for one that is not a number.
void write_csv_number(OutputFile& file, double number);

void write_csv_row(OutputFile& file, std::span<const std::string> texts);
void write_csv_row(OutputFile& file, std::span<const double> numbers);

}  // namespace saltus
