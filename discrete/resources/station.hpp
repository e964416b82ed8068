#pragma once

#include <saltus/discrete/processes/actor.hpp>
#include <saltus/discrete/resources/claim.hpp>
#include <saltus/discrete/resources/level.hpp>

namespace saltus {

class Seize;

/// What a resource says of itself, since the warm-up. What was not observed is not a number.
struct ResourceReport {
  std::string name;
  double utilization;  ///< Mean busy over mean capacity.
  double mean_capacity;
  double share_down;
  LevelReport busy;
  LevelReport queue;
  double mean_wait;  ///< From asking to first being served.
  double longest_wait;
  std::uint64_t served;
  std::uint64_t gave_up;
  std::uint64_t displaced;
};

/// A resource in one run: what `run[resource]` gives.
class Station final : public Component {
 public:
  struct Plan {
    std::string name;
    Order order;
    Variable capacity, down, busy, queue;
  };

  Station(Instance& instance, const Plan& plan);

  /// `co_await` it for a `Hold`, which is false if the request gave up.
  Seize seize();
  Seize seize(const Request& request);

  ResourceReport report() const;
  const std::string& name() const { return plan_.name; }

  // What follows is for those who run processes.

  /// A claim that is yet to be granted or entered in a race.
  Claim& make_claim(const Request& request);
  Claim& make_claim() { return *pool().make<Claim>(*this, 1, 0.0, false); }

  /// Grants the claim or queues it, as `Actor::await` does.
  bool request(Actor& actor, Claim& claim, double timeout);

  /// Frees a claim that is in no race, and any units that it holds.
  void end(Claim& claim) noexcept;

  /// Releases the process's latest claim; or that many of its units, latest first.
  void release(Actor& actor);
  void release(Actor& actor, double units);

  void predict(Kernel& kernel, Change change) override;
  void reset(Kernel& kernel) override;
  Description describe() const override { return {"resource", name()}; }

 private:
  friend Claim;

  struct Totals {
    double capacity_area = 0, time_down = 0;
    double waited = 0, longest_wait = 0;
    std::uint64_t served = 0, gave_up = 0, displaced = 0;
  };

  Pool& pool() {
    if (pool_ == nullptr) [[unlikely]] {
      pool_ = &Scheduler::of(kernel_.run()).pool();
    }
    return *pool_;
  }
  std::uint32_t checked_units(double units) const;
  bool has_new_settings() const {
    return capacity_track_.track().constant != capacity_ ||
           (down_track_.track().constant != 0) != is_down_;
  }
  /// The same, for less, outside `predict`.
  bool was_just_set() const { return is_stale() && has_new_settings(); }
  void follow_settings();
  void add_settings_to(Totals& totals) const;
  bool fits(const Claim& claim) const { return in_use_ + claim.units_ <= room_; }

  bool request_in_full(Actor& actor, Claim& claim, double timeout);
  void end_in_full(Claim& claim) noexcept;
  bool is_here(const Wait& holding) const {
    return &static_cast<const Claim&>(holding).station_ == this;
  }
  Claim* latest_claim_of(const Actor& actor) const;
  void release_in_parts(Actor& actor, double units);
  [[noreturn]] void refuse_release(const Actor& actor, double units, double held) const;
  void enqueue(Claim& claim);
  void dequeue(Claim& claim) noexcept;
  void hold(Claim& claim) noexcept;
  void let_go(Claim& claim) noexcept;
  void count_service(double waited) noexcept;
  void grant_all() noexcept;
  void end_wait(Claim& claim) noexcept;
  void show_busy() noexcept;
  bool make_room(const Claim& claim);
  std::string describe(const Claim& claim) const;

  Kernel& kernel_;
  Pool* pool_ = nullptr;  ///< From the first claim on.
  double capacity_ = 0;
  std::int64_t in_use_ = 0;
  std::int64_t room_ = 0;  ///< The capacity again, to compare with that.
  bool is_down_ = false;
  ClaimQueue waiting_;
  Line<Claim> holders_;
  Level busy_, queue_;
  Totals totals_;
  Subscription capacity_track_, down_track_;
  double settings_since_;
  std::vector<Claim*> victims_;
  const Plan& plan_;
};

}  // namespace saltus
