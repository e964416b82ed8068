#pragma once

#include <optional>
#include <saltus/core/statistics/batch_means.hpp>
#include <saltus/core/statistics/histogram.hpp>
#include <saltus/core/statistics/quantiles.hpp>

namespace saltus {

/// What an observer keeps besides moments and extremes. Each costs time, and bounded memory.
struct Detail {
  bool quantiles = false;
  bool histogram = false;
  bool batches = false;  ///< For a confidence interval from one long run.

  bool any() const { return quantiles || histogram || batches; }
};

/// How observations, or the values of a curve, are spread. It holds what a `Detail` asked for;
/// asking it for anything else is a `ModelError`.
class Spread {
 public:
  explicit Spread(Detail detail = {});

  void add(double value, double weight = 1) {
    add_value(value, weight);
    add_to_batches({weight, value});
  }

  /// The two halves of `add`.
  void add_value(double value, double weight);
  void add_to_batches(Piece piece);

  /// Pools another run's, which must have the same detail.
  void merge(const Spread& other);

  Detail detail() const {
    return {quantiles_.has_value(), histogram_.has_value(), batches_.has_value()};
  }
  const Quantiles& quantiles() const;
  const Histogram& histogram() const;
  const BatchMeans& batches() const;

 private:
  std::optional<Quantiles> quantiles_;
  std::optional<Histogram> histogram_;
  std::optional<BatchMeans> batches_;
};

}  // namespace saltus
