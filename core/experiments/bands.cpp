#include <atomic>
#include <future>
#include <saltus/core/experiments/bands.hpp>

namespace saltus::experiments {

void Bands::add(std::span<const Batch::Replication> replications) {
  // All earlier replications had ended by the time of a new row.
  for (const Batch::Replication& replication : replications) {
    if (replication.rows > rows_.size()) rows_.resize(replication.rows, ends_);
  }
  // Cell by cell, as the cells together are far larger than the cache.
  for (std::size_t row = 0; row <= rows_.size(); ++row) {
    Cells& cells = row < rows_.size() ? rows_[row] : ends_;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      for (const Batch::Replication& replication : replications) {
        const double value =
            replication.series[std::min(row, replication.rows) * cells.size() + column];
        if (std::isnan(value)) continue;
        cells[column].tally.add(value);
        cells[column].quantiles.add(value);
      }
    }
  }
}

// The quantiles still have sorting to do, which would keep all threads but one idle.
std::vector<std::vector<double>> Bands::rows(std::size_t threads) const {
  std::vector<std::vector<double>> rows(rows_.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t row = next++; row < rows.size(); row = next++)
      rows[row] = summed_up(rows_[row]);
  };
  std::vector<std::future<void>> others(std::min(threads - 1, rows.size()));
  for (std::future<void>& other : others) other = std::async(std::launch::async, work);
  work();
  for (std::future<void>& other : others) other.get();
  return rows;
}

std::vector<double> Bands::summed_up(const Cells& cells) {
  constexpr std::array shares{0.05, 0.5, 0.95};
  std::vector<double> row;
  for (const auto& [tally, quantiles] : cells) {
    row.push_back(tally.mean());
    row.push_back(tally.stdev());
    for (const double value : quantiles.quantiles(shares)) row.push_back(value);
  }
  return row;
}

}  // namespace saltus::experiments
