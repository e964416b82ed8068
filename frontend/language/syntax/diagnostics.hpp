#pragma once

#include <fmt/core.h>

#include <saltus/frontend/language/syntax/source.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace saltus::language {

/// One error. It is thrown to abandon a statement or declaration, and collected by Diagnostics.
struct Refusal {
  Span span;
  std::string message;  ///< Empty when the cause has been reported already.
};

/// `file:line:column: message`, then the line behind a gutter, with the span marked.
std::string render_error(const Source& source, const Refusal& error);

[[noreturn]] void refuse_formatted(Span span, fmt::string_view format, fmt::format_args values);

/// Throws a Refusal. The message is built out of line, which keeps recursive callers' frames small.
template <class... Values>
[[noreturn]] void refuse(Span span, fmt::format_string<const Values&...> format,
                         const Values&... values) {
  refuse_formatted(span, format, fmt::make_format_args(values...));
}

/// Collects the errors of one source.
class Diagnostics {
 public:
  explicit Diagnostics(const Source& source) : source_(source) {}

  const Source& source() const { return source_; }

  /// Keeps the first error at each place, so that a loop reports a mistake once.
  /// Throws ModelFileError when the limit on errors is reached.
  void add(Refusal refusal);

  /// Runs `work`, and collects a Refusal that it throws. Returns whether it finished.
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const Refusal& refusal) {
      add(refusal);
      return false;
    }
  }

  /// How many have been added, repeats included.
  std::size_t refusals() const { return refusals_; }

  /// Throws ModelFileError with this error and those so far.
  [[noreturn]] void give_up(Refusal refusal);

  /// Throws ModelFileError if there are errors.
  void throw_if_any();

 private:
  std::string render();

  const Source& source_;
  std::vector<Refusal> errors_;
  std::size_t refusals_ = 0;
};

/// "; did you mean 'x'?" for the known name nearest to `name`, or "" if none is near.
std::string did_you_mean(std::string_view name, const std::vector<std::string_view>& known);

/// "'a', 'b' or 'c'"
std::string list_choices(const std::vector<std::string_view>& names);

}  // namespace saltus::language
