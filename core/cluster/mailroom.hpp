#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <saltus/core/cluster/cluster.hpp>
#include <vector>

namespace saltus::experiments {

/// Lets many threads send through a cluster, which one thread works.
class Mailroom {
 public:
  explicit Mailroom(Cluster& cluster) : cluster_(cluster) {}

  void post(Cluster::Message message);

  /// Sends what is posted and hands over what arrives, until `on_arrival` says false or another
  /// thread calls `close`.
  void work(const std::function<bool(Cluster::Message)>& on_arrival);
  void close();

 private:
  Cluster& cluster_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<Cluster::Message> outbox_;
  bool is_closed_ = false;
};

}  // namespace saltus::experiments
