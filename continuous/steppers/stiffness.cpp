#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <saltus/continuous/steppers/stiffness.hpp>

namespace saltus {
namespace {

/// Power iteration on the Jacobian, with each product taken as a difference of rates.
class PowerIteration {
 public:
  PowerIteration(OdeSystem& system, std::span<const double> state, const Tolerance& tolerance)
      : system_(system), state_(state), tolerance_(tolerance), storage_(4 * state.size()) {
    system.rates(0, state, rates_);
    std::uint32_t noise = 1;  // A smooth start would hold next to none of a grid's fastest mode.
    for (double& entry : direction_) {
      noise = 1664525 * noise + 1013904223;
      entry = (noise >> 31 ? 1 : -1) * (0.5 + (noise >> 8 & 0xffff) / 131072.0);
    }
  }

  double estimate() {
    std::array<double, 9> log_size{};
    for (std::size_t round = 1; round < log_size.size(); ++round) {
      const double growth = multiply();
      if (growth == 0) return 0;
      log_size[round] = log_size[round - 1] + std::log(growth);
    }
    // A complex pair makes the size swing, and nearly vanish if the states are badly scaled, but
    // never in two rounds running. The first two rounds only settle the direction.
    const double rough = (log_size[8] - log_size[2]) / 6;
    const auto amplitude = [&](std::size_t round) {
      return std::max(log_size[round], log_size[round - 1] + rough);
    };
    return std::exp((amplitude(8) - amplitude(2)) / 6);
  }

  /// A state near zero with a large rate needs a larger unit, or its effect drowns in the rate's
  /// round-off. False if there is no such state.
  bool widen_units(double time_scale) {
    for (std::size_t i = 0; i < state_.size(); ++i) {
      if (1e-13 * time_scale * std::abs(rates_[i]) > unit(i)) {
        short_time_ = 1e-10 * time_scale;
        return true;
      }
    }
    return false;
  }

 private:
  /// Multiplies the direction by the Jacobian, and returns its growth; zero if undefined.
  double multiply() {
    if (!difference(1) && !difference(-1)) return 0;
    double growth = 0;
    for (const double entry : product_) growth = std::max(growth, std::abs(entry));
    if (growth == 0) return 0;
    for (std::size_t i = 0; i < state_.size(); ++i) direction_[i] = product_[i] / growth;
    return growth;
  }

  /// The direction is measured in these: small beside the state, large beside its round-off.
  double unit(std::size_t i) const {
    return 1e-6 * std::abs(state_[i]) + short_time_ * std::abs(rates_[i]) +
           std::max(100 * tolerance_.absolute, 1e-150);
  }

  bool difference(double sign) {
    for (std::size_t i = 0; i < state_.size(); ++i) {
      moved_[i] = state_[i] + sign * unit(i) * direction_[i];
    }
    system_.rates(0, moved_, product_);
    for (std::size_t i = 0; i < state_.size(); ++i) {
      product_[i] = (product_[i] - rates_[i]) / unit(i);
      if (!std::isfinite(product_[i])) return false;
    }
    return true;
  }

  std::span<double> part(std::size_t index) {
    return {storage_.data() + index * state_.size(), state_.size()};
  }

  OdeSystem& system_;
  std::span<const double> state_;
  Tolerance tolerance_;
  double short_time_ = 0;
  boost::container::small_vector<double, 128> storage_;
  std::span<double> rates_ = part(0), direction_ = part(1), moved_ = part(2), product_ = part(3);
};

}  // namespace

double spectral_radius(OdeSystem& system, std::span<const double> state,
                       const Tolerance& tolerance) {
  PowerIteration iteration(system, state, tolerance);
  const double radius = iteration.estimate();
  return radius > 0 && iteration.widen_units(1 / radius) ? iteration.estimate() : radius;
}

}  // namespace saltus
