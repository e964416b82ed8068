#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <saltus/core/errors.hpp>
#include <saltus/frontend/cli/numbers.hpp>

namespace saltus::cli {
namespace {

template <class Number>
bool read(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

void refuse(const std::string& option, const std::string& text, const char* wanted) {
  throw ModelError(fmt::format("{} is '{}'; it must be {}", option, text, wanted));
}

double to_number(const std::string& option, const std::string& text) {
  double number = 0;
  if (!read(text, number) || std::isnan(number)) refuse(option, text, "a number, such as 2.5");
  return number;
}

double to_positive(const std::string& option, const std::string& text) {
  const double number = to_number(option, text);
  if (number <= 0) refuse(option, text, "above 0");
  return number;
}

double to_share(const std::string& option, const std::string& text) {
  if (!text.ends_with('%')) return to_positive(option, text);
  return to_positive(option, text.substr(0, text.size() - 1)) / 100;
}

std::uint64_t to_whole(const std::string& option, const std::string& text) {
  if (std::uint64_t whole = 0; read(text, whole)) return whole;
  double number = 0;
  if (!read(text, number) || !(number >= 0 && number <= 0x1p53) || number != std::floor(number)) {
    refuse(option, text, "a whole number, 0 or more");
  }
  return static_cast<std::uint64_t>(number);
}

std::uint64_t to_count(const std::string& option, const std::string& text) {
  to_positive(option, text);
  return to_whole(option, text);
}

}  // namespace saltus::cli
