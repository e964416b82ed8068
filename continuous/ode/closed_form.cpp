#include <algorithm>
#include <saltus/continuous/ode/closed_form.hpp>

namespace saltus {
namespace {

/// How near to singular or to a double eigenvalue a matrix may come: the share of digits lost.
constexpr double least_separation = 1e-3;

template <class Curve>
void set_curve(const Launch& launch, std::size_t index, const Curve& curve) {
  Track& state = launch.state(index);
  const Segment made = Segment::of(curve, state.constant, launch.storage[index].data());
  state.segment.terms = made.terms;
  state.segment.count = made.count;
  state.segment.form = made.form;
}

/// A growing solution ends where it has diverged, before it overflows.
double lifetime(double rate, double size) {
  if (rate <= 0 || size == 0) return infinity;
  return std::clamp(std::log(2 * largest_state) - std::log(size), 1.0, 700.0) / rate;
}

double solve_one(const Launch& launch, double a, double b) {
  const double start = launch.state(0).constant;
  if (!std::isfinite(a + b)) return 0;
  if (a == 0) {
    launch.storage[0][0] = start;
    launch.storage[0][1] = b;
    launch.set_polynomial(0, {launch.storage[0].data(), 2});
    return infinity;
  }
  const double offset = -b / a;
  if (!std::isfinite(offset)) return 0;
  if (start != offset) set_curve(launch, 0, Exponential{offset, start - offset, a});
  return lifetime(a, std::abs(start - offset));
}

/// y' = a y + b + factor * input, where the input is a single exponential, as in a decay chain.
[[gnu::noinline]] double solve_driven(const Launch& launch, double a, double b, double factor,
                                      const Segment& input) {
  if (input.form != Segment::Form::exponential) return 0;
  const Exponential drive = input.exponential();
  if (drive.second_size != 0 || drive.drift != 0) return 0;
  const double fastest = std::max(std::abs(a), std::abs(drive.rate));
  if (!(std::abs(drive.rate - a) > least_separation * fastest)) return 0;

  const double start = launch.state(0).constant;
  const double age = launch.kernel.time() - input.origin;
  const double push = b + factor * drive.offset;
  const double forced = factor * drive.size * std::exp(drive.rate * age) / (drive.rate - a);
  const double offset = a == 0 ? 0 : -push / a;
  const double own = start - offset - forced;
  // Under slow rates the terms are vast, and cancel.
  const double error = round_off * (std::abs(offset) + std::abs(forced));
  if (!(error <= launch.kernel.options().tolerance.at(start))) return 0;
  set_curve(launch, 0,
            a == 0 ? Exponential{.offset = own, .size = forced, .rate = drive.rate, .drift = push}
                   : Exponential{offset, own, a, forced, drive.rate});
  return std::min(lifetime(a, std::abs(own)), lifetime(drive.rate, std::abs(forced)));
}

[[gnu::noinline]] double solve_two(const Launch& launch, const std::array<double, 4>& matrix,
                                   double e, double f) {
  const auto [a, b, c, d] = matrix;
  const double determinant = a * d - b * c;
  std::array<double, 2> offset{};
  if (e != 0 || f != 0) {
    if (!(std::abs(determinant) > least_separation * (std::abs(a * d) + std::abs(b * c)))) return 0;
    offset = {(b * f - d * e) / determinant, (c * e - a * f) / determinant};
  }
  const std::array start{launch.state(0).constant, launch.state(1).constant};
  const std::array away{start[0] - offset[0], start[1] - offset[1]};
  const std::array rate{a * away[0] + b * away[1], c * away[0] + d * away[1]};
  const double size = std::abs(away[0]) + std::abs(away[1]);
  if (size == 0) return infinity;
  if (!(least_separation * size <= std::abs(start[0]) + std::abs(start[1]))) return 0;

  const double mean = (a + d) / 2;
  const double discriminant = squared((a - d) / 2) + b * c;
  const double spread = std::sqrt(std::abs(discriminant));
  if (!(spread > least_separation * std::abs(mean) && spread < infinity)) return 0;
  if (discriminant < 0) {
    for (std::size_t i = 0; i < 2; ++i) {
      set_curve(launch, i,
                Sinusoid{offset[i], away[i], (rate[i] - mean * away[i]) / spread, spread, mean});
    }
    return lifetime(mean, size);
  }
  const double fast = mean + std::copysign(spread, mean);
  const double slow = determinant / fast;
  for (std::size_t i = 0; i < 2; ++i) {
    set_curve(launch, i,
              Exponential{offset[i], (rate[i] - slow * away[i]) / (fast - slow), fast,
                          (fast * away[i] - rate[i]) / (fast - slow), slow});
  }
  return lifetime(std::max(fast, slow), size);
}

}  // namespace

double solve_in_closed_form(const Launch& launch) {
  const Series& series = launch.variant.series;
  const std::size_t size = launch.size();
  if (size > 2 || !series.is_affine()) return 0;
  double* registers = launch.registers;
  const std::span<Track* const> moving = launch.inputs.moving();
  for (std::size_t i = 0; i < moving.size(); ++i) {
    registers[i] = i < size ? 0 : *moving[i]->segment.terms;
  }
  series.tape().run(registers);
  const auto factor = [&](std::size_t row, std::size_t input) {
    return series.factor(row, input, registers);
  };
  std::size_t driver = 0;
  for (std::size_t i = size; i < moving.size(); ++i) {
    if (moving[i]->segment.is_constant() || (factor(0, i) == 0 && factor(size - 1, i) == 0)) {
      continue;
    }
    if (size > 1 || std::exchange(driver, i) != 0) return 0;
  }
  const auto offset = [&](std::size_t row) { return registers[series.tape().output(row)]; };
  if (driver != 0) {
    registers[driver] = 0;
    series.tape().rerun(registers);
    return solve_driven(launch, factor(0, 0), offset(0), factor(0, driver),
                        moving[driver]->segment);
  }
  if (size == 1) return solve_one(launch, factor(0, 0), offset(0));
  return solve_two(launch, {factor(0, 0), factor(0, 1), factor(1, 0), factor(1, 1)}, offset(0),
                   offset(1));
}

}  // namespace saltus
