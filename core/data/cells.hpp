#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace saltus::data {

/// Without the spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// A finite number with this decimal mark. The other mark, a space or an apostrophe may group
/// its thousands.
std::optional<double> parse_number(std::string_view text, char decimal_mark);
bool is_number(std::string_view text);

/// Seconds since 1970. `day_first` says how to read 03/04/2026, and affects no other form.
std::optional<double> parse_date(std::string_view text, bool day_first);
bool is_date(std::string_view text);

inline bool is_value(std::string_view text) { return is_number(text) || is_date(text); }

}  // namespace saltus::data
