#pragma once

#include <cstddef>

namespace saltus::language::limits {

inline constexpr std::size_t file_bytes = std::size_t{64} << 20;
/// Brackets, braces, signs, powers and `if`s inside one another.
inline constexpr int nesting = 1000;
/// Parts of an expression inside one another, with its functions written out.
inline constexpr int depth = 4000;
/// Of all the loops and comprehensions that are written out as the file is read.
inline constexpr std::size_t rounds = 5'000'000;
/// Names, numbers and operations with everything written out: in all, and for one call.
inline constexpr std::size_t terms = 50'000'000;
inline constexpr std::size_t terms_in_a_call = 5'000'000;
inline constexpr std::size_t entries = 5'000'000;  ///< Of a vector or a matrix.
inline constexpr std::size_t indices = 4;
/// Instructions that the loops of all blocks together may run in one instant.
inline constexpr std::size_t work_in_an_instant = 1'000'000'000;
/// Reading stops once this many errors have been found.
inline constexpr std::size_t errors = 20;

}  // namespace saltus::language::limits
