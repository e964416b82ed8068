#pragma once

#include <saltus/core/experiments/results.hpp>

namespace saltus {

/// A parameter, and the values that a sweep gives it.
struct Axis {
  std::string name;
  std::vector<double> values;
};

/// One combination of the axes' values, and what its replications gave.
struct SweepCell {
  enum class State : std::uint8_t {
    unfinished,  ///< The sweep was interrupted. The estimates cover what was done, if anything.
    finished,
    imprecise,  ///< It had all the replications allowed, and is short of the precision asked for.
    failed      ///< Its estimates are not numbers.
  };

  std::vector<double> point;  ///< A value from each axis.
  State state = State::unfinished;
  std::uint64_t completed = 0;  ///< Replications that ran to their end.
  std::optional<RunError> error;
  std::vector<Estimate> reports;
  /// Of each report from the baseline's, replication by replication. Empty without a baseline.
  std::vector<Estimate> differences;

  const Estimate& report(std::string_view name) const;
  const Estimate& difference(std::string_view name) const;

  /// Why it is not `finished`, for a person to read; empty if it is.
  std::string trouble() const;
};

std::string_view name_of(SweepCell::State state);

struct SweepResults {
  /// `interrupted` if a cell is unfinished; else `failed` if one failed; else `finished`.
  Status status = Status::finished;
  std::vector<Axis> axes;
  std::vector<std::string> reports;     ///< Every cell has an estimate of each, in this order.
  std::vector<SweepCell> cells;         ///< Every combination; the last axis changes fastest.
  std::optional<std::size_t> baseline;  ///< Its place in `cells`.
  bool seeks_precision = false;         ///< If so, the cells' numbers of replications may differ.
  std::uint64_t resumed = 0;            ///< Replications that were taken from an earlier state.

  /// The cell with these values, one for each axis.
  const SweepCell& at(const std::vector<double>& point) const;
};

}  // namespace saltus
