#pragma once

#include <ctime>

namespace saltus {

/// The CPU time that the process has used since this was made.
class Stopwatch {
 public:
  double seconds() const { return static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC; }

 private:
  std::clock_t start_ = std::clock();
};

/// The mean CPU time of `work`, which is repeated until that can be measured.
double mean_seconds(const auto& work) {
  constexpr double long_enough = 0.02;
  const Stopwatch watch;
  double repeats = 0;
  for (unsigned batch = 1; watch.seconds() < long_enough; batch += (batch + 3) / 4) {
    for (unsigned i = 0; i < batch; ++i) work();
    repeats += batch;
  }
  return watch.seconds() / repeats;
}

}  // namespace saltus
