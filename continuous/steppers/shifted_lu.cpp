#include <Eigen/LU>
#include <Eigen/SparseLU>
#include <saltus/continuous/steppers/shifted_lu.hpp>

namespace saltus {
namespace {

using Complex = ShiftedLu::Complex;

/// Visits (row, column, value) of shift - length J, in the Jacobian's order.
template <class Visit>
void for_each_entry(const Jacobian& jacobian, Complex shift, double length, Visit visit) {
  for (std::size_t column = 0; column < jacobian.size(); ++column) {
    for (auto entry = jacobian.starts()[column]; entry < jacobian.starts()[column + 1]; ++entry) {
      const std::size_t row = jacobian.rows()[entry];
      visit(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column),
            (row == column ? shift : 0.0) - length * jacobian.values()[entry]);
    }
  }
}

class DenseLu final : public ShiftedLu {
 public:
  explicit DenseLu(const Jacobian& jacobian)
      : jacobian_(jacobian), matrix_(Eigen::MatrixXcd::Zero(size(), size())) {}

  bool factorise(Complex shift, double length) override {
    for_each_entry(jacobian_, shift, length,
                   [&](auto row, auto column, Complex value) { matrix_(row, column) = value; });
    lu_.compute(matrix_);
    return true;
  }

  void solve(std::span<const Complex> right, std::span<Complex> solution) const override {
    Eigen::VectorXcd::Map(solution.data(), size()) =
        lu_.solve(Eigen::VectorXcd::Map(right.data(), size()));
  }

 private:
  Eigen::Index size() const { return static_cast<Eigen::Index>(jacobian_.size()); }

  const Jacobian& jacobian_;
  Eigen::MatrixXcd matrix_;
  Eigen::PartialPivLU<Eigen::MatrixXcd> lu_;
};

class SparseLu final : public ShiftedLu {
 public:
  explicit SparseLu(const Jacobian& jacobian) : jacobian_(jacobian), matrix_(size(), size()) {
    matrix_.resizeNonZeros(static_cast<Eigen::Index>(jacobian.rows().size()));
    std::copy(jacobian.starts().begin(), jacobian.starts().end(), matrix_.outerIndexPtr());
    std::copy(jacobian.rows().begin(), jacobian.rows().end(), matrix_.innerIndexPtr());
    std::fill_n(matrix_.valuePtr(), jacobian.rows().size(), 0.0);
    lu_.analyzePattern(matrix_);
  }

  bool factorise(Complex shift, double length) override {
    Complex* next = matrix_.valuePtr();
    for_each_entry(jacobian_, shift, length, [&](auto, auto, Complex value) { *next++ = value; });
    lu_.factorize(matrix_);
    return lu_.info() == Eigen::Success;
  }

  void solve(std::span<const Complex> right, std::span<Complex> solution) const override {
    Eigen::VectorXcd::Map(solution.data(), size()) =
        lu_.solve(Eigen::VectorXcd::Map(right.data(), size()));
  }

 private:
  Eigen::Index size() const { return static_cast<Eigen::Index>(jacobian_.size()); }

  const Jacobian& jacobian_;
  Eigen::SparseMatrix<Complex> matrix_;
  Eigen::SparseLU<Eigen::SparseMatrix<Complex>> lu_;
};

}  // namespace

std::unique_ptr<ShiftedLu> make_shifted_lu(const Jacobian& jacobian) {
  const std::size_t size = jacobian.size();
  if (size > 40 && 5 * jacobian.rows().size() < size * size) {
    return std::make_unique<SparseLu>(jacobian);
  }
  return std::make_unique<DenseLu>(jacobian);
}

}  // namespace saltus
