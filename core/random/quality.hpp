#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace saltus {

/// The outcome of one test of whether a series is independent and uniform.
struct Verdict {
  std::string test;
  double statistic;
  /// The chance that a truly random series looks at least this bad.
  double p_value;
  /// What was seen, in words.
  std::string finding;

  bool passed(double significance = 0.001) const { return p_value >= significance; }
};

// Every test needs at least 20 values. Fractions run from 0 to 1; give coarsely rounded ones to
// `test_quality` as whole numbers.

/// Whether tuples of `dimensions` successive values fill the unit cube evenly. It uses as many
/// cells, up to 20 a side and 4096 in all, as leaves each expecting five tuples.
Verdict chi_squared_test(std::span<const double> fractions, int dimensions = 1);

Verdict serial_correlation_test(std::span<const double> fractions, std::size_t lag = 1);

/// Counts the runs up and down.
Verdict runs_test(std::span<const double> fractions);

/// Whether the series ends in a cycle. The statistic is its length, or 0.
Verdict cycle_test(std::span<const std::uint64_t> series);

/// The statistic is the greatest common factor.
Verdict common_factor_test(std::span<const std::uint64_t> series);

/// All the tests, on whole numbers below `modulus`; 0 stands for 2^64. Chi-squared runs in up to
/// three dimensions, as the length allows.
std::vector<Verdict> test_quality(std::span<const std::uint64_t> series, std::uint64_t modulus);

/// The same on fractions, except for the common factor.
std::vector<Verdict> test_quality(std::span<const double> fractions);

}  // namespace saltus
