#pragma once

#include <cstdint>
#include <saltus/core/numbers.hpp>
#include <saltus/discrete/processes/ranking.hpp>

namespace saltus {

class Hold;
class Seize;
class Station;

/// Who is served first. Ties in key go first come, first served.
enum class Order : std::uint8_t { fifo, lifo, lowest, highest };

struct Request {
  double units = 1;
  double key = 0;
  bool preempt = false;       ///< Displaces holders with a worse key, latest first, if that helps.
  double timeout = infinity;  ///< 0 balks.
};

/// One process's request for units of a resource, and then its hold on them.
class Claim final : public Holding {
 public:
  Claim(Station& station, std::uint32_t units, double rank, bool preempts)
      : station_(station), rank_(rank), units_(units), preempts_(preempts) {}

  void begin() override;
  void withdraw() noexcept override;
  void give_back() noexcept override;
  std::string describe() const override;

  Station& station() const { return station_; }
  bool is_granted() const { return state_ >= State::held; }

 private:
  friend Hold;
  friend Seize;
  friend Station;
  friend class ClaimQueue;

  enum class State : std::uint8_t { idle, queued, held, displaced };

  Station& station_;
  Hold* owner_ = nullptr;
  double rank_;  ///< Lower is better.
  double asked_at_ = 0;
  std::uint32_t units_;
  bool preempts_;
  State state_ = State::idle;
};

/// The claims that wait for a resource: a list, or a heap where keys decide.
class ClaimQueue {
 public:
  explicit ClaimQueue(Order order) : order_(order) {}

  bool is_keyed() const { return order_ >= Order::lowest; }
  double rank_of(double key) const { return order_ == Order::highest ? -key : key; }

  /// Null if it is empty.
  Claim* head() const {
    if (!line_.empty() || ranking_.empty()) return line_.first();
    return static_cast<Claim*>(ranking_.first().wait);
  }

  /// Whether a newcomer would stand behind others, whatever its key.
  bool puts_last() const { return order_ == Order::fifo && !line_.empty(); }

  /// Only if so.
  Claim& pop_first_come() { return line_.pop_front(); }

  void push(Claim& claim) {
    if (is_keyed()) return ranking_.push(claim, claim.rank_);
    order_ == Order::fifo ? line_.push_back(claim) : line_.push_front(claim);
  }

  /// Only where keys decide.
  void push_ahead_of_equals(Claim& claim) { ranking_.push_ahead_of_equals(claim, claim.rank_); }

  void remove(Claim& claim) noexcept { is_keyed() ? ranking_.remove(claim) : line_.remove(claim); }

 private:
  Line<Claim> line_;
  Ranking ranking_;
  Order order_;
};

}  // namespace saltus
