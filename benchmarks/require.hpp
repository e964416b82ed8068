#pragma once

#include <cstdio>
#include <cstdlib>

namespace saltus {

/// Ends the program with a failure unless a benchmark's answer is right. Google Benchmark's own
/// `SkipWithError` would leave the exit status at zero.
inline void require(bool right, const char* claim) {
  if (right) return;
  std::fprintf(stderr, "wrong answer: expected that %s\n", claim);
  std::exit(EXIT_FAILURE);
}

}  // namespace saltus
