// What an integrator does for states that come to zero, where its tolerance cannot tell the sign.

#include <algorithm>
#include <saltus/continuous/ode/integrator.hpp>

namespace saltus {
namespace {

/// A state that is held to its side falls no further, well clear of underflow.
constexpr double faintest = 1e-200;

constexpr int most_rounds = 8;

/// A state's distance from a pole is resolved if it is this many times the error allowed.
constexpr double pole_tolerances = 1e6;

/// Whether the curve crosses zero, and is too small throughout for its method to resolve.
bool strays(Polynomial curve, double length, double band, std::size_t order) {
  double size = std::max(std::abs(curve[0]), std::abs(value_at(curve, length)));
  if (curve[0] == 0 || !(size <= band) || first_root(curve, length) == infinity) return false;
  for (const double turn : turning_points(curve, length)) {
    size = std::max(size, std::abs(value_at(curve, turn)));
  }
  if (order == 0 || size < faintest) return size <= band;
  // A series shows its own error, which may be far below the tolerance.
  const double tail = std::abs(curve.back()) * std::pow(length, curve.size() - 1);
  return size <= band && curve.size() >= order && tail >= 1e-4 * size;
}

/// The same rates, with a trial point that is a hair below zero taken as zero for some states.
class Floored final : public OdeSystem {
 public:
  Floored(OdeSystem& system, std::span<const std::size_t> states, double hair)
      : system_(system), states_(states), hair_(hair) {}

  void rates(double time, std::span<const double> state, std::span<double> out) override {
    point_.assign(state.begin(), state.end());
    for (const std::size_t i : states_) {
      if (point_[i] >= -hair_) point_[i] = std::max(point_[i], 0.0);
    }
    system_.rates(time, point_, out);
  }
  const Sparsity& sparsity() override { return system_.sparsity(); }

 private:
  OdeSystem& system_;
  std::span<const std::size_t> states_;
  double hair_;
  std::vector<double> point_;
};

}  // namespace

// A tank that fills from empty rises as a power of time, and some stages of a method then fall
// below zero however short the step. One that is truly drawn below zero still fails.
Step Integrator::step_from_zero(Stepper& stepper, const StepRequest& request, double instant) {
  system_.rates(instant, state_, rates_);
  strays_.clear();
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (state_[i] == 0 && rates_[i] >= 0) strays_.push_back(i);
  }
  Floored floored(stepped(), strays_, request.tolerance.absolute);
  return stepper.step(floored, request, terms_);
}

void Integrator::keep_sides(const Launch& launch, double length, std::size_t order) {
  const double band = faint_tolerances * launch.kernel.options().tolerance.absolute;
  strays_.clear();
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (strays(launch.state(i).segment.polynomial(), length, band, order)) strays_.push_back(i);
  }
  if (strays_.empty()) return;

  // One that crosses may take others with it. If that goes on, the step stands as it is.
  begin(launch);
  for (int round = 1; let_some_cross(launch, length); ++round) {
    if (round == most_rounds) return;
  }
  lines_.resize(state_.size());
  for (const std::size_t i : strays_) {
    const double start = launch.state(i).constant;
    lines_[i] = {start, std::abs(start) > faintest ? -0.875 * start / length : 0};
    launch.set_polynomial(i, lines_[i]);
  }
}

// A state cannot reach zero if its rate toward zero vanishes with it. A root, as in -sqrt(h),
// vanishes too slowly, and does get there. Strays may drive each other across, as in an oscillator,
// so each is tried next to zero while each other one is where it began. Halving them by each bit of
// their place in the list covers all such pairs in a few evaluations.
bool Integrator::let_some_cross(const Launch& launch, double length) {
  constexpr double stiffest = 1e30;
  const std::size_t count = strays_.size();
  std::vector<bool> crosses(state_.size());
  const auto try_half = [&](double age, std::size_t bit, std::size_t half) {
    for (std::size_t k = 0; k < count; ++k) {
      const double start = launch.state(strays_[k]).constant;
      state_[strays_[k]] = (k & bit) == half ? std::copysign(faintest, start) : start;
    }
    system_.rates(age, state_, rates_);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t i = strays_[k];
      if ((k & bit) == half && !(-rates_[i] * length / state_[i] <= stiffest)) crosses[i] = true;
    }
  };
  for (const double age : {0.0, length / 2, length}) {
    for (std::size_t i = 0; i < state_.size(); ++i) state_[i] = launch.state(i).segment.value(age);
    try_half(age, 0, 0);  // All together.
    for (std::size_t bit = 1; bit < count; bit *= 2) {
      try_half(age, bit, 0);
      try_half(age, bit, bit);
    }
  }
  return std::erase_if(strays_, [&](std::size_t i) { return crosses[i]; }) > 0;
}

bool Integrator::is_dry(const Launch& launch, std::size_t i, double instant) const {
  const double size = std::abs(state_[i]);
  const double error = launch.kernel.options().tolerance.absolute + launch.state(i).segment.noise;
  return size > 0 && size <= error && !(size > std::abs(rates_[i]) * instant);
}

void Integrator::find_dry(const Launch& launch, double instant) {
  system_.rates(0, state_, rates_);
  dry_.clear();
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (is_dry(launch, i, instant)) dry_.push_back(&launch.state(i));
  }
}

void Integrator::resolve(const Launch& launch, const Barrier& barrier) {
  const double needed = pole_tolerances * launch.kernel.options().tolerance.absolute;
  if (barrier.distance >= needed) return;
  if (!magnifier_) magnifier_.emplace(system_, state_.size());
  if (magnifier_->raise(barrier.state, needed / barrier.distance)) interrupt();
}

// Stiffness and Jacobians are found by nudges of about `atol`, which must not reach a pole.
void Integrator::resolve_nearby_poles(const Launch& launch) {
  const double reach = 1e4 * launch.kernel.options().tolerance.absolute;
  for (const Barrier& barrier : plan_.poles->within(launch, reach)) resolve(launch, barrier);
}

bool Integrator::drain(const Launch& launch) {
  if (!magnifier_) return false;
  begin(launch);
  const double instant = just_after(launch.kernel.now()) - launch.kernel.time();
  system_.rates(0, state_, rates_);
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (magnifier_->factor(i) > 1 && is_dry(launch, i, instant)) state_[i] = 0;
  }
  system_.rates(0, state_, rates_);
  bool drained = false;
  for (std::size_t i = 0; i < state_.size(); ++i) {
    Track& state = launch.state(i);
    if (state_[i] == state.constant || rates_[i] != 0) continue;
    state.constant = state.segment.remainder = 0;
    launch.set_polynomial(i, {&state.constant, 1});
    drained = true;
  }
  if (drained) interrupt();
  return drained;
}

bool Integrator::is_magnifying(const Launch& launch) const {
  if (!magnifier_) return false;
  const double band = pole_tolerances * launch.kernel.options().tolerance.absolute;
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (magnifier_->factor(i) > 1 && std::abs(launch.state(i).constant) < band) return true;
  }
  return false;
}

bool Integrator::run_dry(Kernel& kernel) {
  for (Track* state : dry_) kernel.hold(*state, 0);
  return !std::exchange(dry_, {}).empty();
}

}  // namespace saltus
