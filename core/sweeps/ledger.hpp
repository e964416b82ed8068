#pragma once

#include <map>
#include <saltus/core/experiments/crew.hpp>
#include <saltus/core/experiments/sample.hpp>
#include <saltus/core/sweeps/design.hpp>
#include <set>

namespace saltus::sweeps {

/// What consecutive replications of a cell gave.
struct Entry {
  std::uint64_t cell = 0;
  std::uint64_t first = 0;
  std::vector<double> values;     ///< The reports of each that ran to its end.
  std::optional<RunError> error;  ///< Of the one after those.
};

/// Deals the cells' replications out, and sums each cell's up in order, so that no bit and no
/// decision to replicate further depends on who ran what, or when. The baseline comes first.
class Ledger {
 public:
  explicit Ledger(const Design& design);

  /// None if there are none to deal just now.
  experiments::Share deal(std::uint64_t wanted, std::size_t hands);

  /// Takes what a share gave, and returns the entries that have now been summed up.
  std::vector<Entry> hand_in(Entry entry);

  /// Sums up an entry of an earlier ledger. False if it does not follow the ones before.
  bool replay(const Entry& entry);

  bool is_over() const { return closed_ == design_.cells; }
  std::size_t closed() const { return closed_; }
  double share_done() const;

  /// Gives `cells` those that have closed since the last call.
  void take_closed(std::vector<SweepCell>& cells);
  /// The same, and the open ones as far as they got.
  void take_all(std::vector<SweepCell>& cells);

 private:
  struct Account {
    std::uint64_t goal;
    std::uint64_t dealt = 0;
    std::uint64_t summed = 0;
    std::vector<experiments::Sample> reports, differences;
    std::map<std::uint64_t, Entry> waiting;
  };

  Account& open(std::size_t cell);
  std::optional<std::size_t> next_to_deal(std::size_t hands);
  bool awaits_baseline() const;
  void sum_waiting(std::size_t cell, std::vector<Entry>& summed);
  void sum(const Entry& entry);
  SweepCell cell_of(std::size_t cell, SweepCell::State state) const;
  void close(std::size_t cell, SweepCell result);

  const Design& design_;
  std::size_t width_;  ///< Reports.
  std::vector<bool> was_opened_;
  std::size_t unopened_;
  std::size_t next_ = 0;  ///< All cells before it have been opened.
  std::map<std::size_t, Account> accounts_;
  std::set<std::size_t> short_;  ///< Cells that have been dealt less than their goal.
  std::size_t waiting_ = 0;
  std::size_t closed_ = 0;
  std::vector<double> baseline_values_;
  std::vector<std::pair<std::size_t, SweepCell>> newly_closed_;
};

}  // namespace saltus::sweeps
