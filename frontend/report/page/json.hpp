#pragma once

#include <span>
#include <string>
#include <string_view>

// The page's data is mostly long lists of rounded numbers, so it is written as text from the start.

namespace saltus::page {

/// A string that is also safe inside a script element. Past `most_bytes` it ends in an ellipsis.
std::string json_text(std::string_view text, std::size_t most_bytes = 300);

/// Null if it is not finite.
std::string json_number(double number);

/// `{"origin": o, "offsets": [...]}`, to eight digits of the range, however far that is from zero.
std::string json_column(std::span<const double> numbers);

/// An array of what `write` gives for each item.
std::string json_list(const auto& items, const auto& write) {
  std::string list = "[";
  for (const auto& item : items) list.append(list.size() > 1 ? "," : "").append(write(item));
  return list + "]";
}

}  // namespace saltus::page
