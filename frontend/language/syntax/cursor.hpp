#pragma once

#include <cstddef>
#include <saltus/frontend/language/syntax/lexer.hpp>
#include <string_view>
#include <vector>

namespace saltus::language {

/// The parser's place among the tokens, with its ways to refuse one and to recover.
class Cursor {
 public:
  /// Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Cursor& cursor);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --cursor_.depth_; }

   private:
    Cursor& cursor_;
  };

  explicit Cursor(Diagnostics& diagnostics);

  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  /// From the start of `first` to the end of the last token taken.
  Span since(Span first) const { return join(first, tokens_[next_ - 1].span); }

  bool at(std::string_view word, std::size_t ahead = 0) const { return peek(ahead).span == word; }
  bool at(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at_statement_end() const;

  /// The token after the name here and its indices and members. Keywords are not reserved, and
  /// this tells `wait := 1` and `plot[k]' = 1` from the statements that start with those words.
  const Token& after_target() const;

  bool accept(std::string_view word);
  void expect(std::string_view word);
  Span expect_name(std::string_view role);
  /// Takes `name:` if that is here, and returns the name.
  Span accept_label();
  /// Takes the bracket that closes `opening`.
  void close(const Token& opening);

  /// Refuses the next token; `wanted` says what should have stood there.
  [[noreturn]] void unexpected(std::string_view wanted) const;

  /// Calls `parse_one` for each statement up to the end of the file or a '}', going on after
  /// errors.
  template <class Parse>
  void each_statement(const Parse& parse_one) {
    while (find_statement()) {
      const std::size_t start = next_;
      const bool parsed = diagnostics_.attempt([&] {
        parse_one();
        if (!at_statement_end() && !after_brace()) unexpected("the end of the line");
      });
      if (!parsed) skip_statement(start);
    }
  }

  /// The same between braces.
  template <class Parse>
  void each_in_braces(const Parse& parse_one) {
    const Nested nested(*this);
    const Token& opening = peek();
    expect("{");
    each_statement(parse_one);
    close_brace(opening);
  }

  /// Ends the innermost braces here if the file is short of a '}'. Returns whether it did.
  bool assume_missing_brace();

 private:
  bool find_statement();
  bool after_brace() const { return brace_is_missing_ || tokens_[next_ - 1].span == "}"; }
  void skip_statement(std::size_t start);
  void close_brace(const Token& opening);

  Diagnostics& diagnostics_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  std::ptrdiff_t missing_braces_ = 0;
  bool brace_is_missing_ = false;  ///< Just before the next token.
};

}  // namespace saltus::language
