#pragma once

#include <cstddef>

namespace saltus::language::limits {

inline constexpr std::size_t file_bytes = std::size_t{64} << 20;
/// Brackets, braces, signs, powers and `if`s inside one another.
inline constexpr int nesting = 1000;
/// Reading stops once this many errors have been found.
inline constexpr std::size_t errors = 20;

}  // namespace saltus::language::limits
