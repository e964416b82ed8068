#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/bodies/collider.hpp>
#include <saltus/continuous/bodies/handler.hpp>
#include <saltus/continuous/bodies/moving_wall.hpp>
#include <saltus/core/compiler.hpp>
#include <saltus/core/expression/rewrite.hpp>

namespace saltus {
namespace {

using physics::Blueprint;

struct WorldPart final : Model::Part {
  void compile(Compiler& compiler) const override {
    const Blueprint& kept =
        compiler.add<physics::Collider>(physics::Collider::Plan(*blueprint), blueprint->slot);
    physics::add_moving_walls(compiler, kept);
    // Setting up is the last initial value, so a scene that cannot be is refused before any run.
    const auto set_up = [slot = kept.slot](Run& run) {
      return static_cast<double>(physics::collider_at(run, slot).engine().size());
    };
    const Variable size = compiler.add_variable("world");
    compiler.program().symbols.initial_values.emplace_back(size, set_up);
  }

  std::optional<Blueprint> blueprint;
};

Blueprint& blueprint_of(Model& model) { return *model.part<WorldPart>().blueprint; }

void require_dimension(Blueprint& blueprint, std::string_view owner, std::string_view name,
                       const Coordinates& vector, bool needed = false) {
  if (vector.empty() && needed) throw ModelError(fmt::format("'{}' needs a '{}'", owner, name));
  if (vector.empty()) return;
  if (vector.size() > 3) {
    throw ModelError(fmt::format("the '{}' of '{}' has {} parts; there are at most 3 dimensions",
                                 name, owner, vector.size()));
  }
  if (blueprint.dimension == 0) blueprint.dimension = vector.size();
  if (vector.size() == blueprint.dimension) return;
  throw ModelError(fmt::format("the '{}' of '{}' has length {}, but the world's dimension is {}",
                               name, owner, vector.size(), blueprint.dimension));
}

Body declare(Blueprint& blueprint, physics::Declaration declaration, std::size_t count) {
  if (count > physics::most_bodies - blueprint.size) {
    throw ModelError(fmt::format("with '{}' there are over {} bodies, which is the limit",
                                 declaration.name, physics::most_bodies));
  }
  declaration.first = std::exchange(blueprint.size, blueprint.size + count);
  return {blueprint.slot, blueprint.declarations.emplace_back(std::move(declaration)).first};
}

bool may_change(const Model& model, const Coordinates& vector) {
  return std::any_of(vector.begin(), vector.end(), [&](const Amount& amount) {
    if (amount.expr() == nullptr) return false;
    const std::vector<Expr> leaves = leaves_of({amount.expr(), 1});
    return std::any_of(leaves.begin(), leaves.end(), [&](const Expr& leaf) {
      return model.info(leaf.variable()).kind != VariableInfo::Kind::parameter;
    });
  });
}

Formula offset_of(const std::string& name, const WallOptions& options) {
  Expr along, square;
  for (std::size_t axis = 0; axis < options.point.size(); ++axis) {
    const Expr* point = options.point[axis].expr();
    const Expr* normal = options.normal[axis].expr();
    if (point == nullptr || normal == nullptr) {
      throw ModelError(fmt::format(
          "'{}' moves, so its 'point' and 'normal' must be expressions, with no draw", name));
    }
    along = along + *point * *normal;
    square = square + *normal * *normal;
  }
  return Formula(along / sqrt(square));
}

Variable total(Model& model, std::optional<Variable>& known, std::string name, bool moves) {
  if (!known) known = model.add_variable({std::move(name), VariableInfo::Kind::derived, moves});
  return *known;
}

}  // namespace

World::World(Model& model, WorldOptions options) : model_(&model) {
  Blueprint blueprint{.slot = model.add_slot(), .world = std::move(options)};
  require_dimension(blueprint, "world", "size", blueprint.world.size);
  require_dimension(blueprint, "world", "gravity", blueprint.world.gravity);
  if (blueprint.world.edges == Edges::periodic && blueprint.world.size.empty()) {
    throw ModelError("a world with periodic edges needs a 'size'");
  }
  const WorldOptions& given = blueprint.world;
  if (may_change(model, given.size) || may_change(model, given.gravity) ||
      may_change(model, {given.restitution, given.friction, given.drag})) {
    throw ModelError(
        "the 'world' cannot change during a run, so it may read parameters but no state or 't'; "
        "a wall's 'point' may move, and a block may kick a ball");
  }
  std::optional<Blueprint>& known = model.part<WorldPart>().blueprint;
  if (known) throw ModelError("a model has one 'world', and this one has it already");
  known = std::move(blueprint);
}

Body World::body(std::string name, BallOptions options) {
  Blueprint& blueprint = blueprint_of(*model_);
  require_dimension(blueprint, name, "position", options.position, true);
  require_dimension(blueprint, name, "velocity", options.velocity);
  return declare(blueprint, {.name = std::move(name), .options = std::move(options)}, 1);
}

Ball World::ball(std::string name, BallOptions options) {
  return curves(body(std::move(name), std::move(options)));
}

Bodies World::balls(std::string name, BallsOptions options) {
  Blueprint& blueprint = blueprint_of(*model_);
  if (options.to.empty() && blueprint.world.size.empty()) {
    throw ModelError(fmt::format(
        "'{}' has no box to fill; give the world a 'size', or give 'from' and 'to'", name));
  }
  require_dimension(blueprint, name, "from", options.from);
  require_dimension(blueprint, name, "to", options.to);
  const std::size_t count = options.count;
  physics::Group group{std::move(options), model_->stream("balls " + name)};
  return {declare(blueprint, {.name = std::move(name), .options = std::move(group)}, count), count};
}

Body World::wall(std::string name, WallOptions options) {
  Blueprint& blueprint = blueprint_of(*model_);
  const bool is_segment = !options.from.empty() || !options.to.empty();
  if (is_segment && (!options.point.empty() || !options.normal.empty())) {
    throw ModelError(
        fmt::format("'{}' takes 'point' and 'normal', or 'from' and 'to'; not both", name));
  }
  require_dimension(blueprint, name, "point", options.point, !is_segment);
  require_dimension(blueprint, name, "normal", options.normal, !is_segment);
  require_dimension(blueprint, name, "from", options.from, is_segment);
  require_dimension(blueprint, name, "to", options.to, is_segment);
  if (is_segment && blueprint.dimension != 2) {
    throw ModelError(fmt::format(
        "'{}' is a segment, which needs two dimensions; give 'point' and 'normal'", name));
  }
  for (const Coordinates* vector : {&options.normal, &options.from, &options.to}) {
    if (!may_change(*model_, *vector)) continue;
    throw ModelError(
        fmt::format("only the 'point' of '{}' may vary; the rest may read parameters", name));
  }
  std::optional<Formula> offset;
  if (may_change(*model_, options.point)) offset = offset_of(name, options);
  return declare(blueprint, {std::move(name), 0, std::move(options), std::move(offset)}, 1);
}

Variable World::coordinate(Body ball, Coordinate which) {
  static constexpr std::array names{"x", "y", "z", "vx", "vy", "vz", "present"};
  Blueprint& blueprint = blueprint_of(*model_);
  if (ball.id >= blueprint.size) throw ModelError("the ball belongs to another world");
  if (std::holds_alternative<WallOptions>(blueprint.declaration_of(ball.id).options)) {
    throw ModelError(
        fmt::format("'{}' is a wall, and has no coordinates", blueprint.name(ball.id)));
  }
  const auto [place, is_new] = blueprint.coordinates.try_emplace({ball.id, which});
  if (is_new) {
    place->second = model_->add_variable(
        {fmt::format("{}.{}", blueprint.name(ball.id), names.at(static_cast<std::size_t>(which))),
         VariableInfo::Kind::state, which != Coordinate::present});
  }
  return place->second;
}

Expr World::speed(Body ball) {
  const Variable vx = coordinate(ball, Coordinate::vx);
  const std::size_t dimension = blueprint_of(*model_).dimension;
  if (dimension == 1) return abs(vx);
  const Expr level = square(vx) + square(coordinate(ball, Coordinate::vy));
  return sqrt(dimension == 2 ? level : level + square(coordinate(ball, Coordinate::vz)));
}

Ball World::curves(Body ball) {
  using enum Coordinate;
  const auto of = [&](Coordinate which) { return coordinate(ball, which); };
  return {ball, of(x), of(y), of(z), of(vx), of(vy), of(vz), of(present), speed(ball)};
}

Variable World::kinetic() {
  return total(*model_, blueprint_of(*model_).kinetic, "world.kinetic", true);
}

Variable World::hits() { return total(*model_, blueprint_of(*model_).hits, "world.hits", false); }

Variable World::pressure() {
  Blueprint& blueprint = blueprint_of(*model_);
  if (blueprint.world.size.empty()) {
    throw ModelError("'world.pressure' needs a volume; give the world a 'size'");
  }
  return total(*model_, blueprint.pressure, "world.pressure", false);
}

HitDeclaration World::on_hit(Bodies first, Bodies second, HitAction action) {
  return on_hit(*model_, std::move(first), std::move(second), std::move(action));
}

HitDeclaration World::on_hit(const Scope& scope, Bodies first, Bodies second, HitAction action) {
  Blueprint& blueprint = blueprint_of(*model_);
  for (const Bodies* side : {&first, &second}) {
    if (side->size() > 0 && (*side)[side->size() - 1].id >= blueprint.size) {
      throw ModelError("a body in a hit belongs to another world");
    }
  }
  const auto spec =
      std::make_shared<HitSpec>(HitSpec{std::move(first), std::move(second), std::move(action),
                                        model_->next_turn(), model_->add_slot()});
  blueprint.handlers.push_back(spec);
  model_->declare([spec, active = scope.active()](Compiler& compiler) {
    compiler.add<physics::Handler>({*spec, Condition::compile(compiler, 1.0, active)}, spec->slot);
  });
  return {*model_, spec};
}

}  // namespace saltus
