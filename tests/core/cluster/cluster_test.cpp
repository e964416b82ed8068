// Threads stand in for the processes here; tests/frontend/cli/mpi_test.cpp has real ones.

#include <gmock/gmock.h>

#include <array>
#include <deque>
#include <mutex>
#include <thread>

#include "core/sweeps/line.hpp"

namespace saltus {
namespace {

using test::exact_text;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::size_t ranks = 3;

struct Wires {
  std::mutex mutex;
  std::array<std::deque<Cluster::Message>, ranks> inboxes;
};

class Member final : public Cluster {
 public:
  Member(Wires& wires, std::size_t rank) : wires_(wires), rank_(rank) {}

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return ranks; }
  void leave(const std::string& /*reason*/) override {}

  void send(Message message) override {
    const std::lock_guard lock(wires_.mutex);
    wires_.inboxes.at(message.rank).push_back({rank_, std::move(message.bytes)});
  }

  std::optional<Message> receive() override {
    const std::lock_guard lock(wires_.mutex);
    std::deque<Message>& inbox = wires_.inboxes.at(rank_);
    if (inbox.empty()) return std::nullopt;
    Message message = std::move(inbox.front());
    inbox.pop_front();
    return message;
  }

 private:
  Wires& wires_;
  std::size_t rank_;
};

class Clusters : public testing::Test {
 protected:
  Clusters() {
    // Left to itself, the leader might finish before the others have begun.
    leader.at_end = [this](const saltus::Run& /*run*/) {
      while (leader.experiment.cluster != nullptr && lines[1].runs + lines[2].runs == 0) {
        std::this_thread::yield();
      }
    };
  }

  /// Makes the call on every rank, and returns the leader's answer.
  template <class Call>
  auto together(const Call& call) {
    std::deque<Member> members;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      lines.at(rank).experiment.cluster = &members.emplace_back(wires, rank);
    }
    const std::jthread one([&] { call(lines[1]); }), two([&] { call(lines[2]); });
    return call(leader);
  }

  static Results replicate(test::Line& line) { return run_experiment(line.model, line.experiment); }
  static SweepResults sweep(test::Line& line) {
    return run_sweep(line.model, line.experiment, test::demanding_sweep());
  }

  Wires wires;
  std::array<test::Line, ranks> lines;
  test::Line& leader = lines[0];
};

TEST_F(Clusters, ShareASweepAndChangeNoBit) {
  const std::string alone = exact_text(sweep(leader));
  const std::uint64_t all_runs = leader.runs.exchange(0);
  lines[2].experiment.threads = 3;
  EXPECT_EQ(exact_text(together(sweep)), alone);
  EXPECT_LT(leader.runs, all_runs);
  EXPECT_EQ(leader.runs + lines[1].runs + lines[2].runs, all_runs);
}

TEST_F(Clusters, ShareReplicationsWithTheirSeries) {
  for (test::Line& line : lines) line.experiment.columns = {{"u", line.u}};
  const Results alone = replicate(leader);
  for (int again = 0; again < 2; ++again) {
    const Results shared = together(replicate);
    EXPECT_EQ(shared.replications.cells, alone.replications.cells);
    EXPECT_EQ(shared.series.cells, alone.series.cells);
  }
}

TEST_F(Clusters, BringAFollowersFailureHome) {
  lines[1].at_end = lines[2].at_end = [](const saltus::Run& /*run*/) {
    throw RunError(Failure::check, 7, "too far");
  };
  const RunError error = together(replicate).error.value_or(RunError(Failure::zeno, 0, ""));
  EXPECT_EQ(error.kind(), Failure::check);
  EXPECT_EQ(error.time(), 7);
  EXPECT_THAT(error.what(), HasSubstr("too far"));

  lines[1].runs = lines[2].runs = 0;
  lines[1].at_end = lines[2].at_end = [](const saltus::Run&) { throw std::logic_error("a slip"); };
  EXPECT_THAT([&] { together(replicate); }, ThrowsMessage<std::runtime_error>(HasSubstr("a slip")));
}

TEST_F(Clusters, RefuseAFollowerWithOtherWork) {
  lines[2].experiment.facts = {"data = old"};
  EXPECT_THAT([&] { together(sweep); },
              ThrowsMessage<ModelError>(HasSubstr("rank 2 was given other work")));
}

}  // namespace
}  // namespace saltus
