#include <algorithm>
#include <saltus/frontend/language/limits.hpp>
#include <saltus/frontend/language/syntax/cursor.hpp>

namespace saltus::language {

using Kind = Token::Kind;

Cursor::Nested::Nested(Cursor& cursor) : cursor_(cursor) {
  if (cursor.depth_ == limits::nesting) {
    refuse(cursor.peek().span, "this is nested more than {} deep, which is the limit",
           limits::nesting);
  }
  ++cursor.depth_;
}

Cursor::Cursor(Diagnostics& diagnostics)
    : diagnostics_(diagnostics), tokens_(tokenize(diagnostics)) {
  missing_braces_ = std::count_if(tokens_.begin(), tokens_.end(), [](const Token& token) {
    return token.unclosed && token.span == "{";
  });
}

const Token& Cursor::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::take() {
  const Token& token = peek();
  if (token.kind != Kind::file_end) ++next_;
  return token;
}

bool Cursor::at_statement_end() const {
  return at(Kind::line_end) || at(Kind::file_end) || at(";") || at("}");
}

const Token& Cursor::after_target() const {
  std::size_t ahead = 1;
  for (int depth = 0; !at(Kind::line_end, ahead) && !at(Kind::file_end, ahead); ++ahead) {
    if (at("[", ahead)) {
      ++depth;
    } else if (depth > 0) {
      if (at("]", ahead)) --depth;
    } else if (!at(".", ahead) && !at(".", ahead - 1)) {
      break;
    }
  }
  return peek(ahead);
}

bool Cursor::accept(std::string_view word) {
  if (!at(word)) return false;
  take();
  return true;
}

void Cursor::expect(std::string_view word) {
  if (!accept(word)) unexpected(fmt::format("'{}'", word));
}

Span Cursor::expect_name(std::string_view role) {
  if (at(Kind::name)) return take().span;
  if (is_word(peek().span)) {
    refuse(peek().span, "'{}' is a reserved word, so it cannot be {}", peek().span, role);
  }
  unexpected(role);
}

Span Cursor::accept_label() {
  if (!at(":", 1)) return {};
  const Span label = expect_name("a label");
  take();
  return label;
}

void Cursor::close(const Token& opening) {
  const std::string_view closing = opening.span == "(" ? ")" : "]";
  if (opening.unclosed && !at(Kind::invalid)) {
    refuse(opening.span, "this '{}' is never closed; a '{}' is missing", opening.span, closing);
  }
  expect(closing);
}

void Cursor::unexpected(std::string_view wanted) const {
  const Token& token = peek();
  if (token.kind == Kind::invalid) throw Refusal{};
  // After an operator the line runs on, but the mistake is likelier to be where it ended.
  const Span previous = next_ > 0 ? tokens_[next_ - 1].span : token.span;
  if (token.kind == Kind::file_end) refuse(previous, "expected {}, but the file ends", wanted);
  if (token.kind == Kind::line_end) refuse(token.span, "expected {}, but the line ends", wanted);

  std::string_view hint;
  const bool after_value =
      next_ > 0 && (tokens_[next_ - 1].kind != Kind::symbol || previous == ")");
  if (token.span == "=" && wanted != "':='") hint = "; to compare, write '=='";
  if (token.span == ":=" && wanted == "'='") hint = "; ':=' changes a state, and '=' defines";
  if (token.span == "'") hint = "; a derivative stands only on the left, as in x' = v";
  if (token.span == "'" && !after_value) hint = "; text takes double quotes";
  if (token.span == "(" && after_value) hint = "; to multiply, write '*'";
  if (token.span == ":" && wanted == "'{'") hint = "; a block stands in braces";
  if (token.kind == Kind::number && previous == ",") hint = "; decimals take a point, as in 1.5";
  if (after_value && previous.data() + previous.size() == token.span.data() &&
      (token.kind == Kind::name || token.span == "t")) {
    hint = "; to multiply, write '*'";
  }
  refuse(token.span, "expected {}, but found '{}'{}", wanted, token.span, hint);
}

bool Cursor::assume_missing_brace() {
  brace_is_missing_ = missing_braces_ > 0;
  return brace_is_missing_;
}

bool Cursor::find_statement() {
  if (brace_is_missing_) return false;
  while (at(Kind::line_end) || at(";")) take();
  return !at("}") && !at(Kind::file_end);
}

void Cursor::skip_statement(std::size_t start) {
  // Braces that the statement opened were closed on the way out, so only new ones count.
  if (next_ == start) take();
  for (int depth = 0; !at(Kind::file_end) && (depth > 0 || !at_statement_end()); take()) {
    if (at("{")) ++depth;
    if (at("}")) --depth;
  }
}

void Cursor::close_brace(const Token& opening) {
  if (!brace_is_missing_ && accept("}")) return;
  diagnostics_.add({opening.span, "this '{' is never closed; a '}' is missing"});
  --missing_braces_;
  // Stepping back onto the end of the last statement lets the enclosing one end there too.
  if (brace_is_missing_ &&
      (tokens_[next_ - 1].kind == Kind::line_end || tokens_[next_ - 1].span == ";"))
    --next_;
  brace_is_missing_ = false;
}

}  // namespace saltus::language
