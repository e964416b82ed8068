#pragma once

#include <saltus/core/curves/polynomial.hpp>
#include <saltus/core/observers/spread.hpp>
#include <vector>

namespace saltus {

/// How long a curve has spent at each value. The first stretches are kept as they are, so that
/// quantiles are exact; when there are too many, each is reduced to a few points.
class Sojourns {
 public:
  static constexpr std::size_t most_stretches = 1024;

  explicit Sojourns(Detail detail) : spread_(detail) {}

  /// The polynomial over [0, end], which lasts and averages as the piece says.
  void add(Polynomial terms, double end, Piece piece);

  Spread spread() &&;
  double quantile(double p) &&;

 private:
  /// Over [from, to] it only rises, only falls, or is constant.
  struct Stretch {
    std::vector<double> terms;
    double from, to, duration;

    double time_at_or_below(double value) const;
  };

  void scatter(Polynomial terms, double from, double to, double duration);
  void scatter_stretches();
  double least_value_with(double time, bool exceeded) const;

  Spread spread_;
  std::vector<Stretch> stretches_;
  double duration_ = 0;
  double offset_ = 0.5;
  bool is_scattered_ = false;
  bool has_moved_ = false;
};

}  // namespace saltus
