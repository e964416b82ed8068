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

/// Gaussian elimination with row pivoting inside a band. Eigen has none, and on the chains that
/// one-dimensional grids give, its sparse solves spend most of their time on bookkeeping.
template <class Number>
class BandLu final : public ShiftedLu {
 public:
  BandLu(const Jacobian& jacobian, std::size_t reach)
      : jacobian_(jacobian),
        size_(jacobian.size()),
        reach_(reach),
        entries_(size_ * (3 * reach + 1)),
        pivots_(size_) {}

  bool factorise(Complex shift, double length) override {
    std::fill(entries_.begin(), entries_.end(), 0.0);
    for_each_entry(jacobian_, shift, length, [&](auto row, auto column, Complex value) {
      entries_[place(row, column)] = narrowed(value);
    });
    const auto at = [&](std::size_t row, std::size_t column) -> Number& {
      return entries_[place(row, column)];
    };
    above_ = reach_;
    for (std::size_t k = 0; k < size_; ++k) {
      const std::size_t last_row = std::min(k + reach_, size_ - 1);
      std::size_t pivot = k;
      for (std::size_t row = k + 1; row <= last_row; ++row) {
        if (std::norm(at(row, k)) > std::norm(at(pivot, k))) pivot = row;
      }
      if (at(pivot, k) == 0.0) return false;
      pivots_[k] = static_cast<std::uint32_t>(pivot);
      above_ = std::max(above_, reach_ + pivot - k);
      const std::size_t last_column = std::min(k + above_, size_ - 1);
      for (std::size_t j = k; j <= last_column; ++j) std::swap(at(k, j), at(pivot, j));
      at(k, k) = 1.0 / at(k, k);
      for (std::size_t j = k + 1; j <= last_column; ++j) {
        at(k, j) *= at(k, k);
        for (std::size_t row = k + 1; row <= last_row; ++row) at(row, j) -= at(row, k) * at(k, j);
      }
      for (std::size_t row = k + 1; row <= last_row; ++row) at(row, k) *= at(k, k);
    }
    return true;
  }

  void solve(std::span<const Complex> right, std::span<Complex> x) const override {
    std::copy(right.begin(), right.end(), x.begin());
    // Each value waits for its neighbour, so that one is handed on in a register.
    Complex carried = x[0];
    for (std::size_t k = 0; k + 1 < size_; ++k) {
      if (pivots_[k] != k) std::swap(carried, x[pivots_[k]]);
      x[k] = carried;
      for (std::size_t row = k + 2; row <= std::min(k + reach_, size_ - 1); ++row) {
        x[row] -= entries_[place(row, k)] * x[k];
      }
      carried = x[k + 1] - entries_[place(k + 1, k)] * carried;
    }
    carried *= entries_[place(size_ - 1, size_ - 1)];
    x[size_ - 1] = carried;
    for (std::size_t k = size_ - 1; k-- > 0;) {
      Complex sum = entries_[place(k, k)] * x[k];
      for (std::size_t j = std::min(k + above_, size_ - 1); j > k + 1; --j) {
        sum -= entries_[place(k, j)] * x[j];
      }
      carried = sum - entries_[place(k, k + 1)] * carried;
      x[k] = carried;
    }
  }

 private:
  static Number narrowed(Complex value) {
    if constexpr (std::is_same_v<Number, double>) {
      return value.real();
    } else {
      return value;
    }
  }

  // Pivoting can double the band above the diagonal.
  std::size_t place(std::size_t row, std::size_t column) const {
    return 3 * reach_ * row + reach_ + column;
  }

  const Jacobian& jacobian_;
  std::size_t size_, reach_, above_ = 0;
  std::vector<Number> entries_;  // Once factorised: inverse pivots, and the rest times those.
  std::vector<std::uint32_t> pivots_;
};

/// How far from the diagonal the furthest entry lies; at least 1.
std::size_t reach_of(const Jacobian& jacobian) {
  std::size_t reach = 1;
  for (std::size_t column = 0; column < jacobian.size(); ++column) {
    reach = std::max({reach, column - jacobian.rows()[jacobian.starts()[column]],
                      jacobian.rows()[jacobian.starts()[column + 1] - 1] - column});
  }
  return reach;
}

}  // namespace

std::unique_ptr<ShiftedLu> make_shifted_lu(const Jacobian& jacobian, bool real_shift) {
  const std::size_t size = jacobian.size();
  if (const std::size_t reach = reach_of(jacobian); size > 0 && reach <= 8) {
    if (real_shift) return std::make_unique<BandLu<double>>(jacobian, reach);
    return std::make_unique<BandLu<Complex>>(jacobian, reach);
  }
  if (size > 40 && 5 * jacobian.rows().size() < size * size) {
    return std::make_unique<SparseLu>(jacobian);
  }
  return std::make_unique<DenseLu>(jacobian);
}

}  // namespace saltus
