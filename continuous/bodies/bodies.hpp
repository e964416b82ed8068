#pragma once

#include <array>
#include <optional>
#include <saltus/core/events/event.hpp>
#include <saltus/core/run.hpp>
#include <string>
#include <vector>

namespace saltus {

/// A vector of one, two or three parts. All in one world have the same number.
using Coordinates = std::vector<Amount>;

enum class Edges : std::uint8_t { reflecting, periodic };

struct WorldOptions {
  Coordinates size;  ///< The box runs from 0 to here. Without it, space is open.
  Edges edges = Edges::reflecting;
  Coordinates gravity;
  Amount restitution = 1;  ///< Of the edges, and of all that give none.
  Amount friction = 0;     ///< A constant deceleration against the motion, as on a table.
  Amount drag = 0;         ///< Adds -drag * velocity to the acceleration.
};

struct BallOptions {
  Coordinates position;
  Coordinates velocity;
  Amount radius = 0;
  Amount mass = 1;
  std::optional<Amount> restitution;  ///< A pair uses the lower of its two.
  Amount fixed = false;
  Amount present = true;
};

/// Equal balls on a lattice, with Gaussian velocities that have no drift and exactly this
/// temperature.
struct BallsOptions {
  std::size_t count = 0;
  Amount radius = 0;
  Amount temperature = 0;
  Amount mass = 1;
  std::optional<Amount> restitution;
  Coordinates from, to;  ///< The region to fill; by default the box.
};

/// A half-space, by `point` and `normal`, or a two-sided segment in the plane, by `from` and `to`.
struct WallOptions {
  Coordinates point;   ///< May read any curve.
  Coordinates normal;  ///< Points to the open side.
  Coordinates from, to;
  std::optional<Amount> restitution;
};

enum class Coordinate : std::uint8_t { x, y, z, vx, vy, vz, present };

/// A ball at one instant.
struct BallState {
  std::array<double, 3> position;
  std::array<double, 3> velocity;
  double radius;
  double mass;
  bool present;
  bool fixed;
};

/// Names a ball or a wall. `run[body]` gives a ball's state, and needs no variable.
struct Body {
  std::uint32_t slot = 0;
  std::uint32_t id = 0;  ///< Counts the balls and walls from 0, in the order of declaration.

  BallState read(const Run& run) const;
  bool operator==(const Body&) const = default;
};

/// A ball whose coordinates are curves like any other. Actions may assign all but `speed`.
struct Ball : Body {
  Variable x, y, z, vx, vy, vz, present;
  Expr speed;
};

/// One body or several, in an order.
class Bodies {
 public:
  Bodies(Body body) : Bodies(body, 1) {}
  Bodies(const Ball& ball) : Bodies(ball, 1) {}
  Bodies(Body first, std::size_t count) : first_(first), count_(count) {}

  /// In the order of declaration, with none twice.
  explicit Bodies(const std::vector<Body>& members);

  std::size_t size() const { return count_; }
  Body first() const { return first_; }

  /// Counts from 0.
  Body operator[](std::size_t index) const;
  std::optional<std::size_t> find(std::uint32_t id) const;

 private:
  Body first_;
  std::size_t count_;
  std::vector<std::uint32_t> scattered_;  ///< Empty if the ids are consecutive.
};

/// One collision. In a handler, `first` and `second` follow the order of `on_hit`.
struct Hit {
  Body first, second;
  double impulse;                ///< The size of the momentum exchanged.
  std::array<double, 3> normal;  ///< The direction in which `first` was pushed.
  std::size_t first_index = 0;   ///< In a handler, its place among the bodies given.
  std::size_t second_index = 0;
};

using HitAction = std::function<void(Run&, const Hit&)>;

struct HitSpec {
  Bodies first, second;
  HitAction action;
  std::uint32_t turn = 0, slot = 0;
  std::optional<Label> label;
  std::string description;
};

class HitDeclaration : public EventDeclaration<HitDeclaration, HitSpec> {
 public:
  using EventDeclaration::EventDeclaration;
};

/// Declares a model's balls and walls. It points to the model, so use it before that moves, and
/// not in actions: those capture the handles that it gives.
class World {
 public:
  /// A model has one world.
  explicit World(Model& model, WorldOptions options = {});

  Ball ball(std::string name, BallOptions options);
  Bodies balls(std::string name, BallsOptions options);
  Body wall(std::string name, WallOptions options);

  /// As `ball`, with no variables until they are asked for.
  Body body(std::string name, BallOptions options);

  /// The variables of any ball. Each costs memory, and time only while something follows it.
  Ball curves(Body ball);
  Variable coordinate(Body ball, Coordinate which);
  Expr speed(Body ball);

  Variable kinetic();

  /// Collisions since the warm-up, with walls and edges too.
  Variable hits();

  /// The mean since the warm-up of (2 kinetic + virial) / (dimension * volume).
  Variable pressure();

  /// Runs the action after each collision of one of `first` with one of `second`, in its turn among
  /// the events of that instant.
  HitDeclaration on_hit(Bodies first, Bodies second, HitAction action = {});
  HitDeclaration on_hit(const Scope& scope, Bodies first, Bodies second, HitAction action = {});

 private:
  Model* model_;
};

/// Assigns one coordinate of any ball, as `run.set` does one that has a variable.
void set(Run& run, Body ball, Coordinate which, double value);

/// Members of a group are numbered from 1, as in `gas[7]`.
std::string name_of(const Run& run, Body body);

}  // namespace saltus
