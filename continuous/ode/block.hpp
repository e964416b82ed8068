#pragma once

#include <saltus/continuous/ode/integrator.hpp>
#include <saltus/continuous/ode/launch.hpp>
#include <saltus/continuous/ode/system.hpp>

namespace saltus {

/// States that depend on each other, on a clock of their own. It publishes one segment of each at
/// a time, by the cheapest method that suits the present mode, and books the segment's end.
class Block final : public Component {
 public:
  using Plan = OdePlan;

  Block(Instance& instance, const Plan& plan);

  void predict(Kernel& kernel, Change change) override;
  void fire(Kernel& kernel) override;
  Description describe() const override;
  Description explain(Kernel& kernel) override;

 private:
  void adapt_order(const Kernel& kernel);
  bool freeze_states(Kernel& kernel);
  double advance(Launch& launch);
  double integrate(Launch& launch);
  double stop_short_of_poles(Launch& launch, double length);
  void watch_for_crawl(Kernel& kernel, double length);
  void give_up(Kernel& kernel);
  Integrator& integrator();
  std::string method_for(const Variant& variant) const;

  Inputs inputs_;
  Row<double>* storage_ = nullptr;
  std::uint8_t order_ = 0;  ///< Of its Taylor series; 0 if it goes through a stepper instead.
  std::uint8_t highest_order_ = 0;
  Change postponed_ = Change::smooth;
  std::int16_t steps_to_review_ = Integrator::first_patience;
  std::uint32_t unresolved_steps_ = 0;  ///< In a row, and too short for the clock to show.
  std::uint32_t crawling_steps_ = 0;    ///< In a row, short, and moving no state.
  double last_length_ = 1;
  double taylor_length_ = 0;  ///< What the present segment's series allows, if it is one.
  std::unique_ptr<Integrator> integrator_;
  Step failure_;
  StateClaim claim_;
};

}  // namespace saltus
