#pragma once

#include <saltus/continuous/bodies/views.hpp>

namespace saltus::physics {

class Handler;

/// The bodies of a run, as one component. It holds one booking, for the engine's next event, and
/// runs on from there until something outside may care.
class Collider final : public Component {
 public:
  /// The blueprint, with its handlers indexed by the bodies on their smaller side.
  struct Plan : Blueprint {
    explicit Plan(const Blueprint& blueprint);

    std::vector<std::uint32_t> first_handler;  ///< For each body, into `handler_lists`.
    std::vector<std::uint32_t> handler_lists;  ///< Of slots.
  };

  using Observer = std::function<void(const Run&, const Hit&)>;

  Collider(Instance& instance, const Plan& plan);

  const Blueprint& blueprint() const { return plan_; }

  /// It is set up when first needed, since that reads the run's initial values.
  Engine& engine() { return engine_ ? *engine_ : set_up(); }
  Engine& engine_with_ball(Id id);

  void assign(Kernel& kernel, Id id, Coordinate which, double value);
  void move_wall(Kernel& kernel, Id id, Polynomial offset, double duration);
  void observe(Observer observer) { observers_.push_back(std::move(observer)); }

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  void tick(Kernel& kernel) override { kernel.book(*this, kernel.time()); }
  void reset(Kernel& kernel) override { views_.reset(kernel, engine()); }
  void assigned(Kernel& kernel, Track& track) override;
  void serve(const Kernel& kernel, Track& track) override { views_.serve(kernel, engine(), track); }
  Description describe() const override { return {"bodies", "world"}; }
  Description explain(Kernel& kernel) override;

 private:
  Engine& set_up();
  void run_tick(Kernel& kernel);
  bool run_instant(Kernel& kernel, Time& next);
  bool react(const Collision& collision);
  bool next_hit_must_wait() const;
  void run_handlers_now(Kernel& kernel);
  void give_handlers_their_turns(Kernel& kernel);
  Handler& handler_at(std::uint32_t slot) const;
  void book_next(Kernel& kernel);

  const Plan& plan_;
  Run& run_;
  std::optional<Engine> engine_;
  bool setting_up_ = false;
  Views views_;
  std::vector<Observer> observers_;
  std::vector<Id> placed_;  ///< By the action that is running.
  std::vector<std::uint32_t> matches_;
  std::vector<std::uint32_t> waiting_;     ///< The slots of the handlers that this batch has woken.
  std::uint64_t batch_ = 1;                ///< A batch of collisions ends when those are seen to.
  std::vector<std::uint64_t> last_batch_;  ///< For each body, in which its hit woke a handler.
  std::vector<double> wall_offsets_;       ///< At the last tick.
};

Collider& collider_at(const Run& run, std::uint32_t slot);

/// Null if the model has no bodies.
Collider* collider_of(const Run& run);

}  // namespace saltus::physics
