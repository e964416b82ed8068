#include <algorithm>
#include <numbers>
#include <saltus/core/curves/proxy.hpp>

namespace saltus {
namespace {

constexpr std::size_t intervals = 16;  // two more than the degree, to see the series' tail
using Samples = std::array<double, intervals + 1>;

double cosine(std::size_t index) {
  static const auto table = [] {
    std::array<double, 2 * intervals> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = std::cos(std::numbers::pi * static_cast<double>(i) / intervals);
    }
    return values;
  }();
  return table[index % table.size()];
}

/// Coefficients of T_k(1 - 2s), from samples at the Lobatto points of s in [0, 1].
Samples chebyshev_series(const Samples& samples) {
  Samples series{};
  const auto weight = [](std::size_t i) { return i == 0 || i == intervals ? 0.5 : 1.0; };
  for (std::size_t k = 0; k <= intervals; ++k) {
    for (std::size_t i = 0; i <= intervals; ++i) {
      series[k] += weight(i) * (samples[i] - samples[0]) * cosine(i * k);
    }
    series[k] *= weight(k) * 2 / intervals;
  }
  return series;
}

/// Adds up the series as powers of s, leaving the constant term alone.
void to_powers(Polynomial series, std::span<double> terms) {
  std::fill(terms.begin() + 1, terms.end(), 0.0);
  for (std::size_t n = 1; n < series.size(); ++n) {
    double coefficient = series[n];
    for (std::size_t k = 1; k <= n; ++k) {
      coefficient *= -2 * static_cast<double>(n * n - (k - 1) * (k - 1)) /
                     static_cast<double>(k * (2 * k - 1));
      terms[k] += coefficient;
    }
  }
}

}  // namespace

Segment Proxy::fit(const std::function<double(double)>& function, const Time& start,
                   const Time& limit, const Tolerance& tolerance) {
  const double longest = limit - start;
  const double shortest = std::max(4 * epsilon * std::abs(start.rounded), 1e-20);
  const double wanted = length_ > 0 ? length_ : std::max(1e-6, 1e3 * shortest);
  double length = std::min(wanted, longest);
  Segment piece{.terms = terms_.data(), .origin = start};
  Samples samples{terms_[0] = function(0)};
  for (;; length /= 2) {
    double size = 0.9 * size_;
    std::size_t undefined = 0;
    for (std::size_t i = 0; i <= intervals; ++i) {
      if (i > 0) samples[i] = function(length * (1 - cosine(i)) / 2);
      undefined += static_cast<std::size_t>(!std::isfinite(samples[i]));
      size = std::fmax(size, std::abs(samples[i]));
    }
    const Samples series = chebyshev_series(samples);
    // The clock's rounding shows as noise in any function of it.
    const double band =
        tolerance.at(size) + std::abs(series[1]) * std::min(shortest / length, 1e-3);
    std::size_t count = series.size();
    while (count > 1 && std::abs(series[count - 1]) <= band / 8) --count;

    if (undefined == samples.size() || (undefined == 0 && count <= terms_.size())) {
      piece.count = undefined > 0 ? 1 : static_cast<std::uint32_t>(count);
      piece.noise = undefined > 0 ? 0 : band;
      to_powers({series.data(), piece.count}, terms_);
      stretch(std::span(terms_.data(), piece.count), 1 / length);
      if (undefined == 0) size_ = size;
      misfits_ = 0;
      break;
    }
    if (length <= shortest) {
      ++misfits_;
      break;
    }
  }
  piece.end = length == longest ? limit : start + length;
  length_ = length == longest ? wanted : std::min(2 * length, 1e100);
  return piece;
}

}  // namespace saltus
