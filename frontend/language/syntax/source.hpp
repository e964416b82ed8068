#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace saltus::language {

/// A stretch of a Source's text. It is both the words and the place where they stand.
using Span = std::string_view;

/// From the start of `first` to the end of `last`.
inline Span join(Span first, Span last) { return {first.data(), last.data() + last.size()}; }

/// Stands in the text for bytes that were not UTF-8.
inline constexpr char32_t replacement_character = 0xFFFD;

/// Removes the first character from `text`, which must not be empty, and returns it.
char32_t take_character(std::string_view& text);

std::size_t count_characters(std::string_view text);

struct Location {
  std::size_t line = 1;    ///< From 1.
  std::size_t column = 1;  ///< From 1, in characters.
};

/// A model's text as valid UTF-8, with no byte-order mark and with '\n' ending each line.
/// Spans point into it, so it stays where it is.
class Source {
 public:
  /// Throws ModelError if the text is past the size limit.
  Source(std::string name, std::string_view bytes);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  bool holds(Span span) const;
  Location locate(Span span) const;
  /// The line on which `span` starts, without its line end.
  Span line_of(Span span) const;

 private:
  std::string name_;
  std::string text_;
};

/// Throws ModelError if the file cannot be read.
std::string read_model_file(const std::filesystem::path& path);

}  // namespace saltus::language
