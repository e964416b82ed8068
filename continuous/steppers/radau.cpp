#include <array>
#include <saltus/continuous/steppers/adaptive.hpp>
#include <saltus/continuous/steppers/methods.hpp>
#include <saltus/continuous/steppers/shifted_lu.hpp>

namespace saltus {
namespace {

using Complex = std::complex<double>;

/// A state's change over a step: the terms of the first to the third power of the step's fraction.
template <class Number>
struct Cubic {
  Number first{}, second{}, third{};

  Number value(double at) const { return at * (first + at * (second + at * third)); }
  Number slope(double at) const { return first + at * (2.0 * second + 3 * at * third); }
};

// Radau IIA is the cubic whose slope is right at three nodes: (4 -+ sqrt 6) / 10 and 1, the roots
// of M = s^3 - 1.8 s^2 + 0.9 s - 0.1 (Hairer and Wanner, Solving ODEs II, IV.5 and IV.8).
constexpr std::array<double, 3> nodes = {0.15505102572168219, 0.64494897427831781, 1};

/// A cubic with p' = shift p at the nodes. Newton's equations fall apart along these: one real and
/// a conjugate pair, whose shifts are the roots of z^3 - 9 z^2 + 36 z - 60.
struct Mode {
  Complex shift;
  Cubic<Complex> shape;

  explicit Mode(Complex root) : shift(root) {  // Solves p' - shift p = M.
    shape.first = -0.1;
    shape.second = (0.9 + shift * shape.first) / 2.0;
    shape.third = (-1.8 + shift * shape.second) / 3.0;
  }
};

/// The weights that pick the first mode's share out of values at the nodes, by Cramer's rule.
std::array<Complex, 3> share_of(const Mode& mode, const Mode& other, const Mode& third) {
  std::array<Complex, 3> weights;
  Complex determinant = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double next = nodes[(i + 1) % 3];
    const double last = nodes[(i + 2) % 3];
    weights[i] = other.shape.value(next) * third.shape.value(last) -
                 other.shape.value(last) * third.shape.value(next);
    determinant += weights[i] * mode.shape.value(nodes[i]);
  }
  for (Complex& weight : weights) weight /= determinant;
  return weights;
}

struct Modes {
  Mode real{3.6378342527444957};
  Mode complex{Complex(2.6810828736277521, 3.0504301992474106)};
  std::array<Complex, 3> real_share = share_of(real, complex, Mode(std::conj(complex.shift)));
  std::array<Complex, 3> complex_share = share_of(complex, Mode(std::conj(complex.shift)), real);
};

// The cubic's defect at this fraction, filtered through the real mode's matrix, is 0.8 of its worst
// error in a stiff state and 1.5 of that in a slow one. The margin is for events: they hand the
// error in mid-step on to all that follows.
constexpr double checkpoint = 0.4;
constexpr double margin = 2;

constexpr int most_iterations = 7;
constexpr double newton_tolerance = 0.01;

class Radau final : public AdaptiveStepper {
 public:
  explicit Radau(std::size_t size)
      : AdaptiveStepper(size, 3, 4),
        cubics_(size),
        last_cubics_(size),
        last_end_(size),
        point_(size),
        defect_(size),
        real_right_(size),
        complex_right_(size),
        real_solution_(size),
        complex_solution_(size) {}

  void restart() override {
    AdaptiveStepper::restart();
    age_ = Age::useless;
    last_length_ = 0;
  }

 private:
  /// Of the Jacobian: found at this step's start, at an earlier one, or in need of replacing.
  enum class Age { fresh, old, useless };

  Attempt attempt(OdeSystem& system, const StepRequest& request, double length,
                  std::span<double> terms) override {
    WorstError error = collocate(system, request, length);
    if (error.ratio > 1 && age_ == Age::old) {
      age_ = Age::useless;
      error = collocate(system, request, length);
    }
    if (error.ratio > 1) {
      last_length_ = 0;  // The first guess may be what failed.
      return {error, length, 0.4 * length};
    }
    Attempt result = judge(cubic_error(system, request, length), length);
    if (result.error.ratio > 1) return result;

    accept(request, length, terms);
    // An unchanged length keeps the factorisations, which cost most in a large system.
    const double worth_growing = cubics_.size() > 10 ? 1.4 : 1.2;
    const bool about_right = result.next > 0.95 * length && result.next < worth_growing * length;
    if (age_ == Age::old && about_right) result.next = length;
    return result;
  }

  /// Finds the cubics by Newton's method. The ratio is over 1 if that fails.
  WorstError collocate(OdeSystem& system, const StepRequest& request, double length) {
    constexpr double failed = std::numeric_limits<double>::infinity();
    if (!factorise(system, request, length)) return {failed, 0};
    guess(request, length);
    const double round_off =
        10 * std::numeric_limits<double>::epsilon() / std::max(request.tolerance.relative, 1e-14);
    WorstError change;
    for (iterations_ = 1; iterations_ <= most_iterations; ++iterations_) {
      const double before = change.ratio;
      change = improve(system, request, length);
      if (std::isinf(change.ratio)) break;
      // An old Jacobian that is too large also gives small changes, so it must be seen to contract.
      if (change.ratio <= (age_ == Age::fresh ? std::max(1e-3, round_off) : 0)) return {};
      if (iterations_ == 1) continue;
      const double contraction = change.ratio / before;
      if (change.ratio * contraction <= newton_tolerance * (1 - contraction)) {
        if (contraction < 0.5 || age_ == Age::fresh) return {};
      }
      if (contraction > 0.8) break;
    }
    return {failed, change.state};
  }

