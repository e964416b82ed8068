#pragma once

#include <deque>
#include <saltus/core/cluster/mailroom.hpp>
#include <saltus/core/experiments/crew.hpp>
#include <thread>

namespace saltus::experiments {

/// Makes the threads of a cluster's other processes look like hands of this one.
class Leader {
 public:
  /// Waits for them all. Throws ModelError if one has other facts.
  Leader(Cluster& cluster, const Facts& facts);
  Leader(const Leader&) = delete;
  Leader& operator=(const Leader&) = delete;
  ~Leader();

  std::size_t hands() const { return desks_.size(); }

  /// It waits for that thread's answer, and halts its process if `goes_on` says so.
  Hand hand(std::size_t number, Pulse goes_on);

 private:
  struct Desk {
    std::size_t rank = 0;
    std::condition_variable answered;
    std::optional<std::string> answer;
  };

  void meet(const Facts& facts);
  void relay();
  std::string await_answer(Desk& desk, const Pulse& goes_on);
  void dismiss();

  Cluster& cluster_;
  Mailroom mailroom_;
  std::deque<Desk> desks_;
  std::mutex mutex_;
  std::exception_ptr breakdown_;
  std::thread relay_;
};

}  // namespace saltus::experiments
