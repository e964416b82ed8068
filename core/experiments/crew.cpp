#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <saltus/core/experiments/crew.hpp>
#include <saltus/core/experiments/replicator.hpp>
#include <saltus/core/experiments/totals.hpp>
#include <thread>

namespace saltus::experiments {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto progress_period = std::chrono::milliseconds(50);
/// Batches grow until they take this long, so that dealing them out costs next to nothing.
constexpr auto batch_time = std::chrono::milliseconds(2);
/// A larger batch outgrows the cache, and the allocator asks the system for each one anew.
constexpr std::uint64_t largest_batch = 256;
/// The least batch of runs that go side by side, so that they keep their lanes full.
constexpr std::uint64_t fewest_together = 16;
/// How far each thread may run ahead of a slow replication, in batches.
constexpr std::size_t most_waiting = 64;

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

std::uint64_t thread_count(const Experiment& experiment) {
  if (experiment.replications == 1) return 1;
  return std::min<std::uint64_t>(experiment.replications,
                                 experiment.threads > 0 ? experiment.threads : usable_cores());
}

class Crew {
 public:
  Crew(const Plan& plan, Results& results)
      : plan_(plan),
        results_(results),
        totals_(plan, results),
        threads_(thread_count(plan.experiment)),
        end_(plan.experiment.replications) {}

  void run() {
    guarded([this] { lead(); });
    for (std::thread& other : others_) other.join();
    if (exception_) std::rethrow_exception(exception_);
    totals_.finish();
  }

 private:
  struct Share {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
  };
  using Pulse = std::function<bool(double)>;
  using Lock = std::unique_lock<std::mutex>;

  /// The calling thread takes the first replication, and alone reports progress. Among several it
  /// then gives its place to a new one, as what it allocates shares cache lines with the model.
  void lead() {
    const Pulse pulse = [this](double time) { return report_progress(time); };
    if (threads_ == 1) return work({0, 1}, pulse);
    while (others_.size() + 1 < threads_) others_.emplace_back([this] { assist(); });
    hand_in(Replicator(plan_, results_, pulse).run(0, 1));
    others_.emplace_back([this] { assist(); });
    Lock lock(mutex_);
    wait(lock, pulse, [&] { return summed_ == end_; });
  }

  void assist() {
    const Pulse pulse = [this](double /*time*/) { return !halted_; };
    guarded([&] { work(take(1, pulse), pulse); });
  }

  void work(Share share, const Pulse& pulse) {
    Replicator replicator(plan_, results_, pulse);
    while (share.count > 0) {
      const Clock::time_point start = Clock::now();
      Batch batch = replicator.run(share.first, share.count);
      const Clock::duration took = Clock::now() - start;
      hand_in(std::move(batch));
      if (took < batch_time) share.count = std::min(2 * share.count, largest_batch);
      if (took > 4 * batch_time) share.count = (share.count + 1) / 2;
      share = take(share.count, pulse);
    }
  }

  Share take(std::uint64_t wanted, const Pulse& pulse) {
    Lock lock(mutex_);
    wait(lock, pulse, [&] { return waiting_.size() < most_waiting * threads_; });
    if (halted_ || dealt_ >= end_) return {};
    if (plan_.program->run_together) wanted = std::max(wanted, fewest_together);
    const std::uint64_t count = std::min(wanted, (end_ - dealt_ + threads_ - 1) / threads_);
    return {std::exchange(dealt_, dealt_ + count), count};
  }

  /// Whoever brings the batch that is next in order sums it up, and those that waited for it.
  void hand_in(Batch batch) {
    Lock lock(mutex_);
    const Batch::Replication& last = batch.replications.back();
    if (!last.is_complete()) end_ = std::min(end_, last.index + 1);
    const std::uint64_t first = batch.replications.front().index;
    waiting_.emplace(first, std::move(batch));
    while (const auto next = waiting_.extract(summed_)) {
      lock.unlock();
      const bool goes_on = totals_.add(next.mapped());
      lock.lock();
      if (goes_on) summed_ += next.mapped().replications.size();
      if (!goes_on) halted_ = true;
      changed_.notify_all();
    }
  }

  void wait(Lock& lock, const Pulse& pulse, const std::function<bool()>& is_over) {
    while (!changed_.wait_for(lock, progress_period, [&] { return halted_ || is_over(); })) {
      lock.unlock();
      pulse(not_a_number);
      lock.lock();
    }
  }

  bool report_progress(double time) {
    if (halted_ || !plan_.listener.progress || Clock::now() < next_report_) return !halted_;
    next_report_ = Clock::now() + progress_period;
    const Experiment& experiment = plan_.experiment;
    const double span = experiment.until - experiment.options.from;
    const std::uint64_t completed = summed_;
    double share = static_cast<double>(completed) / static_cast<double>(experiment.replications);
    if (plan_.is_single()) {
      share = span < infinity ? (time - experiment.options.from) / span : not_a_number;
    }
    if (!plan_.listener.progress({time, completed, share})) halted_ = true;
    return !halted_;
  }

  void guarded(const std::function<void()>& task) {
    try {
      task();
    } catch (...) {
      const Lock lock(mutex_);
      if (!exception_) exception_ = std::current_exception();
      halted_ = true;
      changed_.notify_all();
    }
  }

  const Plan& plan_;
  Results& results_;
  Totals totals_;
  std::uint64_t threads_;
  std::vector<std::thread> others_;
  Clock::time_point next_report_ = Clock::now() + progress_period;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t dealt_ = 1;
  std::uint64_t end_;
  std::map<std::uint64_t, Batch> waiting_;
  std::exception_ptr exception_;
  std::atomic<std::uint64_t> summed_ = 0;
  std::atomic<bool> halted_ = false;
};

}  // namespace

void run_replications(const Plan& plan, Results& results) { Crew(plan, results).run(); }

}  // namespace saltus::experiments
