#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <fstream>
#include <functional>
#include <iterator>
#include <saltus/core/errors.hpp>
#include <saltus/frontend/language/limits.hpp>
#include <saltus/frontend/language/syntax/source.hpp>
#include <system_error>
#include <utility>

namespace saltus::language {

using Utf8 = boost::locale::utf::utf_traits<char>;

char32_t take_character(std::string_view& text) {
  auto next = text.begin();
  const auto character = Utf8::decode(next, text.end());
  const bool valid = boost::locale::utf::is_valid_codepoint(character);
  text.remove_prefix(valid ? static_cast<std::size_t>(next - text.begin()) : 1);
  return valid ? character : replacement_character;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), Utf8::is_lead));
}

Source::Source(std::string name, std::string_view bytes) : name_(std::move(name)) {
  if (bytes.size() > limits::file_bytes) {
    throw ModelError(fmt::format("'{}' is larger than {} MB, the limit for a model file", name_,
                                 limits::file_bytes >> 20));
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  text_.reserve(bytes.size());
  while (!bytes.empty()) {
    const char32_t character = take_character(bytes);
    if (character != '\r') {
      Utf8::encode(character, std::back_inserter(text_));
    } else if (!bytes.starts_with('\n')) {
      text_ += '\n';
    }
  }
}

bool Source::holds(Span span) const {
  constexpr std::less_equal<const char*> in_order;
  return in_order(text_.data(), span.data()) && in_order(span.data(), text_.data() + text_.size());
}

Location Source::locate(Span span) const {
  const char* line_start = line_of(span).data();
  return {.line = 1 + static_cast<std::size_t>(std::count(text_.data(), line_start, '\n')),
          .column = 1 + count_characters({line_start, span.data()})};
}

Span Source::line_of(Span span) const {
  const auto offset = static_cast<std::size_t>(span.data() - text_.data());
  const std::size_t start = text().substr(0, offset).rfind('\n') + 1;
  return text().substr(start, text().find('\n', offset) - start);
}

std::string read_model_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  // Reading stops just past the limit, so a file without end is refused too.
  while (file && bytes.size() <= limits::file_bytes) {
    file.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.is_open() || file.bad()) {
    throw ModelError(
        fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(errno)));
  }
  return bytes;
}

}  // namespace saltus::language
