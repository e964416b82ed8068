#include <sched.h>

#include <atomic>
#include <saltus/core/cluster/follower.hpp>
#include <saltus/core/cluster/leader.hpp>
#include <saltus/core/experiments/crew.hpp>

namespace saltus::experiments {
namespace {

using Clock = std::chrono::steady_clock;

/// Batches grow until they take so long that dealing them out costs next to nothing.
struct Pace {
  Clock::duration time;
  std::uint64_t largest;
};
/// A larger batch outgrows the cache, and the allocator asks the system for each one anew.
constexpr Pace pace_at_home{std::chrono::milliseconds(2), 512};
constexpr Pace pace_abroad{std::chrono::milliseconds(20), 4096};

/// The least batch of runs that go side by side, so that they keep their lanes full.
constexpr std::uint64_t fewest_together = 16;

/// A scheduler such as Slurm may grant fewer than the machine has.
unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t granted;
  if (sched_getaffinity(0, sizeof granted, &granted) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&granted));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

bool is_clustered(const Experiment& experiment) {
  return experiment.cluster != nullptr && experiment.cluster->size() > 1;
}

class Crew {
 public:
  Crew(Work& work, const Staffing& staffing, Leader* leader)
      : work_(work),
        leader_(leader),
        threads_(thread_count(staffing)),
        hands_(threads_ + (leader == nullptr ? 0 : leader->hands())),
        fewest_(staffing.program.run_together ? fewest_together : 1),
        halted_(work.is_over()) {}

  void run(const Share& opening) {
    guarded([&] { lead(opening); });
    for (std::thread& other : others_) other.join();
    if (exception_) std::rethrow_exception(exception_);
    for (Lock lock(mutex_); work_.sum_up(lock);) {
    }
  }

 private:
  using Lock = Work::Lock;

  /// The calling thread takes the opening, and alone reports progress. Among several it then gives
  /// its place to a new one, as what it allocates shares cache lines with the model.
  void lead(const Share& opening) {
    const Pulse pulse = [this](double time) { return report(time); };
    if (hands_ == 1) {
      const Hand hand = work_.hire(pulse);
      if (opening.count > 0) hand_in(opening, hand(opening));
      return toil(hand, pulse, pace_at_home);
    }
    while (others_.size() + 1 < hands_) add_hand();
    if (opening.count > 0) hand_in(opening, work_.hire(pulse)(opening));
    add_hand();
    while (pulse(not_a_number)) {
      Lock lock(mutex_);
      if (work_.sum_up(lock)) {
        announce();
      } else if (!halted_) {
        idle_.wait_for(lock, pace_at_home.time);
      }
    }
  }

  /// Those of other processes come first.
  void add_hand() {
    others_.emplace_back([this, number = others_.size()] {
      const Pulse pulse = [this](double /*time*/) { return !halted_; };
      guarded([&] {
        if (number + threads_ >= hands_) return toil(work_.hire(pulse), pulse, pace_at_home);
        toil(leader_->hand(number, pulse), pulse, pace_abroad);
      });
    });
  }

  void toil(const Hand& hand, const Pulse& pulse, const Pace& pace) {
    for (std::uint64_t wanted = 1; pulse(not_a_number);) {
      const Share share = take(std::max(wanted, fewest_));
      if (share.count == 0) return;
      const Clock::time_point start = Clock::now();
      Batch batch = hand(share);
      const Clock::duration took = Clock::now() - start;
      hand_in(share, std::move(batch));
      if (took < pace.time) wanted = std::min(std::max(wanted, 2 * share.count), pace.largest);
      if (took > 4 * pace.time) wanted = (share.count + 1) / 2;
    }
  }

  /// None once the work is over.
  Share take(std::uint64_t wanted) {
    Lock lock(mutex_);
    Share share;
    while (!halted_ && (share = work_.deal(wanted, hands_)).count == 0) {
      idle_.notify_one();
      changed_.wait(lock);
    }
    return share;
  }

  void hand_in(const Share& share, Batch batch) {
    Lock lock(mutex_);
    work_.hand_in(share, std::move(batch), lock);
    if (hands_ == 1) work_.sum_up(lock);
    announce();
  }

  bool report(double time) {
    if (halted_ || Clock::now() < next_report_) return !halted_;
    Lock lock(mutex_);
    if (!work_.report(time, lock)) halt();
    next_report_ = Clock::now() + progress_period;
    return !halted_;
  }

  /// Under the lock, as is `halt`.
  void announce() { work_.is_over() ? halt() : changed_.notify_all(); }

  void halt() {
    halted_ = true;
    changed_.notify_all();
    idle_.notify_all();
  }

  void guarded(const auto& task) {
    try {
      task();
    } catch (...) {
      const Lock lock(mutex_);
      if (!exception_) exception_ = std::current_exception();
      halt();
    }
  }

  Work& work_;
  Leader* leader_;
  std::size_t threads_;
  std::size_t hands_;
  std::uint64_t fewest_;
  std::vector<std::thread> others_;
  Clock::time_point next_report_ = Clock::now() + progress_period;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable idle_;  ///< A hand has nothing to do.
  std::exception_ptr exception_;
  std::atomic<bool> halted_;
};

}  // namespace

std::size_t thread_count(const Staffing& staffing) {
  if (staffing.replications == 1) return 1;
  unsigned threads = staffing.experiment.threads;
  if (threads == 0) threads = is_clustered(staffing.experiment) ? 1 : usable_cores();
  return std::min<std::uint64_t>(staffing.replications, threads);
}

void work_through(Work& work, const Staffing& staffing) {
  Cluster* cluster = staffing.experiment.cluster;
  const bool is_shared = is_clustered(staffing.experiment) && staffing.replications > 1;
  if (!staffing.experiment.leads()) {
    if (is_shared) follow(*cluster, work, thread_count(staffing));
    return;
  }
  std::optional<Leader> leader;
  if (is_shared) leader.emplace(*cluster, work.facts());
  Crew(work, staffing, leader ? &*leader : nullptr).run(staffing.opening);
}

}  // namespace saltus::experiments
