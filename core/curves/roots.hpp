#pragma once

#include <array>
#include <saltus/core/curves/polynomial.hpp>
#include <saltus/core/expression/series.hpp>

namespace saltus {

/// A value is zero to within round-off below this share of the size of its terms.
inline constexpr double round_off = 4 * epsilon;

/// Roots in rising order.
class Roots {
 public:
  void push_back(double root) { roots_[count_++] = root; }
  const double* begin() const { return roots_.data(); }
  const double* end() const { return roots_.data() + count_; }
  std::size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }

 private:
  Row<double> roots_;
  std::size_t count_ = 0;
};

/// Every point in (0, limit) at which the polynomial changes sign. The limit may be infinite.
Roots sign_changes(Polynomial terms, double limit);

/// Every point in (0, limit) at which the polynomial has a maximum or a minimum.
Roots turning_points(Polynomial terms, double limit);

struct Root {
  double at = infinity;
  bool is_last = false;  ///< The sign changes there, and never again up to the limit.
};

/// The first root in (0, limit], if there is one. A root at 0 is divided out. Turning back within
/// `noise` and round-off of zero counts as one root, at the turning point.
Root find_root(Polynomial terms, double limit, double noise = 0);

/// The same, as a time or infinity.
inline double first_root(Polynomial terms, double limit, double noise = 0) {
  return find_root(terms, limit, noise).at;
}

}  // namespace saltus
