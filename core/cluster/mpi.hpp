#pragma once

// The library is built without MPI. A program that includes this header links to MPI itself.
#include <mpi.h>

#include <chrono>
#include <climits>
#include <list>
#include <saltus/core/cluster/cluster.hpp>
#include <stdexcept>
#include <thread>

namespace saltus {

/// All the processes of an MPI job. It starts and ends MPI, unless the program has started it.
/// Its destruction waits for that of the others.
class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int support = 0;
    MPI_Initialized(&is_borrowed_);
    if (is_borrowed_ == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
    MPI_Query_thread(&support);
    if (support < MPI_THREAD_SERIALIZED) {
      throw std::runtime_error("MPI must be started with MPI_THREAD_SERIALIZED or more");
    }
    MPI_Comm_dup(MPI_COMM_WORLD, &group_);
    MPI_Comm_rank(group_, &rank_);
    MPI_Comm_size(group_, &size_);
    peers_present_ = rank_ == 0 ? size_ - 1 : 1;
  }
  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;

  /// MPI's own waits keep a core busy, so this one sleeps.
  ~MpiCluster() override {
    say_farewell("it has ended");
    while (peers_present_ > 0 || !sending_.empty()) {
      if (!poll()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    MPI_Comm_free(&group_);
    if (is_borrowed_ == 0) MPI_Finalize();
  }

  std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
  std::size_t size() const override { return static_cast<std::size_t>(size_); }

  void send(Message message) override {
    if (message.bytes.size() > INT_MAX) throw std::length_error("MPI cannot send over 2 GB");
    post(static_cast<int>(message.rank), Tag::plain, std::move(message.bytes));
  }

  std::optional<Message> receive() override {
    std::optional<Arrival> arrival = poll();
    if (!arrival) return std::nullopt;
    if (arrival->tag == Tag::plain) return std::move(arrival->message);
    throw std::runtime_error("MPI rank " + std::to_string(arrival->message.rank) +
                             " has left: " + arrival->message.bytes);
  }

  void leave(const std::string& reason) override { say_farewell(reason); }

 private:
  enum class Tag { plain, farewell };
  struct Arrival {
    Tag tag;
    Message message;
  };
  struct Sending {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void say_farewell(const std::string& reason) {
    if (has_left_) return;
    has_left_ = true;
    if (rank_ > 0) return post(0, Tag::farewell, reason);
    for (int other = 1; other < size_; ++other) post(other, Tag::farewell, reason);
  }

  void post(int to, Tag tag, std::string bytes) {
    Sending& sending = sending_.emplace_back();
    sending.bytes = std::move(bytes);
    MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, to,
              static_cast<int>(tag), group_, &sending.request);
  }

  std::optional<Arrival> poll() {
    sending_.remove_if([](Sending& sending) {
      int is_sent = 0;
      MPI_Test(&sending.request, &is_sent, MPI_STATUS_IGNORE);
      return is_sent != 0;
    });
    int has_come = 0;
    MPI_Status status;
    // One probe may fetch a message that only the next one reports.
    for (int probes = 0; probes < 2 && has_come == 0; ++probes) {
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, group_, &has_come, &status);
    }
    if (has_come == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string bytes(static_cast<std::size_t>(size), '\0');
    MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, group_,
             MPI_STATUS_IGNORE);
    const auto tag = static_cast<Tag>(status.MPI_TAG);
    if (tag == Tag::farewell) --peers_present_;
    return Arrival{tag, {static_cast<std::size_t>(status.MPI_SOURCE), std::move(bytes)}};
  }

  MPI_Comm group_ = MPI_COMM_NULL;
  int is_borrowed_ = 0;
  int rank_ = 0;
  int size_ = 1;
  int peers_present_ = 0;
  bool has_left_ = false;
  std::list<Sending> sending_;
};

}  // namespace saltus
