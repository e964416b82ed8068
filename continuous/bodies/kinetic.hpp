#pragma once

#include <saltus/continuous/bodies/engine/engine.hpp>
#include <saltus/core/kernel/kernel.hpp>

namespace saltus::physics {

/// The kinetic energy of all the spheres, as a curve.
class KineticEnergy {
 public:
  /// Adds it up anew if anything has changed. The terms last until the next change.
  const Segment& segment(const Kernel& kernel, const Engine& engine);

  /// For when every change is wanted: adds up anew only around the engine's list of changed
  /// spheres, so that a collision costs little more in a large scene. The bits are the same.
  void follow(const Kernel& kernel, Engine& engine);

 private:
  /// The energy of some spheres, as a quadratic in the time since the last of them changed course.
  struct Share {
    Time origin{-infinity};
    std::array<double, 3> terms{};

    Share operator+(const Share& other) const;
  };

  void add_up(const Kernel& kernel, const Engine& engine);
  void add_up_curved(const Engine& engine, bool pushed);
  void add_up_block(const Engine& engine, std::size_t block);
  void show_total();

  Segment segment_;
  Row<double> terms_{};
  std::uint64_t changes_ = ~std::uint64_t{0};  ///< The engine's count when it was last right.
  bool is_quadratic_ = false;
  bool watches_ = false;
  std::vector<Share> tree_;  ///< Each is the sum of two, and the second half are blocks of spheres.
};

}  // namespace saltus::physics
