#pragma once

#include <algorithm>
#include <cmath>
#include <saltus/continuous/steppers/stepper.hpp>

namespace saltus {

/// The same system with some states in smaller units, which gives each an `atol` of its own.
/// The factors are powers of two, so nothing is rounded.
class Magnifier final : public OdeSystem {
 public:
  Magnifier(OdeSystem& system, std::size_t size) : system_(system), factors_(size, 1) {}

  double factor(std::size_t state) const { return factors_[state]; }

  /// False if the state is magnified as much already.
  bool raise(std::size_t state, double factor) {
    factor = std::exp2(std::floor(std::log2(std::min(factor, 1e100))));
    if (!(factor > factors_[state])) return false;
    factors_[state] = factor;
    return true;
  }

  void enlarge(std::span<double> values) const {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= factors_[i];
  }

  /// Takes the same number of values for each state.
  void reduce(std::span<double> values) const {
    const std::size_t count = values.size() / factors_.size();
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      for (double& value : values.subspan(i * count, count)) value /= factors_[i];
    }
  }

  void rates(double time, std::span<const double> state, std::span<double> out) override {
    point_.assign(state.begin(), state.end());
    reduce(point_);
    system_.rates(time, point_, out);
    enlarge(out);
  }
  const Sparsity& sparsity() override { return system_.sparsity(); }

 private:
  OdeSystem& system_;
  std::vector<double> factors_, point_;
};

}  // namespace saltus