  bool factorise(OdeSystem& system, const StepRequest& request, double length) {
    if (!jacobian_) {
      jacobian_ = std::make_unique<Jacobian>(cubics_.size(), system.sparsity());
      real_lu_ = make_shifted_lu(*jacobian_, true);
      complex_lu_ = make_shifted_lu(*jacobian_, false);
    }
    if (age_ == Age::useless) {
      jacobian_->evaluate(system, request, start_rates(), length);
      age_ = Age::fresh;
      factorised_length_ = 0;
    }
    // Limits that are equal but for the clock's rounding share a factorisation.
    if (std::abs(length - factorised_length_) < 1e-3 * length) return true;
    const bool regular = real_lu_->factorise(modes_.real.shift, length) &&
                         complex_lu_->factorise(modes_.complex.shift, length);
    factorised_length_ = regular ? length : 0;
    return regular;
  }

  /// Continues the last cubics if this step starts where they ended.
  void guess(const StepRequest& request, double length) {
    bool continues = length < 6 * last_length_;
    for (std::size_t i = 0; continues && i < cubics_.size(); ++i) {
      continues = std::abs(request.state[i] - last_end_[i]) <= request.tolerance.at(last_end_[i]);
    }
    if (!continues) return std::fill(cubics_.begin(), cubics_.end(), Cubic<double>{});
    const double ratio = length / last_length_;
    for (std::size_t i = 0; i < cubics_.size(); ++i) {
      const auto& last = last_cubics_[i];
      cubics_[i] = {ratio * last.slope(1), ratio * ratio * (last.second + 3 * last.third),
                    ratio * ratio * ratio * last.third};
    }
  }

  /// Sets `defect_` to what the cubics' slopes lack at a fraction of the step.
  void find_defect(OdeSystem& system, const StepRequest& request, double length, double fraction) {
    for (std::size_t i = 0; i < cubics_.size(); ++i) {
      point_[i] = request.state[i] + cubics_[i].value(fraction);
    }
    system.rates(fraction * length, point_, defect_);
    for (std::size_t i = 0; i < cubics_.size(); ++i) {
      defect_[i] = length * defect_[i] - cubics_[i].slope(fraction);
    }
  }

  /// One Newton iteration; returns the size of its change.
  WorstError improve(OdeSystem& system, const StepRequest& request, double length) {
    const Modes modes = modes_;  // A local copy stays in registers through the loops.
    std::fill(real_right_.begin(), real_right_.end(), 0.0);
    std::fill(complex_right_.begin(), complex_right_.end(), 0.0);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      find_defect(system, request, length, nodes[node]);
      for (std::size_t i = 0; i < cubics_.size(); ++i) {
        real_right_[i] += modes.real_share[node].real() * defect_[i];
        complex_right_[i] += modes.complex_share[node] * defect_[i];
      }
    }
    real_lu_->solve(real_right_, real_solution_);
    complex_lu_->solve(complex_right_, complex_solution_);

    WorstError worst;
    for (std::size_t i = 0; i < cubics_.size(); ++i) {
      const auto combine = [&](Complex Cubic<Complex>::* term) {
        const Complex paired = modes.complex.shape.*term;
        const Complex amount = complex_solution_[i];
        return (modes.real.shape.*term).real() * real_solution_[i].real() +
               2 * (paired.real() * amount.real() - paired.imag() * amount.imag());
      };
      const Cubic<double> change = {combine(&Cubic<Complex>::first),
                                    combine(&Cubic<Complex>::second),
                                    combine(&Cubic<Complex>::third)};
      cubics_[i].first += change.first;
      cubics_[i].second += change.second;
      cubics_[i].third += change.third;
      double size = 0;
      for (const double node : nodes) size += std::abs(change.value(node));
      worst.add(i, size / 2, allowed(request, i));
    }
    return worst;
  }

  WorstError cubic_error(OdeSystem& system, const StepRequest& request, double length) {
    find_defect(system, request, length, checkpoint);
    std::copy(defect_.begin(), defect_.end(), real_right_.begin());
    real_lu_->solve(real_right_, real_solution_);
    WorstError worst;
    for (std::size_t i = 0; i < cubics_.size(); ++i) {
      worst.add(i, margin * real_solution_[i].real(), allowed(request, i));
    }
    return worst;
  }

  double allowed(const StepRequest& request, std::size_t i) const {
    const double start = request.state[i];
    return request.tolerance.at(std::max(std::abs(start), std::abs(start + cubics_[i].value(1))));
  }

  void accept(const StepRequest& request, double length, std::span<double> terms) {
    for (std::size_t i = 0; i < cubics_.size(); ++i) {
      terms[4 * i + 1] = cubics_[i].first;
      terms[4 * i + 2] = cubics_[i].second;
      terms[4 * i + 3] = cubics_[i].third;
      last_end_[i] = request.state[i] + cubics_[i].value(1);
    }
    last_cubics_.swap(cubics_);
    last_length_ = length;
    age_ = iterations_ > 3 ? Age::useless : Age::old;
  }

  Modes modes_;
  std::unique_ptr<Jacobian> jacobian_;
  std::unique_ptr<ShiftedLu> real_lu_, complex_lu_;
  Age age_ = Age::useless;
  double factorised_length_ = 0;
  double last_length_ = 0;
  int iterations_ = 0;
  std::vector<Cubic<double>> cubics_, last_cubics_;
  std::vector<double> last_end_, point_, defect_;
  std::vector<Complex> real_right_, complex_right_, real_solution_, complex_solution_;
};

}  // namespace

std::unique_ptr<Stepper> make_implicit_stepper(std::size_t size) {
  return std::make_unique<Radau>(size);
}

}  // namespace saltus
