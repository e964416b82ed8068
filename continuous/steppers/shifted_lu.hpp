#pragma once

#include <complex>
#include <saltus/continuous/steppers/jacobian.hpp>

namespace saltus {

/// Solves (shift - length J) x = b for a Jacobian J. Vectors are complex even for a real shift,
/// as each kind of Eigen solver takes seconds to compile.
class ShiftedLu {
 public:
  using Complex = std::complex<double>;

  virtual ~ShiftedLu() = default;

  /// False if the matrix is found to be singular; otherwise solutions may still be infinite.
  virtual bool factorise(Complex shift, double length) = 0;
  virtual void solve(std::span<const Complex> right, std::span<Complex> solution) const = 0;
};

/// Banded, sparse or dense, as suits the Jacobian, which must outlive it.
std::unique_ptr<ShiftedLu> make_shifted_lu(const Jacobian& jacobian, bool real_shift);

}  // namespace saltus
