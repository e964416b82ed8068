#include <boost/numeric/odeint/stepper/euler.hpp>
#include <saltus/continuous/ode/odeint_system.hpp>
#include <saltus/continuous/ode/sliced_block.hpp>
#include <saltus/core/crossings/sliced_boundary.hpp>

namespace saltus {

namespace odeint = boost::numeric::odeint;

bool SlicedBlock::takes_products(const Plan& plan) {
  return plan.natives.empty() && plan.size() <= 4;
}

std::vector<Expr> SlicedBlock::as_products(std::span<const Expr> rates) {
  std::vector<Expr> factors;
  const auto add_product = [&](const Expr& term, double sign) {
    const bool splits = term.op() == Op::multiply;
    const Expr first = splits ? term.operand(0) : 1.0;
    factors.insert(factors.end(), {sign > 0 ? first : -first, splits ? term.operand(1) : term});
  };
  for (const Expr& rate : rates) {
    const bool splits = rate.op() == Op::add || rate.op() == Op::subtract;
    add_product(splits ? rate.operand(0) : rate, 1);
    add_product(splits ? rate.operand(1) : 0.0, rate.op() == Op::add ? -1 : 1);
  }
  return factors;
}

void SlicedBlock::combine_products(double time, const auto& state, auto& out) {
  std::array<double, 0> none;
  system_.run_tape(time, state, none);
  const auto factor = [&](std::size_t i) { return *factors_[i]; };
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = factor(4 * i) * factor(4 * i + 1) - factor(4 * i + 2) * factor(4 * i + 3);
  }
}

template <class Odeint>
class SlicedBlock::Adapter final : public FixedStepper {
 public:
  explicit Adapter(std::size_t size) {
    if constexpr (requires { state_.resize(size); }) state_.resize(size);
  }

  [[gnu::flatten]] void tick(SlicedBlock& block, Kernel& kernel) override {
    if (!block.is_loaded_) [[unlikely]]
      load(block, kernel);
    const double slice = kernel.options().slice;
    if (own_step_ != nullptr) {
      for (std::size_t i = 0; i < state_.size(); ++i) keep_scalar(state_[i] = ahead_[i]);
    } else {
      step(block, kernel, slice);
    }
    double size = 0;
    for (const double value : state_) size += std::abs(value);
    if (!(size < infinity)) [[unlikely]] {
      step_short_of_tick(block, kernel);
    }
    block.last_tick_ = kernel.now();
    ++kernel.counters().integrator_steps;
    Track* const* track = block.inputs_.moving().data();
#pragma GCC unroll 4
    for (const double value : state_) move_to(kernel, **track++, value);
    if (own_step_ != nullptr) step_ahead(block, slice);
  }

 private:
  using State = typename Odeint::state_type;

  /// A quicker `Kernel::hold`, as these tracks are never anything but constant.
  static void move_to(Kernel& kernel, Track& track, double value) {
    if (std::exchange(track.constant, value) != value) kernel.publish(track, Change::smooth);
  }

  /// All that only an event can change.
  [[gnu::noinline]] void load(SlicedBlock& block, const Kernel& kernel) {
    const Inputs& inputs = block.inputs_;
    for (std::size_t i = 0; i < state_.size(); ++i) state_[i] = inputs.moving()[i]->constant;
    ahead_ = state_;
    inputs.load_steady(kernel, block.registers_.data());
    block.system_.begin_step(kernel, inputs.shape().tape(), block.registers_.data(), {});
    const NativeRates* native = block.system_.sole_native();
    const bool may_have_step = native != nullptr && Odeint::order_value == 4;
    own_step_ = may_have_step ? native->function.target<SteppedRates>() : nullptr;
    if (own_step_ != nullptr) step_ahead(block, kernel.options().slice);
    block.is_loaded_ = true;
  }

