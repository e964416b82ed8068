#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <saltus/core/data/cells.hpp>

namespace saltus::data {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view narrow_space = "\xE2\x80\xAF";
constexpr std::string_view minus_sign = "\xE2\x88\x92";
constexpr std::string_view digit_characters = "0123456789";

/// Takes pieces off the front of a text.
struct Scanner {
  std::string_view rest;

  bool skip(std::string_view word) {
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
  }
  std::string_view run_of(std::string_view characters) {
    const auto run = rest.substr(0, rest.find_first_not_of(characters));
    rest.remove_prefix(run.size());
    return run;
  }
  std::string_view digits() { return run_of(digit_characters); }
  std::string_view letters() { return run_of("abcdefghijklmnopqrstuvwxyz"); }
};

/// The value of `fewest` to `most` digits; otherwise -1.
int whole(std::string_view digits, std::size_t fewest, std::size_t most) {
  int value = -1;
  if (digits.size() >= fewest && digits.size() <= most) {
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
  }
  return value;
}

int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> names = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (word.size() >= 3 && names[i].starts_with(word)) return static_cast<int>(i) + 1;
  }
  return -1;
}

/// Days since 1970. A month without a day stands for its first.
std::optional<int> scan_day(Scanner& scanner, bool day_first) {
  constexpr std::string_view gaps = "-/., ";
  const auto part = [&] {
    const auto digits = scanner.digits();
    return digits.empty() ? scanner.letters() : digits;
  };
  const auto first = part();
  const auto gap = scanner.run_of(gaps);
  const auto second = part();
  std::string_view year = first, month = second, day = "1";
  if (first.size() == 4 && whole(first, 4, 4) >= 0) {
    if (!scanner.run_of(gaps).empty()) day = part();
  } else if (scanner.rest.empty()) {
    std::swap(year, month);
  } else {
    scanner.run_of(gaps);
    year = part();
    day = first;
    const bool either = month_named(second) < 0 && !gap.starts_with('.');
    if (month_named(first) > 0 || (either && !day_first)) std::swap(day, month);
  }
  const int year_number = whole(year, 4, 4);
  const int month_number = std::max(month_named(month), whole(month, 1, 2));
  const int day_number = whole(day, 1, 2);
  if (std::min({year_number, month_number, day_number}) < 0) return std::nullopt;
  const auto date = std::chrono::year(year_number) / month_number / day_number;
  if (!date.ok()) return std::nullopt;
  return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The seconds by which a time zone is ahead; zero if none is given.
std::optional<int> scan_zone(Scanner& scanner) {
  scanner.run_of(" ");
  if (scanner.skip("z") || scanner.skip("utc") || scanner.rest.empty()) return 0;
  const bool behind = scanner.skip("-");
  if (!behind && !scanner.skip("+")) return std::nullopt;
  const auto digits = scanner.digits();
  const int hours = whole(digits.substr(0, 2), 2, 2);
  const auto rest = scanner.skip(":") ? scanner.digits() : digits.substr(hours < 0 ? 0 : 2);
  const int minutes = rest.empty() ? 0 : whole(rest, 2, 2);
  if (hours < 0 || minutes < 0) return std::nullopt;
  return (behind ? -60 : 60) * (60 * hours + minutes);
}

/// Seconds since midnight.
std::optional<double> scan_time(Scanner& scanner) {
  scanner.run_of("t, ");
  int hours = whole(scanner.digits(), 1, 2);
  const int minutes = scanner.skip(":") ? whole(scanner.digits(), 2, 2) : -1;
  const auto seconds = scanner.skip(":") ? parse_number(scanner.run_of("0123456789."), '.') : 0.0;
  if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || !seconds || *seconds >= 61) {
    return std::nullopt;
  }
  scanner.run_of(" ");
  if (const bool afternoon = scanner.skip("pm"); afternoon || scanner.skip("am")) {
    if (hours > 12) return std::nullopt;
    hours = hours % 12 + (afternoon ? 12 : 0);
  }
  const auto zone = scan_zone(scanner);
  if (!zone) return std::nullopt;
  return 3600 * hours + 60 * minutes - *zone + *seconds;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {{" "}, {"\t"}, no_break_space}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  Scanner scanner{text};
  std::string plain;
  if (!scanner.skip("+") && (scanner.skip("-") || scanner.skip(minus_sign))) plain = "-";
  const auto leading = scanner.digits();
  plain += leading;
  const bool may_group = !leading.empty() && leading.size() <= 3 && leading[0] != '0';
  while (may_group &&
         (scanner.skip(decimal_mark == '.' ? "," : ".") || scanner.skip(" ") || scanner.skip("'") ||
          scanner.skip(no_break_space) || scanner.skip(narrow_space))) {
    const auto group = scanner.digits();
    if (group.size() != 3) return std::nullopt;
    plain += group;
    if (scanner.rest.starts_with('e') || scanner.rest.starts_with('E')) return std::nullopt;
  }
  if (scanner.skip({&decimal_mark, 1})) plain.append(".").append(scanner.digits());
  if (scanner.skip("e") || scanner.skip("E")) {
    plain.append("e").append(scanner.run_of("+-0123456789"));
  }
  double value = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (!scanner.rest.empty() || error != std::errc() || end != plain.data() + plain.size()) {
    return std::nullopt;
  }
  return value;
}

bool is_number(std::string_view text) { return parse_number(text, '.') || parse_number(text, ','); }

std::optional<double> parse_date(std::string_view text, bool day_first) {
  const std::string lower = lower_case(text);
  Scanner scanner{lower};
  const auto day = scan_day(scanner, day_first);
  const auto time = scanner.rest.empty() ? 0.0 : scan_time(scanner);
  if (!day || !time || !scanner.rest.empty()) return std::nullopt;
  return 86400.0 * *day + *time;
}

bool is_date(std::string_view text) {
  return !is_number(text) && (parse_date(text, true) || parse_date(text, false));
}

}  // namespace saltus::data
