#pragma once

#include <saltus/discrete/resources/station.hpp>
#include <saltus/frontend/language/blocks/routine.hpp>
#include <saltus/frontend/language/processes/own_curves.hpp>

namespace saltus::language {

/// A process's declaration, or a block that may wait. Its first registers are its parameters.
struct Script {
  std::string name;
  Routine routine;
  mutable LawBook laws;
};

/// A script under way, as one of the library's processes. Its registers follow it in memory.
class Errand final : public Actor, private Frame {
 public:
  /// A wait that lasts over turns, in the run's pool.
  class Pending {
   public:
    /// Passes on what it got, unless the run is ending, and frees itself.
    virtual void end(Errand& errand, bool is_over) noexcept = 0;

   protected:
    ~Pending() = default;
  };

  /// The scheduler has admitted it, and is to start it.
  [[gnu::always_inline]] static Errand& make(Scheduler& scheduler, const Script& script,
                                             std::span<const double> arguments) {
    const std::size_t room = room_for(script);
    Actor* const rested = room < Scheduler::rest_rooms ? scheduler.take_resting(room) : nullptr;
    Errand& errand = rested != nullptr ? static_cast<Errand&>(*rested) : build(scheduler, script);
    errand.rename(script.name.c_str());
    errand.script_ = &script;
    errand.next = 0;
    for (std::size_t k = 0; k < arguments.size(); ++k) errand.registers[k] = arguments[k];
    return errand;
  }

  /// Only for the operations of a script.
  static Errand& of(Frame& frame) { return static_cast<Errand&>(frame); }

  [[gnu::always_inline]] Flow wait(double duration) {
    if (curves_ != nullptr) [[unlikely]] {
      return wait_with_curves(duration);
    }
    return sleep(duration) ? Flow::go_on : Flow::wait;
  }

  /// Has `pending` end when the wait does. `begin` says whether that is at once.
  template <class Begin>
  Flow wait(Pending& pending, const Begin& begin) {
    pending_ = &pending;
    if (!begin()) return Flow::wait;
    std::exchange(pending_, nullptr)->end(*this, true);
    return Flow::go_on;
  }

  /// Sets `*granted` to 1 or 0 once the request is over.
  Flow request(Claim& claim, double timeout, double* granted) {
    claim_ = &claim;
    granted_ = static_cast<std::uint32_t>(granted - registers);
    if (!claim.station().request(*this, claim, timeout)) return Flow::wait;
    end_request();
    return Flow::go_on;
  }

  OwnCurves& curves();

  /// Null if it has had no derivative.
  OwnCurves* curves_if_any() const { return curves_; }
  double attribute(std::uint32_t index) const { return registers[index]; }

  void fire(Kernel& kernel) override;

 private:
  friend Actor;

  Errand(Scheduler& scheduler, double* own_registers);
  static Errand& build(Scheduler& scheduler, const Script& script);

  /// Errands of one size rest together.
  static std::size_t room_for(const Script& script) {
    return 1 + (script.routine.code->register_count + 1) / 2;
  }
  static std::size_t size_for(const Script& script) {
    return sizeof(Errand) + (room_for(script) - 1) * 2 * sizeof(double);
  }

  Flow wait_with_curves(double duration);
  void end_request() noexcept;
  bool proceed();
  void retire() noexcept;
  void drop_curves() noexcept;
  void dispose() noexcept override;

  std::uint32_t granted_ = 0;  ///< The register for the answer to `claim_`.
  const Script* script_ = nullptr;
  Claim* claim_ = nullptr;
  Pending* pending_ = nullptr;
  OwnCurves* curves_ = nullptr;
};

}  // namespace saltus::language
