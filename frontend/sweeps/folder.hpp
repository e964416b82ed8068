#pragma once

#include <chrono>
#include <saltus/core/sweeps/sweep.hpp>

namespace saltus {

/// A sweep's files. While it runs, they are its state and so_far.csv; `finish` replaces those.
/// Throws OutputError.
class SweepFolder {
 public:
  struct Document {
    std::string name;
    std::string text;
  };

  /// Creates the folder if need be.
  explicit SweepFolder(std::filesystem::path path);

  /// For `Sweep::state`.
  std::filesystem::path state() const { return path_ / "sweep.state"; }

  /// Brings so_far.csv up to date, every few seconds.
  void show(const SweepResults& so_far);

  /// Writes sweep.csv and the documents, all or none. The state stays if a cell is unfinished.
  void finish(const SweepResults& results, const std::vector<Document>& documents = {}) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::filesystem::path path_;
  Clock::time_point next_showing_;
};

}  // namespace saltus
