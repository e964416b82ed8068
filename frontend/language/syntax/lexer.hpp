#pragma once

#include <cstdint>
#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <vector>

namespace saltus::language {

struct Token {
  enum class Kind : std::uint8_t {
    name,
    number,
    text,      ///< In double quotes, which the span includes.
    symbol,    ///< Punctuation, an operator or a reserved word.
    line_end,  ///< Only where it ends a statement.
    invalid,   ///< Its error has been reported.
    file_end,
  };

  Span span;
  Kind kind = Kind::file_end;
  /// An opening bracket or brace that nothing closes.
  bool unclosed = false;
};

/// Splits the source into tokens, of which the last is the file's end.
std::vector<Token> tokenize(Diagnostics& diagnostics);

/// Whether `text` starts with a letter, as names and reserved words do.
bool is_word(std::string_view text);

}  // namespace saltus::language
