#pragma once

#include <saltus/core/data/csv.hpp>
#include <saltus/frontend/report/output_file.hpp>
#include <span>
#include <string>
#include <string_view>

namespace saltus {

/// The shortest digits that read back as the same number; nothing for one that is not a number.
void write_csv_number(OutputFile& file, double number);

void write_csv_row(OutputFile& file, std::span<const std::string> texts);

/// `blank` stands for what is not a number.
void write_csv_row(OutputFile& file, std::span<const double> numbers, std::string_view blank = {});

}  // namespace saltus