  /// A step is one long chain of arithmetic. Begun a tick early, it overlaps the kernel's work.
  void step_ahead(const SlicedBlock& block, double slice) {
    own_step_->rk4_step(block.last_tick_, slice, ahead_.data());
  }

  void step(SlicedBlock& block, const Kernel& kernel, double length) {
    PlanSystem& system = block.system_;
    const auto step_with = [&](const auto& rates) {
      system.move_on(kernel, {block.last_tick_});
      odeint_.do_step(rates, state_, 0.0, length);
    };
    if (system.sole_native() != nullptr) {
      step_with([&](const State& at, State& out, double t) { system.call_native(t, at, out); });
    } else if (block.takes_products_) {
      step_with([&](const State& at, State& out, double t) { block.combine_products(t, at, out); });
    } else {
      step_with([&](const State& at, State& out, double t) { system.run_tape(t, at, out); });
    }
  }

  /// Rounding may have carried the last stage past the end of a table that ends on this tick.
  [[gnu::noinline, gnu::cold]] void step_short_of_tick(SlicedBlock& block, const Kernel& kernel) {
    const double blur = with_slack(kernel.now()) - kernel.now();
    load(block, kernel);
    step(block, kernel, kernel.options().slice - 2 * blur);
    block.require_finite(state_);
    ahead_ = state_;
  }

  const SteppedRates* own_step_ = nullptr;
  Odeint odeint_;
  State state_{}, ahead_{};
};

// Small sizes get arrays, so that the loops over them are unrolled.
auto SlicedBlock::make_stepper(FixedMethod method, std::size_t size)
    -> std::unique_ptr<FixedStepper> {
  if (method == FixedMethod::euler) {
    return std::make_unique<Adapter<odeint::euler<std::vector<double>>>>(size);
  }
  switch (size) {
    case 1: return std::make_unique<Adapter<SmallRk4<1>>>(size);
    case 2: return std::make_unique<Adapter<SmallRk4<2>>>(size);
    case 3: return std::make_unique<Adapter<SmallRk4<3>>>(size);
    case 4: return std::make_unique<Adapter<SmallRk4<4>>>(size);
    default:
      return std::make_unique<Adapter<odeint::runge_kutta4_classic<std::vector<double>>>>(size);
  }
}

SlicedBlock::SlicedBlock(Instance& instance, const Plan& plan)
    : Component({.ticks = true}),
      inputs_(instance, *this, plan.binding),
      system_(plan, inputs_),
      stepper_(make_stepper(instance.kernel().options().stepper, plan.size())),
      registers_(inputs_.shape().tape().register_count()),
      takes_products_(takes_products(plan)),
      last_tick_(instance.kernel().now()),
      claim_(instance, plan, *this) {
  for (std::size_t i = 0; takes_products_ && i < 4 * plan.size(); ++i) {
    factors_.at(i) = &registers_[inputs_.shape().tape().output(i)];
  }
  instance.kernel().book(*this, some_tick);
}

void SlicedBlock::require_finite(std::span<const double> state) const {
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (std::isfinite(state[i])) continue;
    const bool overflows = std::isinf(state[i]) || std::abs(inputs_.moving()[i]->constant) > 1e10;
    try {
      fail_to_integrate(claim_.instance, claim_.plan,
                        {overflows ? Step::Outcome::diverged : Step::Outcome::undefined, 0, i});
    } catch (const RunError& error) {
      throw RunError(error.kind(), error.time(),
                     std::string(error.what()) + ". The fixed step may have overshot");
    }
  }
}

Description SlicedBlock::describe() const {
  return {"block", state_names(claim_.instance, claim_.plan)};
}

Description SlicedBlock::explain(Kernel& kernel) {
  const bool euler = kernel.options().stepper == FixedMethod::euler;
  return {"block", state_names(claim_.instance, claim_.plan),
          euler ? "one step of Odeint euler a tick" : "one step of Odeint rk4 a tick"};
}

}  // namespace saltus
