#pragma once

#include <cstdint>
#include <optional>
#include <saltus/core/errors.hpp>
#include <saltus/core/kernel/kernel.hpp>
#include <saltus/core/statistics/tally.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace saltus {

/// How an experiment ended. It is `stopped` if `Run::stop` ended every replication.
enum class Status : std::uint8_t { finished, stopped, interrupted, failed };

std::string_view name_of(Status status);

/// A report's mean over the replications in which it was a number. The spread needs two of them.
struct Estimate {
  std::string name;
  double value = not_observed;
  double stdev = not_observed;       ///< Between replications.
  double half_width = not_observed;  ///< Student's, at 95%.
  double low = not_observed;         ///< Wilson's bounds if every value is 0 or 1, else Student's.
  double high = not_observed;
  std::uint64_t observations = 0;
};

/// Numbers under named columns.
struct Rows {
  std::vector<std::string> names;
  std::vector<double> cells;  ///< Row by row.

  std::size_t size() const { return names.empty() ? 0 : cells.size() / names.size(); }
  std::vector<double> column(std::string_view name) const;
};

/// What an experiment found. If it failed or was interrupted, this covers the replications before
/// that one; or, if there are none, the first as far as it got.
struct Results {
  struct Count {
    std::string name;
    double mean;
  };

  struct Firing {
    double time;
    std::uint32_t label;  ///< Its place in `events`.
  };

  Status status = Status::finished;
  std::optional<RunError> error;
  std::uint64_t completed = 0;  ///< Replications that ran to their end.
  double time = not_observed;   ///< The mean time at which they ended.
  Counters work;                ///< Of all of them together.

  std::vector<Estimate> reports;
  std::vector<Count> events;  ///< Each label's firings, warm-up included.

  Rows series;
  Rows replications;
  std::vector<Firing> log;  ///< Of the first replication.

  const Estimate& report(std::string_view name) const;
  double count(std::string_view label) const;
};

}  // namespace saltus
