#pragma once

#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

class Poles;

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
  std::shared_ptr<const Poles> poles;  ///< Null if there are none.

  std::size_t size() const { return rates.size(); }
};

/// A plan's rates as steppers want them, for one step at a time.
class PlanSystem final : public OdeSystem {
 public:
  PlanSystem(const OdePlan& plan, const Inputs& inputs);

  /// The steady slots of `registers` must be filled.
  void begin_step(const Kernel& kernel, const Tape& tape, double* registers, const Time& start);

  /// For a further step with the same registers, whose steady slots have not changed.
  void move_on(const Kernel& kernel, const Time& start) {
    start_ = {start.rounded, start.remainder};
    for (Track* track : curves_) kernel.segment(*track);
  }

  /// The native function that gives all of this step's rates, if one does: `call_native` will do.
  const NativeRates* sole_native() const { return native_; }

  // These two are inline so that a stepper which knows its size can unroll them.
  [[gnu::always_inline]] void call_native(double time, const auto& state, auto& out) const {
    for (double& rate : out) rate = 0;
    native_->function(start_.rounded + (start_.remainder + time), state, arguments_, out);
  }

  [[gnu::always_inline]] void run_tape(double time, const auto& state, auto& out) {
    double* const registers = registers_;
    for (std::size_t i = 0; i < state.size(); ++i) registers[i] = state[i];
    if (!curves_.empty()) load_curves(time);
    tape_->rerun(registers);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = registers[tape_->output(i)];
    if (!plan_.natives.empty()) add_natives(time, out);
  }

  void rates(double time, std::span<const double> state, std::span<double> out) override;
  const Sparsity& sparsity() override;

 private:
  void find_sole_native();
  void load_curves(double time);
  void add_natives(double time, std::span<double> out);
  void add_native(const OdePlan::Native& native, double time, std::span<double> out);

  const OdePlan& plan_;
  const Inputs& inputs_;
  std::span<Track* const> curves_;  ///< The moving inputs, the states aside.
  bool may_be_all_native_;
  const NativeRates* native_ = nullptr;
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
