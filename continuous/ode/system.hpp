#pragma once

#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

/// A set of states with their compiled rates. The binding's outputs are each state's rate, and then
/// for each native right-hand side whether it applies, and its inputs.
struct OdePlan {
  struct Native {
    std::shared_ptr<const NativeRates> rates;
    std::vector<std::size_t> states;  ///< Where each of its states lies in the set.
    std::size_t first_output;
  };

  Binding binding;
  std::vector<Native> natives;
  std::vector<Expr> rates;   ///< As the model gave them, for messages.
  std::vector<Expr> scopes;  ///< The arms that give any of the rates.
  StepperFactory stepper;

  std::size_t size() const { return rates.size(); }
};

/// A plan's rates as steppers want them, for one step at a time.
class PlanSystem final : public OdeSystem {
 public:
  PlanSystem(const OdePlan& plan, const Inputs& inputs) : plan_(plan), inputs_(inputs) {}

  /// The steady slots of `registers` must be filled.
  void begin_step(const Kernel& kernel, const Tape& tape, double* registers, const Time& start);

  void rates(double time, std::span<const double> state, std::span<double> out) override;
  const Sparsity& sparsity() override;

 private:
  void add_native(const OdePlan::Native& native, double time, std::span<const double> state,
                  std::span<double> out);

  const OdePlan& plan_;
  const Inputs& inputs_;
  const Tape* tape_ = nullptr;
  double* registers_ = nullptr;
  Time start_;
  std::vector<double> arguments_;
  std::optional<Sparsity> sparsity_;
};

/// Makes a block the writer of its states for as long as this lives, and then leaves them constant.
class StateClaim {
 public:
  StateClaim(const Instance& instance, const OdePlan& plan, Component& block);
  StateClaim(const StateClaim&) = delete;
  StateClaim& operator=(const StateClaim&) = delete;
  ~StateClaim();

  const Instance& instance;
  const OdePlan& plan;
};

/// Ends the run, naming the state: as `diverged`, or as `invalid` with the undefined operation.
[[noreturn]] void fail_to_integrate(const Instance& instance, const OdePlan& plan,
                                    const Step& step);

/// The names of the states, as a list that is cut short if long.
std::string state_names(const Instance& instance, const OdePlan& plan);

}  // namespace saltus
