#include <fmt/core.h>

#include <algorithm>
#include <saltus/continuous/bodies/collider.hpp>

// What handles do in a run.

namespace saltus {

Bodies::Bodies(const std::vector<Body>& members)
    : first_(members.empty() ? Body{} : members.front()), count_(members.size()) {
  for (const Body& member : members) {
    if (!scattered_.empty() && member.id <= scattered_.back()) {
      throw ModelError("bodies must be listed in the order of their declaration, and once each");
    }
    scattered_.push_back(member.id);
  }
  if (count_ > 0 && scattered_.back() - first_.id == count_ - 1) scattered_ = {};
}

Body Bodies::operator[](std::size_t index) const {
  if (index >= count_) {
    throw ModelError(fmt::format("there is no body {} among {}, counted from 0", index, count_));
  }
  const auto offset = static_cast<std::uint32_t>(index);
  return {first_.slot, scattered_.empty() ? first_.id + offset : scattered_[index]};
}

std::optional<std::size_t> Bodies::find(std::uint32_t id) const {
  if (scattered_.empty()) {
    return id >= first_.id && id - first_.id < count_ ? std::optional<std::size_t>(id - first_.id)
                                                      : std::nullopt;
  }
  const auto place = std::lower_bound(scattered_.begin(), scattered_.end(), id);
  if (place == scattered_.end() || *place != id) return std::nullopt;
  return place - scattered_.begin();
}

BallState Body::read(const Run& run) const {
  const physics::Engine& engine = physics::collider_at(run, slot).engine_with_ball(id);
  const physics::State state = engine.state(id, run.kernel().time());
  return {std::to_array(state.position.parts),
          std::to_array(state.velocity.parts),
          engine.declared_radius(id),
          engine.mass(id),
          engine.is_present(id),
          engine.is_fixed(id)};
}

void set(Run& run, Body ball, Coordinate which, double value) {
  physics::collider_at(run, ball.slot).assign(run.kernel(), ball.id, which, value);
}

std::string name_of(const Run& run, Body body) {
  return physics::collider_at(run, body.slot).engine().name(body.id);
}

}  // namespace saltus
