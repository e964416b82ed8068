#include <saltus/core/data/csv.hpp>

namespace saltus {

std::string csv_field(std::string_view text) {
  const std::size_t start = text.find_first_not_of(' ');
  const bool is_formula = start != text.npos && text.find_first_of("=+-@\t\r") == start;
  std::string field = is_formula ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == text.npos ? field : '"' + field + '"';
}

}  // namespace saltus
