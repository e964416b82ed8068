#pragma once

#include <chrono>
#include <iosfwd>
#include <saltus/core/experiments/experiment.hpp>

namespace saltus::cli {

/// One line of a terminal, redrawn in place. A run that ends within half a second shows none.
class ProgressBar {
 public:
  ProgressBar(std::ostream& terminal, std::uint64_t replications)
      : terminal_(terminal), replications_(replications) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  std::ostream& terminal_;
  std::uint64_t replications_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_shown_ = false;
};

/// The bar's text, `seconds` into a run.
std::string progress_line(const Progress& progress, std::uint64_t replications, double seconds);

}  // namespace saltus::cli
