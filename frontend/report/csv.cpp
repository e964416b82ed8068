#include <array>
#include <charconv>
#include <cmath>
#include <saltus/frontend/report/csv.hpp>

namespace saltus {

void write_csv_number(OutputFile& file, double number) {
  if (std::isnan(number)) return;
  std::array<char, 32> digits;
  char* const limit = digits.data() + digits.size();
  // The shortest form of 100000 is 1e+05, which is no way to write a count.
  const bool is_whole = std::abs(number) < 1e15 && number == std::trunc(number);
  const char* end = is_whole
                        ? std::to_chars(digits.data(), limit, static_cast<long long>(number)).ptr
                        : std::to_chars(digits.data(), limit, number).ptr;
  file.write({digits.data(), end});
}

void write_csv_row(OutputFile& file, std::span<const std::string> texts) {
  for (std::size_t i = 0; i < texts.size(); ++i) {
    file.write(csv_field(texts[i]));
    file.write(i + 1 < texts.size() ? "," : "\n");
  }
}

void write_csv_row(OutputFile& file, std::span<const double> numbers, std::string_view blank) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::isnan(numbers[i]) ? file.write(blank) : write_csv_number(file, numbers[i]);
    file.write(i + 1 < numbers.size() ? "," : "\n");
  }
}

}  // namespace saltus
