#pragma once

#include <map>
#include <saltus/continuous/bodies/bodies.hpp>
#include <saltus/continuous/bodies/engine/scene.hpp>
#include <variant>

namespace saltus::physics {

struct Group {
  BallsOptions options;
  Stream stream;
};

struct Declaration {
  std::string name;
  Id first;
  std::variant<BallOptions, Group, WallOptions> options;
  std::optional<Formula> offset;  ///< Of a wall that moves: where it stands along its normal.
};

/// All that a model says of its bodies.
struct Blueprint {
  std::uint32_t slot = 0;
  WorldOptions world;
  std::size_t dimension = 0;  ///< 0 until a vector has shown it.
  Id size = 0;
  std::vector<Declaration> declarations;
  std::map<std::pair<Id, Coordinate>, Variable> coordinates;
  std::optional<Variable> kinetic, hits, pressure;
  std::vector<std::shared_ptr<const HitSpec>> handlers;

  const Declaration& declaration_of(Id id) const;
  std::string name(Id id) const;
};

/// Works out and checks the numbers of one run. Throws `SceneError`.
Scene scene_of(const Blueprint& blueprint, Run& run);

}  // namespace saltus::physics
