#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/ode/block.hpp>
#include <saltus/continuous/ode/closed_form.hpp>
#include <saltus/continuous/ode/equations.hpp>
#include <saltus/continuous/ode/pulses.hpp>
#include <saltus/continuous/ode/taylor.hpp>

namespace saltus {
namespace {

constexpr std::uint32_t most_unresolved_steps = 100'000;
/// Steps under this share of the time so far will take too long to get anywhere.
constexpr double crawling_share = 1e-7;
/// Steps under this share of the clock's reading are near the shortest that a stepper takes.
constexpr double finest_share = 1e-25;

bool has_faint_state(const Launch& launch) {
  const double band = faint_tolerances * launch.kernel.options().tolerance.absolute;
  return std::ranges::any_of(launch.inputs.moving().first(launch.size()), [&](const Track* state) {
    return std::abs(state->constant) <= band && state->constant != 0;
  });
}

}  // namespace

Block::Block(Instance& instance, const Plan& plan)
    : Component({}), inputs_(instance, *this, plan.binding), claim_(instance, plan, *this) {
  const Options& options = instance.kernel().options();
  if (options.method == Method::automatic && plan.natives.empty() && !plan.stepper &&
      plan.size() <= most_taylor_states) {
    order_ = highest_order_ = static_cast<std::uint8_t>(taylor_order(options.tolerance));
    storage_ = instance.allocate<Row<double>>(plan.size());
  }
}

void Block::fire(Kernel& kernel) {
  if (failure_.outcome == Step::Outcome::undefined &&
      (integrator_->run_dry(kernel) || is_outdated())) {
    return kernel.touch(*this, Change::jump);
  }
  if (failure_.outcome != Step::Outcome::taken)
    fail_to_integrate(claim_.instance, claim_.plan, failure_);
  kernel.touch(*this, Change::smooth);
}

[[gnu::flatten]] void Block::predict(Kernel& kernel, Change change) {
  change = std::min(change, std::exchange(postponed_, Change::smooth));
  const Time limit = inputs_.end(kernel);
  if (limit <= kernel.time()) {
    postponed_ = change;  // That input is about to publish its next segment.
    return;
  }
  if (change != Change::smooth && integrator_) integrator_->interrupt();
  double* registers = nullptr;
  const Variant& variant = inputs_.prepare(kernel, registers);
  const double available = limit - kernel.time();
  if (taylor_length_ > 0) adapt_order(kernel);
  Launch launch{kernel, inputs_, variant, registers, storage_, available};
  const double length = freeze_states(kernel) ? advance(launch) : 0;

  const Time own_end = length > 0 && length < available ? kernel.time() + length : never;
  const bool ends_first = length == 0 || own_end < limit;
  for (Track* state : inputs_.moving().first(inputs_.shape().state_count())) {
    state->segment.end = {ends_first ? own_end.rounded : limit.rounded,
                          ends_first ? own_end.remainder : limit.remainder};
    kernel.publish(*state, integrated(change));
  }
  if (length == 0) [[unlikely]] {
    give_up(kernel);
  } else {
    kernel.book(*this, ends_first ? own_end : never);  // At its input's end, that input wakes it.
  }
}

// Where events or inputs cut the steps short, a lower order does as well for less.
void Block::adapt_order(const Kernel& kernel) {
  const double used = kernel.time() - inputs_.moving().front()->segment.origin;
  if (used > 0.99 * taylor_length_) order_ = std::min<std::uint8_t>(order_ + 2, highest_order_);
  if (used > 0 && used < 0.6 * taylor_length_ && order_ > lowest_taylor_order) --order_;
  taylor_length_ = 0;
}

// Makes each state a constant, its present value, which frees its storage for the next segment.
bool Block::freeze_states(Kernel& kernel) {
  failure_.outcome = Step::Outcome::taken;
  for (std::size_t i = 0; i < inputs_.shape().state_count(); ++i) {
    Track& state = *inputs_.moving()[i];
    const Segment& old = state.segment;
    const double age = old.is_constant() ? 0 : kernel.time() - old.origin;
    const auto [base, rise, error] = old.read(age);
    state.constant = base + rise;
    state.segment = {.terms = &state.constant,
                     .origin = kernel.time(),
                     .noise = age == 0 ? old.noise : error,
                     .remainder = rise - (state.constant - base)};
    if (!(std::abs(state.constant) < largest_state)) failure_ = {Step::Outcome::diverged, 0, i};
  }
  if (unresolved_steps_ > most_unresolved_steps) failure_.outcome = Step::Outcome::diverged;
  return failure_.outcome == Step::Outcome::taken;
}

double Block::advance(Launch& launch) {
  if (order_ > 0) {
    if (launch.variant.integrates_exactly && solve_as_polynomial(launch)) return infinity;
    if (const double length = solve_in_closed_form(launch); length > 0) return length;
  }
  double length = integrate(launch);
  const double offered = launch.longest;
  while (launch.variant.pulses.output_count() > 0 && length > 0 && length < infinity) {
    const double clear = length_before_pulse(launch, length, last_length_);
    if (clear == length) break;
    launch.longest = clear;
    length = integrate(launch);
  }
  if (claim_.plan.poles) length = stop_short_of_poles(launch, length);
  Kernel& kernel = launch.kernel;
  if (length > 0 && length < infinity && has_faint_state(launch)) [[unlikely]] {
    integrator().keep_sides(launch, length, taylor_length_ > 0 ? order_ : 0);
  }
  ++kernel.counters().integrator_steps;
  unresolved_steps_ = length < epsilon * std::abs(kernel.now()) ? unresolved_steps_ + 1 : 0;
  // A sliver that an input's end cut off says nothing of the method's own steps.
  const bool own_choice = length < offered || length > last_length_;
  if (length < crawling_share * (kernel.now() - kernel.options().from)) [[unlikely]] {
    if (length > 0 && length < offered) watch_for_crawl(kernel, length);
  } else {
    crawling_steps_ = 0;
  }
  if (length > 0 && length < infinity && own_choice) last_length_ = length;
  return length;
}

[[gnu::noinline]] double Block::stop_short_of_poles(Launch& launch, double length) {
  const double offered = launch.longest;
  const double finest = finest_share * std::abs(launch.kernel.now());
  while (length < infinity) {
    if (length < finest && integrator().drain(launch)) {
      launch.longest = offered;
    } else if (const auto barrier = claim_.plan.poles->crossed(launch, length)) {
      integrator().resolve(launch, *barrier);
      launch.longest = 0.9 * barrier->age;
    } else {
      break;
    }
    taylor_length_ = 0;
    failure_ = {};
    length = integrate(launch);
  }
  return length;
}

// A jump in the rates that no comparison shows, as in x / sqrt(x^2), can hold a state in place with
// steps as short as the tolerance.
[[gnu::noinline]] void Block::watch_for_crawl(Kernel& kernel, double length) {
  const auto stays = [&](const Track* state) {
    return std::abs(state->segment.value(length) - state->constant) <=
           100 * kernel.options().tolerance.at(state->constant);
  };
  const bool crawls = std::ranges::all_of(inputs_.moving().first(claim_.plan.size()), stays);
  crawling_steps_ = crawls ? crawling_steps_ + 1 : 0;
  if (crawling_steps_ < most_unresolved_steps) return;
  kernel.fail(Failure::invalid,
              fmt::format("the integration of '{}' makes no headway at t = {:.9g}: its derivative "
                          "seems to jump there. Write the jump with 'sign' or 'if', or end it with "
                          "an event",
                          state_names(claim_.instance, claim_.plan), kernel.now()));
}

[[gnu::noinline, gnu::flatten]] double Block::integrate(Launch& launch) {
  const bool takes_series = order_ > 0 && !(integrator_ && integrator_->is_magnifying(launch));
  if (--steps_to_review_ == 0) {
    const double bound = takes_series ? 0.25 * order_ : 1.2;
    steps_to_review_ = static_cast<std::int16_t>(
        integrator().review(launch, std::min(last_length_, launch.longest), bound));
  }
  if (takes_series && !(integrator_ && integrator_->is_stiff())) {
    taylor_length_ = step_by_taylor(launch, order_, last_length_);
    if (taylor_length_ > 0) {
      if (integrator_) integrator_->interrupt();
      return std::min(taylor_length_, launch.longest);
    }
  }
  failure_ = integrator().step(launch);
  return failure_.outcome == Step::Outcome::taken ? failure_.length : 0;
}

// The states hold still. The failure is booked a hair later, so that an event can still avert it.
[[gnu::noinline]] void Block::give_up(Kernel& kernel) {
  kernel.book(*this, just_after(kernel.now()));
  for (const Track* track : inputs_.moving()) {
    for (const Subscription* link = track->readers; link != nullptr; link = link->next()) {
      link->reader().close_in(kernel);
    }
  }
}

[[gnu::noinline]] Integrator& Block::integrator() {
  if (!integrator_) integrator_ = std::make_unique<Integrator>(claim_.plan, inputs_);
  return *integrator_;
}

Description Block::describe() const {
  const bool failed = failure_.outcome != Step::Outcome::taken;
  return {failed ? "failure" : "step", state_names(claim_.instance, claim_.plan)};
}

std::string Block::method_for(const Variant& variant) const {
  const std::string stiff = "; Radau IIA while stiff";
  if (claim_.plan.stepper) return "the stepper that the model gave" + stiff;
  if (!claim_.plan.natives.empty())
    return "Odeint dopri5, as the right-hand side is native" + stiff;
  if (claim_.plan.size() > most_taylor_states)
    return "Odeint dopri5, as the block is large" + stiff;
  if (order_ == 0) return "Odeint dopri5, as asked" + stiff;

  const std::span<const Expr> rates = variant.outputs;
  if (std::all_of(rates.begin(), rates.end(), [](const Expr& rate) { return rate.is(0); })) {
    return "constant";
  }
  const std::vector<Expr> leaves = leaves_of(rates);
  const bool follows = std::any_of(leaves.begin(), leaves.end(), [&](const Expr& leaf) {
    return leaf.moves() && leaf.variable().id >= claim_.plan.size();
  });
  const std::string taylor = fmt::format("Taylor series of order up to {}", highest_order_);
  if (variant.integrates_exactly) {
    return follows
               ? "exact polynomial, as the integral of its inputs; " + taylor + " if they are not"
               : "exact polynomial, as nothing feeds back";
  }
  if (variant.series.is_affine() && claim_.plan.size() <= 2) {
    if (!follows) return "closed form, as it is linear with constant coefficients";
    return fmt::format("closed form while its inputs are constant{}, as it is linear; else {}{}",
                       claim_.plan.size() == 1 ? " but for one exponential" : "", taylor, stiff);
  }
  return taylor + ", as it is small and has no closed form" + stiff;
}

Description Block::explain(Kernel& kernel) {
  std::string detail;
  for (const Expr& scope : claim_.plan.scopes) {
    double* registers = nullptr;
    inputs_.prepare(kernel, registers);
    std::string arm;
    for (const auto& [mode, index] : arm_tests(scope)) {
      const std::vector<Variable>& slots = claim_.plan.binding.variables;
      for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        if (slots[slot].id == mode.id) registers[slot] = index;
      }
      const std::vector<std::string>& arms =
          claim_.instance.program().symbols.variables[mode.id].arms;
      const auto place = static_cast<std::size_t>(std::max(index, 0.0));
      arm += fmt::format("in {}: ",
                         place < arms.size() ? arms[place] : claim_.instance.text(mode == index));
    }
    if (arm.empty() && claim_.plan.scopes.size() > 1) continue;
    std::unique_ptr<Variant> spare;
    detail +=
        (detail.empty() ? "" : "\n") + arm + method_for(inputs_.shape().choose(registers, spare));
  }
  return {"block", state_names(claim_.instance, claim_.plan), detail};
}

}  // namespace saltus
