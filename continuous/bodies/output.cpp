#include <fmt/core.h>

#include <saltus/continuous/bodies/collider.hpp>
#include <saltus/continuous/bodies/output.hpp>
#include <saltus/core/data/csv.hpp>

namespace saltus {
namespace {

std::string joined(const std::array<double, 3>& parts, char separator) {
  return fmt::format("{1}{0}{2}{0}{3}", separator, parts[0], parts[1], parts[2]);
}

/// The declaration's name without its indices, as one word.
std::string species_of(const physics::Declaration& declaration) {
  std::string word = declaration.name.substr(0, declaration.name.find('['));
  for (char& letter : word) {
    if (static_cast<unsigned char>(letter) <= ' ' || letter == '"') letter = '_';
  }
  return word.empty() ? "ball" : word;
}

}  // namespace

bool has_bodies(const Run& run) { return physics::collider_of(run) != nullptr; }

Snapshot snapshot(const Run& run) {
  physics::Collider* collider = physics::collider_of(run);
  if (collider == nullptr) return {};
  const physics::Engine& engine = collider->engine();
  const physics::Space& space = engine.space();
  Snapshot now{space.dimension, std::to_array(space.size.parts), space.periodic};
  for (Body body{collider->blueprint().slot}; body.id < collider->blueprint().size; ++body.id) {
    if (engine.is_sphere(body.id)) {
      now.balls.emplace_back(body, run[body]);
      continue;
    }
    const physics::Barrier wall = engine.barrier(body.id, run.kernel().time());
    const physics::Vector direction = wall.direction * (wall.is_segment() ? wall.length : 1);
    now.walls.push_back(
        {std::to_array(wall.point.parts), std::to_array(direction.parts), wall.is_segment()});
  }
  return now;
}

void observe_collisions(Run& run, std::function<void(const Run&, const Hit&)> observer) {
  if (physics::Collider* collider = physics::collider_of(run))
    collider->observe(std::move(observer));
}

void log_collisions(Run& run, std::function<void(std::string_view)> write) {
  if (!has_bodies(run)) return;
  write("time,first,second,impulse,x,y,z,nx,ny,nz\n");
  observe_collisions(run, [write = std::move(write)](const Run& seen, const Hit& hit) {
    write(fmt::format("{},{},{},{},{},{}\n", seen.now(), csv_field(name_of(seen, hit.first)),
                      csv_field(name_of(seen, hit.second)), hit.impulse,
                      joined(seen[hit.first].position, ','), joined(hit.normal, ',')));
  });
}

std::string xyz_frame(const Run& run) {
  physics::Collider* collider = physics::collider_of(run);
  if (collider == nullptr) return "";
  Snapshot now = snapshot(run);
  std::erase_if(now.balls, [](const auto& ball) { return !ball.second.present; });
  std::string frame = fmt::format("{}\n", now.balls.size());
  if (now.size[0] > 0) {
    // A cell needs a volume, so an axis that the world lacks is one unit thick.
    const auto side = [&](std::size_t axis) { return axis < now.dimension ? now.size[axis] : 1; };
    const auto wraps = [&](std::size_t axis) {
      return now.periodic && axis < now.dimension ? 'T' : 'F';
    };
    frame += fmt::format(R"(Lattice="{} 0 0 0 {} 0 0 0 {}" pbc="{} {} {}" )", side(0), side(1),
                         side(2), wraps(0), wraps(1), wraps(2));
  }
  frame += fmt::format(
      "Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1 Time={}\n", run.now());
  for (const auto& [body, ball] : now.balls) {
    frame += fmt::format("{} {} {} {} {} {}\n",
                         species_of(collider->blueprint().declaration_of(body.id)),
                         joined(ball.position, ' '), joined(ball.velocity, ' '), ball.radius,
                         ball.mass, body.id + 1);
  }
  return frame;
}

}  // namespace saltus
