#include <optional>
#include <saltus/continuous/steppers/adaptive.hpp>

namespace saltus {
namespace {

// Over less than this a straight line is exact, and powers of the length are out of range.
constexpr double negligible_length = 1e-100;

/// Passes rates through, and remembers the first that is not a number at a finite state.
class Witness final : public OdeSystem {
 public:
  explicit Witness(OdeSystem& system) : system_(system) {}

  void rates(double time, std::span<const double> state, std::span<double> out) override {
    system_.rates(time, state, out);
    const auto finite = [](double value) { return std::isfinite(value); };
    if (undefined || !std::all_of(state.begin(), state.end(), finite)) return;
    for (std::size_t i = 0; i < out.size() && !undefined; ++i) {
      if (std::isnan(out[i])) undefined = i;
    }
  }
  const Sparsity& sparsity() override { return system_.sparsity(); }

  std::optional<std::size_t> undefined;

 private:
  OdeSystem& system_;
};

std::optional<Step> failure_at_start(std::span<const double> state, std::span<const double> rates) {
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (std::isinf(state[i])) return Step{Step::Outcome::diverged, 0, i};
  }
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (std::isnan(state[i]) || std::isnan(rates[i])) return Step{Step::Outcome::undefined, 0, i};
    if (std::isinf(rates[i])) return Step{Step::Outcome::diverged, 0, i};
  }
  return std::nullopt;
}

/// From powers of the step's fraction to powers of time. False if a term that matters overflows.
bool convert_to_time(std::span<double> row, double rate, double length, Tolerance tolerance) {
  // Scaling the rate there and back would round it.
  row[1] = row[1] == length * rate ? rate : row[1] / length;
  const double inverse = 1 / length;
  double power = inverse;
  for (std::size_t k = 2; k < row.size(); ++k) {
    power *= inverse;
    double term = row[k] * power;
    if (!std::isfinite(term)) [[unlikely]] {
      term = row[k];
      for (std::size_t j = 0; j < k; ++j) term /= length;
      if (!std::isfinite(term)) {
        if (!(std::abs(row[k]) <= 0.01 * tolerance.at(row[0]))) return false;
        term = 0;
      }
    }
    row[k] = term;
  }
  return true;
}

}  // namespace

AdaptiveStepper::AdaptiveStepper(std::size_t size, std::size_t degree, std::size_t error_order)
    : degree_(degree),
      exponent_(-1 / static_cast<double>(error_order)),
      longest_(std::pow(1e280, 1 / static_cast<double>(degree))),
      rates_(size),
      probe_state_(size),
      probe_rates_(size) {}

Step AdaptiveStepper::step(OdeSystem& system, const StepRequest& request, std::span<double> terms) {
  system.rates(0, request.state, rates_);
  if (const auto failure = failure_at_start(request.state, rates_)) return *failure;

  if (request.longest < negligible_length) {
    std::fill(terms.begin(), terms.end(), 0.0);
    for (std::size_t i = 0; i < rates_.size(); ++i) {
      terms[i * (degree_ + 1)] = request.state[i];
      terms[i * (degree_ + 1) + 1] = rates_[i];
    }
    return {.length = request.longest};
  }

  const double shortest = std::max(request.shortest, negligible_length);
  double wanted = next_length_ > 0 ? next_length_ : first_length(system, request);
  for (bool retried = false;; retried = true) {
    const double length = std::min(std::max(std::min(wanted, longest_), shortest), request.longest);
    const Attempt result = attempt(system, request, length, terms);
    if (result.error.ratio <= 1 && result.length >= std::min(shortest, length)) {
      for (std::size_t i = 0; i < rates_.size(); ++i) {
        const auto row = terms.subspan(i * (degree_ + 1), degree_ + 1);
        row[0] = request.state[i];
        if (!convert_to_time(row, rates_[i], result.length, request.tolerance)) {
          return {Step::Outcome::diverged, 0, i};
        }
      }
      next_length_ = retried ? std::min(result.next, result.length) : result.next;
      // A step that was only cut by the limit says nothing against the longer one.
      if (length < wanted && result.next >= length) next_length_ = std::max(next_length_, wanted);
      return {.length = result.length};
    }
    if (length <= shortest) return give_up(system, request, length, result.error.state, terms);
    wanted = std::min(result.next, 0.9 * length);
  }
}

AdaptiveStepper::Attempt AdaptiveStepper::judge(WorstError error, double length) const {
  if (error.ratio == 0) return {error, length, 10 * length};
  if (std::isinf(error.ratio)) return {error, length, 0.25 * length};
  return {error, length, length * std::clamp(0.9 * std::pow(error.ratio, exponent_), 0.1, 5.0)};
}

// One extra evaluation tells how soon the rates change. The guess errs on the short side, since
// lengths soon grow and what a long step passes over may leave no trace.
double AdaptiveStepper::first_length(OdeSystem& system, const StepRequest& request) {
  const auto& state = request.state;
  const auto in_tolerances = [&](std::span<const double> values) {
    double largest = 0;
    for (std::size_t i = 0; i < state.size(); ++i) {
      largest = std::max(largest, std::abs(values[i]) / request.tolerance.at(state[i]));
    }
    return largest;
  };
  // With no rate to go by, the only hint of a time scale is the clock's resolution.
  const double blind = std::max(1e-6, 1e10 * request.shortest);
  const double speed = in_tolerances(rates_);
  if (speed == 0 || std::isinf(speed)) return blind;

  const double doubling_time = std::max(in_tolerances(state), 1e4) / speed;
  const double probe = std::min({0.01 * doubling_time, blind, request.longest});
  for (std::size_t i = 0; i < state.size(); ++i) probe_state_[i] = state[i] + probe * rates_[i];
  system.rates(probe, probe_state_, probe_rates_);
  for (std::size_t i = 0; i < state.size(); ++i) probe_rates_[i] -= rates_[i];

  const double turning_time = probe * speed / in_tolerances(probe_rates_);
  const double cautious = std::min(1e4 * doubling_time, 1e5 * blind);
  if (!std::isfinite(turning_time)) return std::min(cautious, 1e4 * probe);
  return std::min(cautious,
                  turning_time * std::pow(std::max(1.0, speed * turning_time), exponent_));
}

// Repeats the last attempt under watch, so that ordinary steps pay nothing for the diagnosis.
Step AdaptiveStepper::give_up(OdeSystem& system, const StepRequest& request, double length,
                              std::size_t culprit, std::span<double> terms) {
  Witness witness(system);
  attempt(witness, request, length, terms);
  restart();
  if (witness.undefined) return {Step::Outcome::undefined, 0, *witness.undefined};
  return {Step::Outcome::diverged, 0, culprit};
}

}  // namespace saltus
