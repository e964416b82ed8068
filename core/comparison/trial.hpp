#pragma once

#include <saltus/core/comparison/comparison.hpp>

namespace saltus::comparison {

/// One side of a comparison: an experiment that has been run and timed, with what pairing needs.
class Trial {
 public:
  /// Gives the reason to give up, or nothing.
  using Limit = std::function<std::string(const Progress&)>;

  Trial(const Model& model, Experiment experiment, const Limit& limit);

  const Results& results() const { return row_.results; }
  bool is_whole() const { return row_.failure.empty(); }
  double latest_end() const { return latest_end_; }

  /// Its row, measured against next event's trial. Next event is measured against itself.
  Comparison::Row against(const Trial& exact, bool judges_events) const;

 private:
  void add_own_reports(const Symbols& symbols);
  void run_observed(const Model& model, Listener listener);
  void time_unobserved(const Model& model, const Listener& listener);

  std::size_t replications() const { return table_.size() / experiment_.reports.size(); }
  double cell(std::size_t replication, std::size_t column) const {
    return table_[replication * experiment_.reports.size() + column];
  }

  Comparison::Difference difference(const Trial& exact, std::size_t report) const;
  void pair_events(const Trial& exact, Comparison::Row& row) const;

  Experiment experiment_;  ///< After the user's reports come the labels' counts, then the end time.
  std::size_t user_reports_;
  std::vector<double> table_;                 ///< All those, replication by replication.
  std::vector<std::vector<double>> firings_;  ///< Each label's times in the first replication.
  std::size_t logged_ = 0;
  double latest_end_ = -infinity;
  Comparison::Row row_;
};

}  // namespace saltus::comparison
