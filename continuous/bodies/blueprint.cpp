#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/bodies/blueprint.hpp>
#include <saltus/continuous/bodies/lattice.hpp>

namespace saltus::physics {
namespace {

/// Turns declarations into numbers, one at a time.
class Builder {
 public:
  Builder(const Blueprint& blueprint, Run& run) : run_(run) {
    scene_.things.reserve(blueprint.size);
    scene_.name = [&blueprint](Id id) { return blueprint.name(id); };
    add(blueprint.world, std::max<std::size_t>(blueprint.dimension, 1));
    for (const Declaration& declaration : blueprint.declarations) {
      declaration_ = &declaration;
      std::visit([this](const auto& options) { add(options); }, declaration.options);
    }
  }

  Scene take() { return std::move(scene_); }

 private:
  [[noreturn]] void refuse(const std::string& message) const {
    throw SceneError(message, declaration_ != nullptr ? declaration_->first : nobody);
  }

  std::string subject() const {
    return declaration_ != nullptr ? fmt::format("'{}'", declaration_->name) : "the world";
  }

  double number(const char* name, const Amount& amount, double low, double high) const {
    const double value = amount(run_);
    if (value >= low && value <= high) return value;
    std::string wanted = fmt::format("from {} to {}", low, high);
    if (low == smallest_number && value <= 0) wanted = "above 0";
    if (low == 0 && high == largest_number && value < 0) wanted = "0 or more";
    refuse(fmt::format("the {} of {} is {}; it must be {}", name, subject(), value, wanted));
  }

  Vector vector(const char* name, const Coordinates& amounts, double low = -largest_number) const {
    Vector value;
    for (std::size_t axis = 0; axis < amounts.size(); ++axis) {
      value[axis] = number(name, amounts[axis], low, largest_number);
    }
    return value;
  }

  double restitution(const std::optional<Amount>& amount) const {
    return amount ? number("restitution", *amount, 0, 1) : scene_.space.restitution;
  }

  double radius(const Amount& amount) const {
    const double value = number("radius", amount, smallest_number, largest_number);
    const Space& space = scene_.space;
    for (std::size_t axis = 0; space.periodic && axis < space.dimension; ++axis) {
      if (2 * value < space.size[axis]) continue;
      refuse(fmt::format("{} is {} across, and would touch itself in a periodic box of {}",
                         subject(), 2 * value, space.size[axis]));
    }
    return value;
  }

  void add(const WorldOptions& options, std::size_t dimension) {
    scene_.space = {dimension,
                    vector("size", options.size, smallest_number),
                    options.edges == Edges::periodic,
                    vector("gravity", options.gravity),
                    number("friction", options.friction, 0, largest_number),
                    number("drag", options.drag, 0, largest_number),
                    restitution(options.restitution)};
    if (scene_.space.friction > 0 && scene_.space.gravity != Vector{}) {
      refuse("'friction' is that of a level table, so it cannot go with 'gravity'; 'drag' can");
    }
  }

  void add(const BallOptions& options) {
    const Sphere sphere{vector("position", options.position),
                        vector("velocity", options.velocity),
                        radius(options.radius),
                        number("mass", options.mass, smallest_number, largest_number),
                        restitution(options.restitution),
                        options.fixed(run_) != 0,
                        options.present(run_) != 0};
    if (sphere.fixed && sphere.velocity != Vector{}) {
      refuse(fmt::format("{} is fixed, so it can have no velocity", subject()));
    }
    scene_.things.emplace_back(sphere);
  }

  void add(const Group& group) {
    const BallsOptions& options = group.options;
    const Space& space = scene_.space;
    Sphere sphere{.radius = radius(options.radius),
                  .mass = number("mass", options.mass, smallest_number, largest_number),
                  .restitution = restitution(options.restitution)};
    const double temperature = number("temperature", options.temperature, 0, largest_number);
    const Region region{vector("from", options.from),
                        options.to.empty() ? space.size : vector("to", options.to)};
    const std::vector<Vector> positions = lattice(space, region, options.count, sphere.radius);
    if (positions.size() < options.count) {
      refuse(fmt::format("the {} balls of {}, of radius {}, do not fit on a lattice in {}",
                         options.count, subject(), sphere.radius,
                         options.to.empty() ? "the box" : "their region"));
    }
    const std::vector<Vector> velocities = thermal_velocities(
        run_[group.stream], space.dimension, options.count, temperature / sphere.mass);
    for (std::size_t k = 0; k < options.count; ++k) {
      sphere.position = positions[k];
      sphere.velocity = velocities[k];
      scene_.things.emplace_back(sphere);
    }
  }

  void add(const WallOptions& options) {
    const bool is_segment = !options.from.empty();
    const Vector point = is_segment ? vector("from", options.from) : vector("point", options.point);
    const Vector way =
        is_segment ? vector("to", options.to) - point : vector("normal", options.normal);
    if (length(way) < smallest_number) {
      refuse(fmt::format("the {} of {} is zero", is_segment ? "length" : "normal", subject()));
    }
    scene_.things.emplace_back(Barrier{point, way / length(way), is_segment ? length(way) : 0,
                                       restitution(options.restitution),
                                       declaration_->offset.has_value()});
  }

  Run& run_;
  Scene scene_;
  const Declaration* declaration_ = nullptr;
};

}  // namespace

const Declaration& Blueprint::declaration_of(Id id) const {
  const auto is_earlier = [&](const Declaration& declaration) { return declaration.first <= id; };
  return *std::prev(std::partition_point(declarations.begin(), declarations.end(), is_earlier));
}

std::string Blueprint::name(Id id) const {
  const Declaration& declaration = declaration_of(id);
  if (!std::holds_alternative<Group>(declaration.options)) return declaration.name;
  return fmt::format("{}[{}]", declaration.name, id - declaration.first + 1);
}

Scene scene_of(const Blueprint& blueprint, Run& run) { return Builder(blueprint, run).take(); }

}  // namespace saltus::physics
