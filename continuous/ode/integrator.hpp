#pragma once

#include <saltus/continuous/ode/launch.hpp>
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

 private:
  void begin(const Launch& launch);
  void go_straight_on(const Launch& launch);

  const OdePlan& plan_;
  PlanSystem system_;
  std::unique_ptr<Stepper> explicit_, implicit_;
  Stepper* last_used_ = nullptr;
  std::vector<double> state_, terms_;
  bool stiff_ = false;
  int patience_ = first_patience;
  int calm_ = 0;  ///< A wait that grows with each look that finds no stiffness.
};

}  // namespace saltus
