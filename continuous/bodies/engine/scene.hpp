#pragma once

#include <cstdint>
#include <functional>
#include <saltus/continuous/bodies/engine/vector.hpp>
#include <saltus/core/errors.hpp>
#include <string>
#include <variant>
#include <vector>

namespace saltus::physics {

/// Numbers the spheres and barriers together, in the order of their declaration.
using Id = std::uint32_t;
inline constexpr Id nobody = ~Id{0};

/// The most spheres and barriers in one scene.
inline constexpr std::size_t most_bodies = 8'000'000;

/// The square of a length times a speed must neither overflow nor vanish.
inline constexpr double largest_number = 1e70;
inline constexpr double smallest_number = 1e-70;

/// The height of the hops that stand in for a lasting contact between curved surfaces, in radii.
inline constexpr double skin = 0.004;

/// Bodies may be placed this far into each other, in radii.
inline constexpr double allowed_overlap = 1e-9;

struct Space {
  std::size_t dimension = 3;
  Vector size;  ///< Zero for open space.
  bool periodic = false;
  Vector gravity;
  double friction = 0;
  double drag = 0;
  double restitution = 1;  ///< Of the box's edges.

  bool is_boxed() const { return size[0] > 0; }
};

struct Sphere {
  Vector position;
  Vector velocity;
  double radius = 1;
  double mass = 1;
  double restitution = 1;
  bool fixed = false;
  bool present = true;
};

/// A half-space, or with a `length` a two-sided segment that runs from `point` in `direction`.
struct Barrier {
  Vector point;
  Vector direction;  ///< A unit vector; of a half-space, the normal on its open side.
  double length = 0;
  double restitution = 1;
  bool moves = false;

  bool is_segment() const { return length > 0; }
};

/// A sphere or barrier is wrong, or in another's way. Nobody stands for the space.
class SceneError : public ModelError {
 public:
  SceneError(const std::string& message, Id id) : ModelError(message), culprit(id) {}

  Id culprit;
};

/// The numbers from which a run of the bodies starts.
struct Scene {
  Space space;
  std::vector<std::variant<Sphere, Barrier>> things;
  std::function<std::string(Id)> name;  ///< For messages.
};

}  // namespace saltus::physics
