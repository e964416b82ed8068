#include <saltus/core/errors.hpp>
#include <saltus/core/random/quality.hpp>
#include <saltus/core/random/random.hpp>
#include <saltus/core/statistics/correlation.hpp>
#include <saltus/core/statistics/special_functions.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace saltus {
namespace {

constexpr std::size_t shortest_series = 20;

/// Five tuples for each cell of a cube that is cut once in each direction.
std::size_t shortest_for(int dimensions) {
  return std::max(shortest_series, std::size_t{5} * static_cast<std::size_t>(dimensions)
                                       << dimensions);
}

void require_length(const char* test, std::size_t length, std::size_t least = shortest_series) {
  if (length >= least) return;
  throw ModelError(
      fmt::format("the '{}' test needs {} values or more, and was given {}", test, least, length));
}

void require_fractions(const char* test, std::span<const double> fractions,
                       std::size_t least = shortest_series) {
  require_length(test, fractions.size(), least);
  for (const double fraction : fractions) Arguments(test).probability("fraction", fraction);
}

double two_sided(double normal_score) {
  return std::erfc(std::abs(normal_score) / std::numbers::sqrt2);
}

std::vector<Verdict> test_fractions(std::span<const double> fractions) {
  std::vector<Verdict> verdicts = {chi_squared_test(fractions)};
  for (const int dimensions : {2, 3}) {
    if (fractions.size() >= shortest_for(dimensions))
      verdicts.push_back(chi_squared_test(fractions, dimensions));
  }
  verdicts.push_back(serial_correlation_test(fractions));
  verdicts.push_back(runs_test(fractions));
  return verdicts;
}

}  // namespace

Verdict chi_squared_test(std::span<const double> fractions, int dimensions) {
  Arguments("chi-squared")
      .require(dimensions >= 1 && dimensions <= 12, "dimensions", dimensions, "from 1 to 12");
  require_fractions("chi-squared", fractions, shortest_for(dimensions));
  const auto stride = static_cast<std::size_t>(dimensions);
  const std::size_t tuples = fractions.size() / stride;

  // A few full cells see a gentle lean better than many thin ones.
  const double most_cells = std::min(4096.0, static_cast<double>(tuples) / 5);
  std::size_t side = 2;
  while (side < 20 && std::pow(side + 1, dimensions) <= most_cells) ++side;

  std::vector<double> counts(static_cast<std::size_t>(std::llround(std::pow(side, dimensions))));
  for (std::size_t tuple = 0; tuple < tuples; ++tuple) {
    std::size_t cell = 0;
    for (const double fraction : fractions.subspan(tuple * stride, stride)) {
      cell = cell * side +
             std::min(side - 1, static_cast<std::size_t>(fraction * static_cast<double>(side)));
    }
    ++counts[cell];
  }
  const auto cells = static_cast<double>(counts.size());
  const double expected = static_cast<double>(tuples) / cells;
  double statistic = 0;
  for (const double count : counts) statistic += (count - expected) * (count - expected) / expected;
  return {
      dimensions == 1 ? "chi-squared" : fmt::format("chi-squared in {}-D", dimensions), statistic,
      gamma_tail((cells - 1) / 2, statistic / 2),
      fmt::format("{:.1f} over {} cells, where about {} is usual", statistic, cells, cells - 1)};
}

Verdict serial_correlation_test(std::span<const double> fractions, std::size_t lag) {
  const char* test = "serial correlation";
  const auto length = static_cast<double>(fractions.size());
  const auto gap = static_cast<double>(lag);
  require_fractions(test, fractions);
  Arguments(test).require(gap >= 1 && gap <= length / 2, "lag", gap, "from 1 to half the length");
  const double correlation = autocorrelation(fractions, lag);
  if (std::isnan(correlation)) return {test, 1, 0, "all values are equal"};
  const double pairs = length - gap;
  const double usual = -pairs / (length * (length - 1));
  return {test, correlation,
          two_sided((correlation - usual) / std::sqrt(pairs / (length * (length + 2)))),
          fmt::format("{:.4f} at lag {}", correlation, lag)};
}

