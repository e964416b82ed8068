#pragma once

#include <saltus/discrete/processes/awaitables.hpp>
#include <saltus/discrete/resources/station.hpp>

namespace saltus {

/// Units of a resource that a process holds. They are released when this goes out of scope, and at
/// the latest when that process ends.
class Hold {
 public:
  Hold() = default;
  explicit Hold(Claim& claim) : claim_(&claim) { claim.owner_ = this; }
  Hold(Hold&& other) noexcept { take_over(other); }
  Hold& operator=(Hold&& other) noexcept {
    if (this == &other) return *this;
    drop();
    take_over(other);
    return *this;
  }
  ~Hold() { drop(); }

  /// False if the request gave up, or once it is released.
  explicit operator bool() const { return claim_ != nullptr && claim_->is_granted(); }

  /// Releases now. It is an error if nothing is held.
  void release();

  /// Null if there is none.
  Claim* claim() const { return claim_; }

 private:
  friend Station;

  void drop() noexcept {
    if (claim_ != nullptr) claim_->station().end(*claim_);
  }
  void take_over(Hold& other) noexcept {
    claim_ = std::exchange(other.claim_, nullptr);
    if (claim_ != nullptr) claim_->owner_ = this;
  }

  Claim* claim_ = nullptr;
};

class [[nodiscard]] Seize : public Awaitable<Seize> {
 public:
  Seize(Claim& claim, double timeout) : hold_(claim), timeout_(timeout) {}

  bool run_alone(Actor& actor) { return claim().station().request(actor, claim(), timeout_); }
  double enter(Actor& actor) {
    actor.enter(claim());
    return timeout_;
  }
  bool has_won(const Actor& actor, double timeout) const {
    return actor.winner() == nullptr ? timeout == timeout_ : actor.winner() == hold_.claim();
  }
  Hold result() { return std::move(hold_); }
  Actor*& waiter() { return claim().actor_; }

 private:
  Claim& claim() const {
    if (hold_.claim() == nullptr) refuse_second_wait();
    return *hold_.claim();
  }
  [[noreturn]] static void refuse_second_wait();

  Hold hold_;
  double timeout_;
};

inline Seize Station::seize() { return {make_claim(), infinity}; }
inline Seize Station::seize(const Request& request) {
  return {make_claim(request), request.timeout};
}

/// Names a resource: units that processes queue for, as `co_await run[desk].seize()`.
/// Nobody overtakes the head of its queue.
class Resource {
 public:
  Resource(Model& model, const std::string& name, Amount initial_capacity = 1.0,
           Order order = Order::fifo);

  Station& read(const Run& run) const { return static_cast<Station&>(run.slot(slot_)); }

  Variable capacity;  ///< Assign it for shifts. Holders finish first.
  Variable down;      ///< While it is not 0 nobody is served or busy, and holders are paused.
  Variable busy;      ///< Units in use.
  Variable queue;     ///< Requests that wait, displaced ones included.

 private:
  std::uint32_t slot_;
};

/// Of every resource of the run, in the order of declaration.
std::vector<ResourceReport> resource_reports(const Run& run);

}  // namespace saltus
