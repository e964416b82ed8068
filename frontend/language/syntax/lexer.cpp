#include <algorithm>
#include <initializer_list>
#include <saltus/frontend/language/syntax/lexer.hpp>
#include <utility>

namespace saltus::language {
namespace {

using Kind = Token::Kind;

constexpr std::string_view reserved_words[] = {"t",   "if",  "then", "else", "and",  "or",
                                               "not", "for", "in",   "true", "false"};
constexpr std::string_view pairs[] = {":=", "+=", "-=", "<=", ">=", "==", "!=", "->", ".."};
constexpr std::string_view singles = "+-*/^<>=()[]{},;:.'@";

/// What other languages and word processors write, and what we write instead.
constexpr std::pair<std::string_view, std::string_view> foreign_spellings[] = {
    {"&&", "'and'"},
    {"||", "'or'"},
    {"**", "'^'"},
    {"//", "'#'"},
    {"/*", "'#'"},
    {"<>", "'!='"},
    {"~=", "'!='"},
    {"*=", "'x := x * y'"},
    {"/=", "'x := x / y'"},
    {"!", "'not'"},
    {"&", "'and'"},
    {"|", "'or', or 'abs(x)'"},
    {"%", "'mod(a, b)'"},
    {"−", "'-'"},
    {"–", "'-'"},
    {"×", "'*'"},
    {"·", "'*'"},
    {"÷", "'/'"},
    {"≤", "'<='"},
    {"≥", "'>='"},
    {"≠", "'!='"},
    {"→", "'->'"},
    {"²", "'^2'"},
    {"³", "'^3'"},
    {"’", "a plain '"},
    {"′", "a plain '"},
    {"“", "a plain \""},
    {"”", "a plain \""},
    {"?", "'if c then a else b'"},
    {"=>", "'>='"},
    {"=<", "'<='"},
    {"++", "'+= 1'"}};

/// The blocks of Unicode that hold punctuation and symbols. Whatever else is past ASCII counts as
/// a letter, which takes in every script, with its accents and subscripts.
constexpr std::pair<char32_t, char32_t> not_letters[] = {
    {0x80, 0xB4},     {0xB6, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},      {0x2000, 0x207F},
    {0x20A0, 0x20CF}, {0x2150, 0x2BFF}, {0x2E00, 0x2E7F}, {0x3000, 0x3004},  {0x3008, 0x3020},
    {0xFE10, 0xFE6F}, {0xFEFF, 0xFF20}, {0xFFE0, 0xFFFF}, {0x1F000, 0x1FFFF}};

bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }

bool is_letter(char32_t character) {
  if (character < 0x80) return character == '_' || (character | 0x20) - 'a' < 26;
  return std::none_of(std::begin(not_letters), std::end(not_letters), [&](const auto& block) {
    return character >= block.first && character <= block.second;
  });
}

bool is_blank(char32_t character) {
  constexpr char32_t no_break_space = 0xA0;
  return character == ' ' || character == '\t' || character == '\f' || character == no_break_space;
}

template <class Words = std::initializer_list<std::string_view>>
bool is_among(std::string_view word, const Words& words) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

class Scanner {
 public:
  explicit Scanner(Diagnostics& diagnostics)
      : diagnostics_(diagnostics), rest_(diagnostics.source().text()) {}

  Token next() {
    skip_while(is_blank);
    if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    start_ = rest_.data();
    const Kind kind = scan();
    return {scanned(), kind};
  }

 private:
  Span scanned() const { return {start_, rest_.data()}; }
  bool digit_at(std::size_t offset) const {
    return offset < rest_.size() && is_digit(rest_[offset]);
  }

  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  template <class Test>
  void skip_while(Test test) {
    for (Span after = rest_; !after.empty() && test(take_character(after));) rest_ = after;
  }

  Kind invalid(std::string message) {
    diagnostics_.add({scanned(), std::move(message)});
    return Kind::invalid;
  }

  Kind scan() {
    if (rest_.empty()) return Kind::file_end;
    if (skip("\n")) return Kind::line_end;
    if (digit_at(0) || (rest_[0] == '.' && digit_at(1))) return scan_number();
    if (skip("\"")) return scan_text();
    if (!is_word(rest_)) return scan_symbol();
    skip_while([](char32_t character) { return is_letter(character) || is_digit(character); });
    return is_among(scanned(), reserved_words) ? Kind::symbol : Kind::name;
  }

