#pragma once

#include <saltus/continuous/ode/system.hpp>

namespace saltus {

/// All the states of a model under time slicing. They take one fixed step a tick together, and hold
/// their values in between.
class SlicedBlock final : public Component {
 public:
  using Plan = OdePlan;

  /// A small block's time goes in waiting on its tape's memory. So its plan's outputs are four
  /// factors for each rate, `a b - c d`, and those last operations are compiled.
  static bool takes_products(const Plan& plan);
  static std::vector<Expr> as_products(std::span<const Expr> rates);

  SlicedBlock(Instance& instance, const Plan& plan);

  void predict(Kernel& /*kernel*/, Change /*change*/) override { is_loaded_ = false; }
  void tick(Kernel& kernel) override { stepper_->tick(*this, kernel); }
  Description describe() const override;
  Description explain(Kernel& kernel) override;

 private:
  /// One of Odeint's steppers, with the whole tick compiled around it.
  struct FixedStepper {
    virtual ~FixedStepper() = default;
    virtual void tick(SlicedBlock& block, Kernel& kernel) = 0;
  };
  template <class Odeint>
  class Adapter;

  static std::unique_ptr<FixedStepper> make_stepper(FixedMethod method, std::size_t size);
  void combine_products(double time, const auto& state, auto& out);
  void require_finite(std::span<const double> state) const;

  Inputs inputs_;
  PlanSystem system_;
  std::unique_ptr<FixedStepper> stepper_;
  std::vector<double> registers_;
  std::array<const double*, 16> factors_{};
  bool takes_products_;
  bool is_loaded_ = false;  ///< No input has changed since the last tick, and no state was set.
  double last_tick_;
  StateClaim claim_;
};

}  // namespace saltus
