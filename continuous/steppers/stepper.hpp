#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <saltus/core/tolerance.hpp>
#include <span>
#include <vector>

namespace saltus {

/// For each rate, the states that it reads, in rising order. Empty means that all may read all.
using Sparsity = std::vector<std::vector<std::uint32_t>>;

/// x' = f(time, x), smooth over the coming step. `time` counts from the start of that step.
class OdeSystem {
 public:
  virtual void rates(double time, std::span<const double> state, std::span<double> out) = 0;
  virtual const Sparsity& sparsity() = 0;

 protected:
  ~OdeSystem() = default;
};

struct StepRequest {
  std::span<const double> state;
  double shortest = 0;  ///< The stepper gives up rather than go below this length.
  double longest = 0;   ///< May be infinite.
  Tolerance tolerance;
};

struct Step {
  enum class Outcome {
    taken,
    undefined,  ///< A rate is not a number however short the step.
    diverged    ///< A state overflows, or the error cannot be met however short the step.
  };
  Outcome outcome = Outcome::taken;
  double length = 0;        ///< Finite, and exactly `longest` where that limited it.
  std::size_t culprit = 0;  ///< The state to blame when no step was taken.
};

/// An adaptive method that gives each step as one polynomial a state.
class Stepper {
 public:
  virtual ~Stepper() = default;

  virtual std::size_t degree() const = 0;

  /// The state or the rates have jumped, so nothing remembered from earlier steps holds.
  /// Otherwise a step starts on the last one's polynomial, at its end or before.
  virtual void restart() = 0;

  /// Writes state i's coefficient of time^k to terms[i * (degree() + 1) + k].
  /// The constant terms are exactly `request.state`.
  virtual Step step(OdeSystem& system, const StepRequest& request, std::span<double> terms) = 0;
};

/// Makes a stepper for a system of the given size.
using StepperFactory = std::function<std::unique_ptr<Stepper>(std::size_t)>;

}  // namespace saltus
