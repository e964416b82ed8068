#include <saltus/continuous/steppers/dense_output.hpp>
#include <saltus/core/numbers.hpp>

namespace saltus {
namespace {

struct NotFinite {
  std::size_t state;
};

}  // namespace

DenseOutputStepper::DenseOutputStepper(std::size_t size, std::size_t degree)
    : AdaptiveStepper(size, degree, degree + 1),
      deviation_(size, degree),
      units_(size),
      values_(size),
      slopes_(size),
      found_(size) {}

void DenseOutputStepper::rates(double time, const double* scaled, double* out) {
  deviation_.rates(time, unscale(scaled), out);
  for (std::size_t i = 0; i < units_.size(); ++i) {
    out[i] /= units_[i];
    if (!std::isfinite(out[i])) throw NotFinite{i};
  }
}

const double* DenseOutputStepper::unscale(const double* scaled) {
  for (std::size_t i = 0; i < units_.size(); ++i) values_[i] = scaled[i] * units_[i];
  return values_.data();
}

AdaptiveStepper::Attempt DenseOutputStepper::attempt(OdeSystem& system, const StepRequest& request,
                                                     double length, std::span<double> terms) {
  for (std::size_t i = 0; i < units_.size(); ++i) {
    const double reach = std::abs(request.state[i]) + length * std::abs(start_rates()[i]);
    units_[i] = std::max(request.tolerance.at(reach), std::numeric_limits<double>::min());
  }
  deviation_.begin(system, request.state, start_rates(), length);
  Progress progress;
  try {
    progress = advance();
  } catch (const NotFinite& failure) {
    return judge({infinity, failure.state}, length);
  }
  if (!(progress.reached > 0 && progress.reached <= 1)) return judge({infinity, 0}, length);

  const auto nodes = deviation_.nodes();
  for (std::size_t j = 0; j < nodes.size(); ++j) {
    deviation_.sample(j, unscale(interpolate(progress.reached * nodes[j])), terms);
  }
  const double covered = progress.reached * length;
  deviation_.fit(covered, terms);
  Attempt result = judge(defect(system, request, covered, terms), covered);
  if (result.error.ratio > 0) result.next = std::min(result.next, progress.next * length);
  return result;
}

// How far the polynomial is from solving the equation. This catches dense output that is less
// accurate than the step's end, and a degree that was given too low.
WorstError DenseOutputStepper::defect(OdeSystem& system, const StepRequest& request, double length,
                                      std::span<const double> terms) {
  WorstError worst;
  for (const double fraction : {0.3, 0.85, 1.0}) {
    for (std::size_t i = 0; i < units_.size(); ++i) {
      double value = 0;
      double slope = 0;
      for (std::size_t k = degree(); k > 0; --k) {
        const double term = terms[i * (degree() + 1) + k];
        value = value * fraction + term;
        slope = slope * fraction + static_cast<double>(k) * term;
      }
      values_[i] = request.state[i] + fraction * value;
      slopes_[i] = slope;
    }
    system.rates(fraction * length, values_, found_);
    for (std::size_t i = 0; i < units_.size(); ++i) {
      // A slope's error swings about `degree` times in a step, so only a part of it adds up.
      const double error = (slopes_[i] - length * found_[i]) / static_cast<double>(degree());
      worst.add(i, error,
                request.tolerance.at(std::max(std::abs(request.state[i]), std::abs(values_[i]))));
    }
  }
  return worst;
}

}  // namespace saltus
