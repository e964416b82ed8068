#pragma once

#include <array>
#include <functional>
#include <saltus/core/curves/segment.hpp>
#include <saltus/core/tolerance.hpp>

namespace saltus {

/// Stands in for a function that can only be sampled, by one Chebyshev interpolant after another.
/// A piece is halved until its series has died out, and the next one tries twice its length.
/// A feature that falls between the samples of a calm piece is not seen.
class Proxy {
 public:
  static constexpr std::size_t degree = 14;

  /// The next piece from `start`, ending no later than `limit`. The function takes the age.
  /// The tolerance is relative to the largest size seen lately.
  Segment fit(const std::function<double(double)>& function, const Time& start, const Time& limit,
              const Tolerance& tolerance);

  /// Pieces in a row that met the tolerance at no length: one at a jump, many for noise.
  int misfits() const { return misfits_; }

 private:
  std::array<double, degree + 1> terms_{};
  double length_ = 0;
  double size_ = 0;
  int misfits_ = 0;
};

}  // namespace saltus
