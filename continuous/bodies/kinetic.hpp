#pragma once

#include <saltus/continuous/bodies/engine/engine.hpp>
#include <saltus/core/kernel/kernel.hpp>

namespace saltus::physics {

/// The kinetic energy of all the spheres, as a curve.
class KineticEnergy {
 public:
  /// Adds it up anew if anything has changed. The terms last until the next change.
  const Segment& segment(const Kernel& kernel, const Engine& engine);

  /// For when every change is wanted: corrects the sum for the engine's list of changed spheres,
  /// so that a collision costs no more in a large scene.
  void follow(const Kernel& kernel, Engine& engine);

 private:
  /// One sphere's energy, as a quadratic in the time since `origin_`.
  using Share = std::array<double, 3>;

  void add_up(const Kernel& kernel, const Engine& engine);
  Share share_of(const Engine& engine, Id id) const;

  Segment segment_;
  Row<double> terms_{};
  Time origin_;
  std::uint64_t changes_ = ~std::uint64_t{0};  ///< The engine's count when it was last right.
  bool is_quadratic_ = false;
  std::vector<Share> shares_;  ///< Empty until it follows.
  double turnover_ = 0;        ///< The size of all corrections since it was added up.
};

}  // namespace saltus::physics
