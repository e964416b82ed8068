#include <atomic>
#include <deque>
#include <saltus/core/cluster/follower.hpp>
#include <saltus/core/cluster/mailroom.hpp>
#include <saltus/core/cluster/messages.hpp>
#include <thread>

namespace saltus::experiments {
namespace {

class Follower {
 public:
  Follower(Cluster& cluster, Work& work) : work_(work), mailroom_(cluster) {}
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;

  ~Follower() {
    halted_ = true;
    for (std::size_t i = 0; i < threads_.size(); ++i) queue({});
    for (std::thread& thread : threads_) thread.join();
  }

  void follow(std::size_t threads) {
    while (threads_.size() < threads) threads_.emplace_back([this] { serve(); });
    mailroom_.post({0, bytes::Writer().put(threads, text_of(work_.facts())).take()});
    mailroom_.work([this](const Cluster::Message& message) {
      bytes::Reader reader(message.bytes);
      const auto topic = reader.next<Topic>();
      if (topic == Topic::order) queue({reader.next<std::size_t>(), reader.next<Share>()});
      if (topic == Topic::halt) halted_ = true;
      return topic != Topic::dismissal;
    });
  }

 private:
  /// One for no replications sends a thread home.
  struct Order {
    std::size_t asker = 0;
    Share share;
  };

  void queue(const Order& order) {
    const std::lock_guard lock(mutex_);
    orders_.push_back(order);
    ordered_.notify_one();
  }

  Order next_order() {
    std::unique_lock lock(mutex_);
    ordered_.wait(lock, [&] { return !orders_.empty(); });
    const Order order = orders_.front();
    orders_.pop_front();
    return order;
  }

  void serve() {
    Hand hand;
    for (Order order = next_order(); order.share.count > 0; order = next_order()) {
      bytes::Writer answer;
      try {
        if (!hand) hand = work_.hire([this](double /*time*/) { return !halted_; });
        const Batch batch = hand(order.share);
        put_batch(answer.put(Topic::batch, order.asker), batch);
      } catch (const ModelError& error) {
        answer = bytes::Writer().put(Topic::refusal, order.asker, std::string(error.what()));
      } catch (const std::exception& error) {
        answer = bytes::Writer().put(Topic::mishap, order.asker, std::string(error.what()));
      }
      mailroom_.post({0, answer.take()});
    }
  }

  Work& work_;
  Mailroom mailroom_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable ordered_;
  std::deque<Order> orders_;
  std::atomic<bool> halted_ = false;
};

}  // namespace

void follow(Cluster& cluster, Work& work, std::size_t threads) {
  Follower(cluster, work).follow(threads);
}

}  // namespace saltus::experiments
