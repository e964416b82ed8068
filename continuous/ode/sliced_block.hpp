#pragma once

#include <saltus/continuous/ode/system.hpp>
#include <saltus/continuous/steppers/fixed_step.hpp>

namespace saltus {

/// All the states of a model under time slicing. They take one fixed step a tick together, and hold
/// their values in between.
class SlicedBlock final : public Component {
 public:
  using Plan = OdePlan;

  SlicedBlock(Instance& instance, const Plan& plan);

  void tick(Kernel& kernel) override;
  Description describe() const override;
  Description explain(Kernel& kernel) override;

 private:
  Inputs inputs_;
  PlanSystem system_;
  FixedStep method_;
  std::vector<double> state_;
  Time last_tick_;
  StateClaim claim_;
};

}  // namespace saltus
