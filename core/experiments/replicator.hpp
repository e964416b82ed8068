#pragma once

#include <chrono>
#include <saltus/core/experiments/batch.hpp>
#include <saltus/core/experiments/plan.hpp>

namespace saltus::experiments {

/// Runs replications on one thread, and reads them.
class Replicator {
 public:
  /// `goes_on` is asked, with the run's time, about once a millisecond. What a single run records
  /// goes to `tables` at once, as does the first replication's log.
  Replicator(const Plan& plan, Results& tables, std::function<bool(double)> goes_on);
  Replicator(const Replicator&) = delete;
  Replicator& operator=(const Replicator&) = delete;

  /// Ends early at a replication that fails or is interrupted.
  Batch run(std::uint64_t first, std::uint64_t count);

 private:
  using Clock = std::chrono::steady_clock;
  using Replication = Batch::Replication;

  /// Leaves `simulation` empty if the run fails as it is set up.
  void start(Replication& replication, std::optional<Simulation>& simulation);
  void run_together(std::span<std::optional<Simulation>> group) const;
  void compile_for(const Run& run);
  void watch_first(Simulation& simulation);
  void finish(Replication& replication, Simulation& simulation, std::vector<double>& values);
  Status advance(Simulation& simulation) const;
  void read_reports(Replication& replication, const Run& run, std::vector<double>& values) const;
  /// Gives the error if one is read outside a table's range.
  [[nodiscard]] std::optional<ModelError> read_columns(const Run& run,
                                                       std::vector<double>& cells) const;
  void record_row(Replication& replication, const Run& run, double time);
  void leave_blank(Replication& replication, std::vector<double>& values) const;
  void attempt(Replication& replication, const auto& step) const;
  bool is_halted(const Run& run) { return halted_ || (--countdown_ == 0 && ask(run.now())); }
  bool ask(double time);

  const Plan& plan_;
  Results& tables_;
  std::function<bool(double)> goes_on_;
  std::shared_ptr<const Program> program_;
  Options options_;
  bool compiled_ = false;
  std::vector<Formula> columns_;
  std::vector<std::function<double(const Run&)>> reports_;
  std::vector<double> row_;
  std::size_t usual_cells_ = 0;

  bool halted_ = false;
  std::uint32_t stride_ = 1;  ///< Instants from one look at the clock to the next.
  std::uint32_t countdown_ = 1;
  Clock::time_point asked_ = Clock::now();
};

/// Hands a row to the listener and, if tables are kept, to the results.
void emit(const Plan& plan, const Listener::Row& listener, Rows& kept, std::span<const double> row);

}  // namespace saltus::experiments
