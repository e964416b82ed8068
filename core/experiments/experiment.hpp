#pragma once

#include <functional>
#include <optional>
#include <saltus/core/cluster/cluster.hpp>
#include <saltus/core/experiments/results.hpp>
#include <saltus/core/simulation.hpp>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace saltus {

/// A column of the series.
struct Recorded {
  std::string name;
  Expr value;
};

/// A number read at the end of each replication, from any thread. NaN means "not observed".
struct Report {
  std::string name;
  std::variant<Expr, std::function<double(const Run&)>> value;
};

/// Lines such as "version = 3", which two processes compare before they pool their results.
using Facts = std::vector<std::string>;

/// How to run a model, how often, and what to take from it.
struct Experiment {
  /// Of every replication. `options.replication` is the first one's, and the others count on.
  Options options;
  double until = infinity;
  std::uint64_t replications = 1;
  unsigned threads = 0;  ///< 0 is one for each core. No result depends on it.

  std::vector<Report> reports;

  std::vector<Recorded> columns;
  /// The series has `intervals` equal intervals, or else a row every `gap`. With neither, it has
  /// 500 intervals; or, without `until`, the start and the end.
  std::optional<std::uint64_t> intervals;
  std::optional<double> gap;

  /// False leaves the series, replications and log out of the results, so that memory stays flat.
  bool keeps_tables = true;

  /// Its processes share the replications, and `threads` is then 1 for each by default.
  Cluster* cluster = nullptr;
  /// What else decides the results, such as the version of the model's code and of its data.
  Facts facts;

  /// Whether this process gets the results, and its listener hears of them.
  bool leads() const { return cluster == nullptr || cluster->leads(); }
};

struct Progress {
  double time;  ///< Of a replication that is under way.
  std::uint64_t completed;
  double share;  ///< From 0 to 1; not a number for a single run without `until`.
};

/// Hears of an experiment as it goes. An exception from here ends it, and reaches the caller.
struct Listener {
  using Row = std::function<void(std::span<const double>)>;

  /// Around the first replication, on the calling thread: the place for observers and a trace.
  std::function<void(Simulation&)> before_first;
  Observer after_first;

  /// Rows in order and one at a time, from any thread.
  Row series_row;
  Row replication_row;

  /// Called 20 times a second, on the calling thread. False interrupts the experiment.
  std::function<bool(const Progress&)> progress;
};

/// Runs each replication from a fresh state. A run that fails gives `Status::failed`; a model or
/// an experiment that is wrong in itself throws `ModelError`.
Results run_experiment(const Model& model, const Experiment& experiment,
                       const Listener& listener = {});

/// `time` and the columns. Over replications each column `a` gives `a.mean`, `a.sd`, `a.p05`,
/// `a.p50` and `a.p95`, and a replication that has ended keeps its last values.
std::vector<std::string> series_header(const Experiment& experiment);

/// `replication`, which is `Options::replication` + 1, and the reports.
std::vector<std::string> replications_header(const Experiment& experiment);

}  // namespace saltus
