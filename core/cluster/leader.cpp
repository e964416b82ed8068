#include <fmt/core.h>

#include <saltus/core/cluster/leader.hpp>
#include <saltus/core/cluster/messages.hpp>

namespace saltus::experiments {

Leader::Leader(Cluster& cluster, const Facts& facts) : cluster_(cluster), mailroom_(cluster) {
  try {
    meet(facts);
    relay_ = std::thread([this] { relay(); });
  } catch (...) {
    dismiss();
    throw;
  }
}

Leader::~Leader() {
  mailroom_.close();
  relay_.join();
  dismiss();
}

void Leader::meet(const Facts& facts) {
  std::size_t awaited = cluster_.size() - 1;
  std::string disagreement;
  mailroom_.work([&](const Cluster::Message& greeting) {
    bytes::Reader reader(greeting.bytes);
    for (auto left = reader.next<std::size_t>(); left > 0; --left) {
      desks_.emplace_back().rank = greeting.rank;
    }
    const std::string difference = difference_from(reader.next<std::string>(), facts);
    if (!difference.empty()) {
      disagreement =
          fmt::format("rank {} was given other work than rank 0: {}", greeting.rank, difference);
    }
    return --awaited > 0;
  });
  if (!disagreement.empty()) throw ModelError(disagreement);
}

void Leader::dismiss() {
  for (std::size_t rank = 1; rank < cluster_.size(); ++rank) {
    cluster_.send({rank, bytes::Writer().put(Topic::dismissal).take()});
  }
}

void Leader::relay() {
  try {
    mailroom_.work([this](Cluster::Message answer) {
      bytes::Reader reader(answer.bytes);
      reader.next<Topic>();
      Desk& desk = desks_.at(reader.next<std::size_t>());
      const std::lock_guard lock(mutex_);
      desk.answer = std::move(answer.bytes);
      desk.answered.notify_one();
      return true;
    });
  } catch (...) {
    const std::lock_guard lock(mutex_);
    breakdown_ = std::current_exception();
  }
}

Hand Leader::hand(std::size_t number, Pulse goes_on) {
  return [this, number, goes_on = std::move(goes_on)](const Share& share) {
    Desk& desk = desks_[number];
    mailroom_.post({desk.rank, bytes::Writer().put(Topic::order, number, share).take()});
    const std::string answer = await_answer(desk, goes_on);
    bytes::Reader reader(answer);
    const auto topic = reader.next<Topic>();
    reader.next<std::size_t>();
    if (topic == Topic::batch) return next_batch(reader);
    if (topic == Topic::refusal) throw ModelError(reader.next<std::string>());
    throw std::runtime_error(fmt::format("on rank {}: {}", desk.rank, reader.next<std::string>()));
  };
}

std::string Leader::await_answer(Desk& desk, const Pulse& goes_on) {
  std::unique_lock lock(mutex_);
  for (bool has_halted = false; !desk.answer; desk.answered.wait_for(lock, progress_period)) {
    if (breakdown_) std::rethrow_exception(breakdown_);
    if (has_halted || goes_on(not_a_number)) continue;
    mailroom_.post({desk.rank, bytes::Writer().put(Topic::halt).take()});
    has_halted = true;
  }
  std::string answer = std::move(*desk.answer);
  desk.answer.reset();
  return answer;
}

}  // namespace saltus::experiments
