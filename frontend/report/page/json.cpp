#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <saltus/core/numbers.hpp>
#include <saltus/frontend/report/page/json.hpp>
#include <saltus/frontend/report/summary_json.hpp>

namespace saltus::page {

std::string json_text(std::string_view text, std::size_t most_bytes) {
  std::size_t end = std::min(text.size(), most_bytes);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  std::string safe;
  for (const char letter :
       json_string(std::string(text.substr(0, end)) + (end < text.size() ? "…" : ""))) {
    letter == '<' ? safe += "\\u003c" : safe += letter;
  }
  return safe;
}

std::string json_number(double number) {
  return std::isfinite(number) ? fmt::format("{}", number) : "null";
}

std::string json_column(std::span<const double> numbers) {
  double low = infinity;
  double high = -infinity;
  for (const double number : numbers) {
    if (!std::isfinite(number)) continue;
    low = std::min(low, number);
    high = std::max(high, number);
  }
  const double origin = low <= high && high - low < std::abs(low) / 10 ? low : 0;
  const auto offset_of = [origin](double number) -> std::string {
    if (!std::isfinite(number)) return "null";
    std::array<char, 24> digits;
    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(),
                                       number - origin, std::chars_format::general, 8);
    return {digits.data(), written.ptr};
  };
  return fmt::format(R"({{"origin":{},"offsets":{}}})", origin, json_list(numbers, offset_of));
}

}  // namespace saltus::page
