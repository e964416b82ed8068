#include <saltus/core/cluster/mailroom.hpp>
#include <utility>

namespace saltus::experiments {

void Mailroom::post(Cluster::Message message) {
  const std::lock_guard lock(mutex_);
  outbox_.push_back(std::move(message));
  posted_.notify_one();
}

void Mailroom::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  posted_.notify_one();
}

// An arrival wakes nobody, so it looks again and again: less often, the longer nothing happens.
void Mailroom::work(const std::function<bool(Cluster::Message)>& on_arrival) {
  constexpr std::chrono::microseconds shortest_nap(20), longest_nap(1000);
  for (std::chrono::microseconds nap = shortest_nap;; nap = std::min(2 * nap, longest_nap)) {
    std::unique_lock lock(mutex_);
    posted_.wait_for(lock, nap, [&] { return is_closed_ || !outbox_.empty(); });
    std::vector<Cluster::Message> outgoing = std::exchange(outbox_, {});
    const bool is_last = is_closed_;
    lock.unlock();

    if (!outgoing.empty()) nap = shortest_nap;
    for (Cluster::Message& message : outgoing) cluster_.send(std::move(message));
    if (is_last) return;
    while (std::optional<Cluster::Message> arrival = cluster_.receive()) {
      if (!on_arrival(std::move(*arrival))) return;
      nap = shortest_nap;
    }
  }
}

}  // namespace saltus::experiments
