#pragma once

#include <array>
#include <saltus/core/experiments/batch.hpp>
#include <saltus/core/statistics/quantiles.hpp>
#include <span>

namespace saltus::experiments {

/// The spread of a series over replications. One that has ended keeps its last values.
class Bands {
 public:
  /// What each column gives, in order.
  static constexpr std::array<std::string_view, 5> parts{"mean", "sd", "p05", "p50", "p95"};

  explicit Bands(std::size_t columns) : ends_(columns) {}

  void add(std::span<const Batch::Replication> replications);

  /// The `parts` of each column, for each row; and for the replications' ends, whenever those came.
  std::vector<std::vector<double>> rows(std::size_t threads) const;
  std::vector<double> end_row() const { return summed_up(ends_); }

 private:
  struct Cell {
    Tally tally;
    Quantiles quantiles;
  };
  using Cells = std::vector<Cell>;

  static std::vector<double> summed_up(const Cells& cells);

  std::vector<Cells> rows_;
  Cells ends_;
};

}  // namespace saltus::experiments