Verdict runs_test(std::span<const double> fractions) {
  require_fractions("runs", fractions);
  // A tie is broken as if by more digits, so that rounding alone does not change the count.
  Random more_digits(1, 0, stream_key("runs test"));
  std::pair last(fractions[0], more_digits());
  double runs = 0;
  bool was_rising = false;
  for (const double fraction : fractions.subspan(1)) {
    const std::pair next(fraction, more_digits());
    const bool rising = next > last;
    if (runs == 0 || rising != was_rising) ++runs;
    was_rising = rising;
    last = next;
  }
  const auto length = static_cast<double>(fractions.size());
  const double usual = (2 * length - 1) / 3;
  return {"runs", runs, two_sided((runs - usual) / std::sqrt((16 * length - 29) / 90)),
          fmt::format("{} runs up and down, where about {:.0f} is usual", runs, usual)};
}

Verdict cycle_test(std::span<const std::uint64_t> series) {
  require_length("cycle", series.size());
  // Knuth, Morris and Pratt's table of the series read backwards: `border[k]` of the last k + 1
  // values repeat those that came a fixed distance before.
  const auto backwards = series.rbegin();
  std::vector<std::ptrdiff_t> border(series.size());
  std::ptrdiff_t repeated = 0;
  std::ptrdiff_t period = 0;
  std::ptrdiff_t matched = 0;
  for (std::ptrdiff_t index = 1; index < std::ssize(series); ++index) {
    while (matched > 0 && backwards[index] != backwards[matched]) matched = border[matched - 1];
    if (backwards[index] == backwards[matched]) ++matched;
    border[index] = matched;
    if (matched > repeated) {
      repeated = matched;
      period = index + 1 - matched;
    }
  }
  // Even with only two values to draw from, each match is no likelier than a half.
  const double chance =
      static_cast<double>(series.size()) * std::exp2(-static_cast<double>(repeated));
  if (chance >= 1) return {"cycle", 0, 1, "no cycle"};
  return {"cycle", static_cast<double>(period), chance,
          fmt::format("the last {} values repeat with period {}", repeated, period)};
}

Verdict common_factor_test(std::span<const std::uint64_t> series) {
  const char* test = "common factor";
  require_length(test, series.size());
  std::uint64_t factor = 0;
  for (const std::uint64_t value : series) factor = std::gcd(factor, value);
  if (factor == 1) return {test, 1, 1, "no common factor"};
  if (factor == 0) return {test, 0, 0, "all values are 0"};
  const auto size = static_cast<double>(factor);
  return {test, size, std::pow(size, -static_cast<double>(series.size())),
          fmt::format("all values are multiples of {}", factor)};
}

std::vector<Verdict> test_quality(std::span<const std::uint64_t> series, std::uint64_t modulus) {
  if (modulus == 1)
    throw ModelError("a 'modulus' of 1 leaves nothing to test; it must be 2 or more");
  // Each number is spread evenly over its share of (0, 1), so that a fair die passes as uniform.
  Random more_digits(1, 0, stream_key("quality tests"));
  const double range = modulus == 0 ? 0x1p64 : static_cast<double>(modulus);
  std::vector<double> fractions;
  fractions.reserve(series.size());
  for (const std::uint64_t value : series) {
    if (modulus != 0 && value >= modulus) {
      throw ModelError(
          fmt::format("value {} of the series is {}; it must be below the 'modulus', {}",
                      fractions.size() + 1, value, modulus));
    }
    fractions.push_back((static_cast<double>(value) + more_digits.uniform()) / range);
  }
  std::vector<Verdict> verdicts = test_fractions(fractions);
  verdicts.push_back(cycle_test(series));
  verdicts.push_back(common_factor_test(series));
  return verdicts;
}

std::vector<Verdict> test_quality(std::span<const double> fractions) {
  std::vector<Verdict> verdicts = test_fractions(fractions);
  std::vector<std::uint64_t> words;
  words.reserve(fractions.size());
  for (const double fraction : fractions) words.push_back(std::bit_cast<std::uint64_t>(fraction));
  verdicts.push_back(cycle_test(words));
  return verdicts;
}

}  // namespace saltus
