#pragma once

#include <saltus/continuous/ode/launch.hpp>
#include <saltus/continuous/ode/magnifier.hpp>
#include <saltus/continuous/ode/poles.hpp>
#include <saltus/continuous/ode/system.hpp>

namespace saltus {

/// A block's steppers, and the choice between its explicit method and the implicit one.
class Integrator {
 public:
  /// Steps between the first looks at stiffness.
  static constexpr int first_patience = 24;

  Integrator(const OdePlan& plan, const Inputs& inputs);

  bool is_stiff() const { return stiff_; }

  /// Something has jumped, or another method has taken a step.
  void interrupt() { last_used_ = nullptr; }

  Step step(const Launch& launch);

  /// Decides the method from the last step's length. An explicit method is held back by stability
  /// once that times the spectral radius nears `bound`. Gives the steps until the next look.
  int review(const Launch& launch, double length, double bound);

  /// After a step by any method: holds to its side each state that has died away, and that only the
  /// step's error takes across zero. `order` is that of the step's Taylor series, or 0.
  void keep_sides(const Launch& launch, double length, std::size_t order);

  /// After a step that found the rates undefined: puts at exactly zero each state that was within
  /// an instant of it. False if there is none.
  bool run_dry(Kernel& kernel);

  /// From now on keeps that state's error far below its distance from the pole, whatever `atol` is.
  void resolve(const Launch& launch, const Barrier& barrier);

  /// After a step that a barrier has made too short for the clock: puts at zero each state that is
  /// within an instant of resting there. If there is one, the step must be made again.
  bool drain(const Launch& launch);

  /// Whether such a state is now so small that `atol`, which a Taylor series goes by, is too
  /// coarse.
  bool is_magnifying(const Launch& launch) const;

 private:
  /// The system as the steppers see it.
  OdeSystem& stepped() { return magnifier_ ? *magnifier_ : static_cast<OdeSystem&>(system_); }
  std::span<const double> stepped_state();

  void begin(const Launch& launch);
  void resolve_nearby_poles(const Launch& launch);
  void go_straight_on(const Launch& launch);
  Step step_from_zero(Stepper& stepper, const StepRequest& request, double instant);
  bool let_some_cross(const Launch& launch, double length);
  bool is_dry(const Launch& launch, std::size_t i, double instant) const;
  void find_dry(const Launch& launch, double instant);

  const OdePlan& plan_;
  PlanSystem system_;
  std::optional<Magnifier> magnifier_;
  std::unique_ptr<Stepper> explicit_, implicit_;
  Stepper* last_used_ = nullptr;
  std::vector<double> state_, magnified_, rates_, terms_;
  std::vector<std::size_t> strays_;
  std::vector<std::array<double, 2>> lines_;  ///< That stand in for their segments.
  std::vector<Track*> dry_;
  bool stiff_ = false;
  int patience_ = first_patience;
  int calm_ = 0;  ///< A wait that grows with each look that finds no stiffness.
};

/// Within this many times `atol` of zero, a state's sign may be a step's error.
inline constexpr double faint_tolerances = 20;

}  // namespace saltus
