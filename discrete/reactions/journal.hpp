#pragma once

#include <saltus/core/curves/steps.hpp>
#include <saltus/discrete/reactions/plan.hpp>

namespace saltus::reactions {

/// Lets the inner loop take jumps that only observers see: it notes them, and tells of them after.
class Journal {
 public:
  /// `tracks` and `counts` are by slot.
  Journal(const NetworkPlan& plan, std::span<Track* const> tracks, std::span<double> counts);

  /// Starts afresh, with the observers that there are now. False if it can serve none of them.
  bool open(const Run& run);

  /// Whether all who watch the count can wait.
  bool covers(std::uint32_t slot) const { return is_covered_[slot]; }

  /// Whether the observers of the label with that slot can.
  bool logs(std::uint32_t slot) const { return !labels_.empty() && !tracks_[slot]->is_watched(); }

  /// In jumps. Opening looks at every count, so a large network's journal is longer.
  std::size_t capacity() const { return times_.size(); }

  /// A jump has just changed the counts.
  void note(const Time& time) {
    times_[size_++] = time;
    note_counts();
  }

  /// Tells the observers of all the jumps, and leaves the clock at the last.
  void close(Kernel& kernel);

 private:
  bool cover(std::uint32_t slot);
  void note_counts() {
    for (const std::uint32_t slot : slots_) *next_cell_++ = counts_[slot];
  }

  /// The counts after that many jumps.
  const double* row(std::size_t jumps) const { return cells_.data() + jumps * slots_.size(); }
  void replay(Kernel& kernel, std::span<StepReader* const> prompt);

  const NetworkPlan& plan_;
  std::span<Track* const> tracks_;
  std::span<double> counts_;

  std::vector<bool> is_covered_;
  std::vector<StepReader*> readers_;
  std::vector<std::pair<std::uint32_t, Label>> labels_;  ///< Those observed, with their slots.
  std::vector<std::uint32_t> slots_;  ///< Those noted: all of them, if there are labels.
  std::vector<Track*> noted_tracks_;

  std::vector<Time> times_;
  std::vector<double> cells_;
  std::size_t size_ = 0;
  double* next_cell_ = nullptr;
};

}  // namespace saltus::reactions
