#include <Eigen/Core>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
// Without this, Odeint leaves its dynamic Eigen vectors empty.
#include <boost/numeric/odeint/external/eigen/eigen_resize.hpp>
#include <saltus/continuous/steppers/adaptive.hpp>
#include <saltus/continuous/steppers/deviation.hpp>
#include <saltus/continuous/steppers/methods.hpp>

namespace saltus {
namespace {

namespace odeint = boost::numeric::odeint;
using Vector = Eigen::VectorXd;

/// Odeint's stages, error estimate and dense output, without its controller: that one accepts a
/// step that is not a number, and lets the length grow to infinity or shrink to nothing.
class Dopri5 final : public AdaptiveStepper {
 public:
  explicit Dopri5(std::size_t size)
      : AdaptiveStepper(size, 5, 5),
        deviation_(size, 5),
        zero_(Vector::Zero(static_cast<Eigen::Index>(size))),
        end_(zero_),
        end_rates_(zero_),
        error_(zero_),
        sample_(zero_) {}

 private:
  Attempt attempt(OdeSystem& system, const StepRequest& request, double length,
                  std::span<double> terms) override {
    deviation_.begin(system, request.state, start_rates(), length);
    const auto rates = [this](const Vector& at, Vector& out, double fraction) {
      deviation_.rates(fraction, at.data(), out.data());
    };
    method_.do_step(rates, zero_, zero_, 0.0, end_, end_rates_, 1.0, error_);

    WorstError worst;
    for (std::size_t i = 0; i < request.state.size(); ++i) {
      const double start = request.state[i];
      const double end = start + length * start_rates()[i] + end_.data()[i];
      worst.add(i, error_.data()[i],
                request.tolerance.at(std::max(std::abs(start), std::abs(end))));
    }
    if (worst.ratio <= 1) write_terms(length, terms);
    return judge(worst, length);
  }

  void write_terms(double length, std::span<double> terms) {
    const auto nodes = deviation_.nodes();
    for (std::size_t j = 0; j + 1 < nodes.size(); ++j) {
      method_.calc_state(nodes[j], sample_, zero_, zero_, 0.0, end_, end_rates_, 1.0);
      deviation_.sample(j, sample_.data(), terms);
    }
    deviation_.sample(nodes.size() - 1, end_.data(), terms);
    deviation_.fit(length, terms);
  }

  // Plain loops compile much faster than Eigen's expressions, and cost less on short vectors.
  odeint::runge_kutta_dopri5<Vector, double, Vector, double, odeint::range_algebra> method_;
  Deviation deviation_;
  Vector zero_, end_, end_rates_, error_, sample_;
};

}  // namespace

std::unique_ptr<Stepper> make_odeint_stepper(std::size_t size) {
  return std::make_unique<Dopri5>(size);
}

}  // namespace saltus
