#pragma once

#include <chrono>
#include <mutex>
#include <saltus/core/experiments/batch.hpp>
#include <saltus/core/experiments/facts.hpp>

namespace saltus::experiments {

inline constexpr auto progress_period = std::chrono::milliseconds(50);

/// Consecutive replications of one of a sweep's cells. An experiment is one cell.
struct Share {
  std::uint64_t cell = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Is told a run's time now and then, and says whether to go on.
using Pulse = std::function<bool(double)>;

/// Runs shares for one thread.
using Hand = std::function<Batch(const Share&)>;

/// What a crew works through. All but `hire` and `facts` is called under one lock, which a function
/// that is given it may leave for a while.
class Work {
 public:
  using Lock = std::unique_lock<std::mutex>;

  /// How many batches may wait for a slower one before them, for each hand.
  static constexpr std::size_t most_waiting = 64;

  virtual ~Work() = default;

  virtual Hand hire(Pulse goes_on) = 0;
  virtual Facts facts() const = 0;

  /// About `wanted` replications, for one of so many hands. None if there are none just now.
  virtual Share deal(std::uint64_t wanted, std::size_t hands) = 0;
  virtual void hand_in(const Share& share, Batch batch, Lock& lock) = 0;

  /// On the calling thread, takes a batch that `hand_in` has left. False if there is none.
  virtual bool sum_up(Lock& /*lock*/) { return false; }

  virtual bool is_over() const = 0;

  /// On the calling thread, each `progress_period`. False interrupts the work.
  virtual bool report(double time, Lock& lock) = 0;
};

struct Staffing {
  const Program& program;
  const Experiment& experiment;  ///< For its threads and its cluster.
  std::uint64_t replications;    ///< At most, in all.
  Share opening;                 ///< Is never dealt: the calling thread runs it first.
};

/// Of this process.
std::size_t thread_count(const Staffing& staffing);

/// Has threads work through it, with those of the cluster's other processes.
void work_through(Work& work, const Staffing& staffing);

}  // namespace saltus::experiments
