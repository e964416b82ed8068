#pragma once

#include <optional>
#include <string>

namespace saltus {

/// Processes that share an experiment or a sweep. Each makes the same call, and the leader alone
/// gets the results. `MpiCluster` is one. It is used by one thread at a time, not always the same.
class Cluster {
 public:
  struct Message {
    std::size_t rank;  ///< The other end.
    std::string bytes;
  };

  virtual ~Cluster() = default;

  virtual std::size_t rank() const = 0;
  virtual std::size_t size() const = 0;
  bool leads() const { return rank() == 0; }

  /// Neither waits. Messages go between the leader and the others, and keep their order.
  virtual void send(Message message) = 0;
  /// Throws std::runtime_error, with the reason given, if the other end has left.
  virtual std::optional<Message> receive() = 0;

  /// Tells whoever still counts on this process that it is gone. Destruction does so too.
  virtual void leave(const std::string& reason) = 0;
};

}  // namespace saltus