  Kind scan_number() {
    skip_while(is_digit);
    if (!rest_.starts_with("..") && skip(".")) skip_while(is_digit);
    const Span before_exponent = rest_;
    if (skip("e") || skip("E")) {
      if (!skip("+")) skip("-");
      if (!digit_at(0)) rest_ = before_exponent;  // The name in `2 e`, written without a space.
      skip_while(is_digit);
    }
    return Kind::number;
  }

  Kind scan_text() {
    skip_while([](char32_t character) { return character != '"' && character != '\n'; });
    return skip("\"") ? Kind::text : invalid("this text has no closing '\"' on its line");
  }

  Kind scan_symbol() {
    for (const std::string_view pair : pairs) {
      if (skip(pair)) return Kind::symbol;
    }
    for (const auto& [foreign, ours] : foreign_spellings) {
      if (foreign[0] == rest_[0] && skip(foreign)) {
        return invalid(fmt::format("'{}' is not part of the language; write {}", foreign, ours));
      }
    }
    if (singles.find(rest_[0]) != std::string_view::npos) {
      rest_.remove_prefix(1);
      return Kind::symbol;
    }
    const char32_t character = take_character(rest_);
    if (character == replacement_character || character == 0) {
      diagnostics_.give_up({scanned(), "this file is not UTF-8 text; save it as UTF-8"});
    }
    return invalid(fmt::format("unexpected character '{}' (U+{:04X})", scanned(),
                               static_cast<std::uint32_t>(character)));
  }

  Diagnostics& diagnostics_;
  Span rest_;
  const char* start_ = nullptr;
};

/// Knowing these beforehand keeps one forgotten ')' from swallowing the rest of the file.
void mark_unclosed(std::vector<Token>& tokens) {
  std::vector<Token*> brackets;
  std::vector<Token*> braces;
  const auto open = [](std::vector<Token*>& stack, Token& token) {
    token.unclosed = true;
    stack.push_back(&token);
  };
  const auto close = [](std::vector<Token*>& stack) {
    if (stack.empty()) return;
    stack.back()->unclosed = false;
    stack.pop_back();
  };
  for (Token& token : tokens) {
    if (token.kind != Kind::symbol) continue;
    if (token.span == "(" || token.span == "[") open(brackets, token);
    if (token.span == ")" || token.span == "]") close(brackets);
    if (token.span == "{") open(braces, token);
    if (token.span == "}") close(braces);
    if (token.span == "{" || token.span == "}") brackets.clear();
  }
}

bool needs_more(const Token& token) {
  return token.kind == Kind::symbol &&
         !is_among(token.span, {")", "]", "}", "'", "t", "true", "false"});
}

/// Keeps only the line ends that end a statement.
void join_lines(std::vector<Token>& tokens) {
  std::size_t kept = 0;
  std::size_t depth = 0;
  for (const Token& token : tokens) {
    const Token* last = kept > 0 ? &tokens[kept - 1] : nullptr;
    const bool after_line_end = last != nullptr && last->kind == Kind::line_end;
    if (token.kind == Kind::line_end) {
      if (depth > 0 || last == nullptr || after_line_end || needs_more(*last)) continue;
    } else if (token.kind == Kind::symbol) {
      if ((token.span == "(" || token.span == "[") && !token.unclosed) ++depth;
      if ((token.span == ")" || token.span == "]") && depth > 0) --depth;
      if (after_line_end && is_among(token.span, {"else", "then", "{"})) --kept;
    }
    tokens[kept++] = token;
  }
  tokens.resize(kept);
}

}  // namespace

bool is_word(std::string_view text) { return !text.empty() && is_letter(take_character(text)); }

std::vector<Token> tokenize(Diagnostics& diagnostics) {
  Scanner scanner(diagnostics);
  std::vector<Token> tokens;
  do {
    tokens.push_back(scanner.next());
  } while (tokens.back().kind != Kind::file_end);
  mark_unclosed(tokens);
  join_lines(tokens);
  return tokens;
}

}  // namespace saltus::language
