#include <algorithm>
#include <numeric>
#include <saltus/frontend/language/file_error.hpp>
#include <saltus/frontend/language/limits.hpp>
#include <saltus/frontend/language/syntax/diagnostics.hpp>
#include <utility>

namespace saltus::language {
namespace {

/// Characters shown on each side of the start of a mark, in a line too long to show whole.
constexpr std::size_t context = 100;

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_character(rest);
  return text.substr(0, text.size() - rest.size());
}

/// A tab would shift the mark, and other control characters would act on the terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char byte) { return byte < ' ' || byte == 127; },
      ' ');
  return shown;
}

std::u32string in_lower_case(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    characters += character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
  }
  return characters;
}

/// Insertions, deletions, changes and swaps of neighbours that turn one word into the other.
std::size_t edit_distance(const std::u32string& from, const std::u32string& to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> old(older);
  std::vector<std::size_t> row(older);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] != to[j - 1])});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string render_error(const Source& source, const Refusal& error) {
  if (!source.holds(error.span)) return fmt::format("{}: {}", source.name(), error.message);
  const auto [line, column] = source.locate(error.span);
  const Span whole = source.line_of(error.span);
  const std::size_t skipped = column > context ? column - context : 0;
  const Span rest = whole.substr(first_characters(whole, skipped).size());
  const Span shown = first_characters(rest, 2 * context);
  const std::size_t indent = column - 1 - skipped;
  const std::size_t marked =
      std::min(count_characters(error.span), count_characters(shown) - indent);
  const std::string number = fmt::format("{:5}", line);
  const std::string_view cut = skipped > 0 ? "..." : "";
  return fmt::format("{}:{}:{}: {}\n{} | {}{}{}\n{} | {}^{}", source.name(), line, column,
                     printable(error.message), number, cut, printable(shown),
                     shown.size() < rest.size() ? "..." : "", std::string(number.size(), ' '),
                     std::string(cut.size() + indent, ' '),
                     std::string(std::max<std::size_t>(marked, 1) - 1, '~'));
}

void refuse_formatted(Span span, fmt::string_view format, fmt::format_args values) {
  throw Refusal{span, fmt::vformat(format, values)};
}

void Diagnostics::add(Refusal refusal) {
  ++refusals_;
  const auto same_place = [&](const Refusal& other) {
    return other.span.data() == refusal.span.data() &&
           (source_.holds(other.span) || other.message == refusal.message);
  };
  if (refusal.message.empty() || std::any_of(errors_.begin(), errors_.end(), same_place)) return;
  errors_.push_back(std::move(refusal));
  if (errors_.size() == limits::errors) {
    throw ModelFileError(
        fmt::format("{}\nReading stopped after {} errors.", render(), limits::errors));
  }
}

void Diagnostics::give_up(Refusal refusal) {
  add(std::move(refusal));
  throw ModelFileError(render());
}

void Diagnostics::throw_if_any() {
  if (!errors_.empty()) throw ModelFileError(render());
}

std::string Diagnostics::render() {
  const auto place = [&](const Refusal& error) {
    return source_.holds(error.span) ? error.span.data() - source_.text().data() : -1;
  };
  std::stable_sort(errors_.begin(), errors_.end(),
                   [&](const Refusal& a, const Refusal& b) { return place(a) < place(b); });
  std::string text;
  for (const Refusal& error : errors_) {
    if (!text.empty()) text += '\n';
    text += render_error(source_, error);
  }
  return text;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_word = 64;  // Comparing is quadratic in the length.
  if (name.size() > longest_word) return "";
  const std::u32string word = in_lower_case(name);
  std::string_view best;
  std::size_t least = word.size() / 3;
  for (const std::string_view candidate : known) {
    if (candidate == name || candidate.size() > longest_word) continue;
    const std::size_t distance = edit_distance(word, in_lower_case(candidate));
    if (distance < least || (distance == least && (best.empty() || candidate < best))) {
      least = distance;
      best = candidate;
    }
  }
  return best.empty() ? "" : fmt::format("; did you mean '{}'?", best);
}

std::string list_choices(const std::vector<std::string_view>& names) {
  std::string text;
  for (std::size_t k = 0; k < names.size(); ++k) {
    text += fmt::format("{}'{}'", k == 0 ? "" : k + 1 < names.size() ? ", " : " or ", names[k]);
  }
  return text;
}

}  // namespace saltus::language
