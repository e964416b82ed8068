#include <fmt/core.h>

#include <saltus/frontend/report/page/film_json.hpp>
#include <saltus/frontend/report/page/json.hpp>

namespace saltus::page {
namespace {

using Pose = Film::Pose;
using Keys = std::vector<Pose>;

/// Positions and times are written as whole numbers of these shares of their ranges.
constexpr double space_grain = 0x1p-15, time_grain = 0x1p-26;

/// From one key to the next an actor follows the parabola that leaves at the first's velocity.
/// That is exact under gravity and friction.
class Script {
 public:
  explicit Script(const Film& film)
      : film_(film),
        start_(film.frames.front().front().time),
        tick_(time_grain * std::max(film.frames.back().front().time - start_, 1e-290)) {
    double extent = 0;
    for (std::size_t axis = 0; axis < film.dimension; ++axis) {
      Interval range(infinity, -infinity);
      for (const std::vector<Pose>& frame : film.frames) {
        for (const Pose& pose : frame) {
          range = {std::min(range.low, pose.position[axis]),
                   std::max(range.high, pose.position[axis])};
        }
      }
      origin_[axis] = range.low;
      extent = std::max({extent, range.high - range.low, film.size[axis]});
    }
    for (const Film::Actor& actor : film.actors) extent = std::max(extent, actor.radius);
    unit_ = space_grain * (extent > 0 ? extent : 1);
  }

  /// Picks the keys from every `stride`th frame, and gives how many numbers they take.
  std::size_t choose(bool is_smooth, std::size_t stride) {
    is_smooth_ = is_smooth;
    keys_.clear();
    std::size_t count = 0;
    for (std::size_t actor = 0; actor < film_.actors.size(); ++actor) {
      count += keys_.emplace_back(without_the_predictable(poses_of(actor, stride))).size();
    }
    return count * (1 + (is_smooth ? 2 : 1) * film_.dimension);
  }

  std::string json() const {
    constexpr std::array kinds{"ball", "fixed", "segment", "halfSpace"};
    const auto vector = [this](const Film::Vector& parts) {
      return json_list(std::span(parts).first(film_.dimension), json_number);
    };
    const auto actor_json = [&, keys = keys_.data()](const Film::Actor& actor) {
      return fmt::format(R"(["{}",{},{:.5g},{},[{}]])",
                         kinds.at(static_cast<std::size_t>(actor.kind)),
                         json_text(actor.family, 40), actor.radius,
                         actor.family.empty() ? vector(actor.direction) : "null",
                         keys_json(keys[&actor - film_.actors.data()]));
    };
    return fmt::format(R"({{"size":{},"isPeriodic":{},"isSmooth":{},"leftOut":{},"start":{},)"
                       R"("tick":{},"origin":{},"unit":{},"actors":{}}})",
                       vector(film_.size), film_.periodic, is_smooth_, film_.balls_left_out, start_,
                       json_number(tick_), vector(origin_), json_number(unit_),
                       json_list(film_.actors, actor_json));
  }

 private:
  Keys poses_of(std::size_t actor, std::size_t stride) const {
    Keys poses;
    for (std::size_t i = 0; i + 1 < film_.frames.size(); i += stride) {
      poses.push_back(film_.frames[i][actor]);
    }
    if (is_smooth_ && actor < film_.hits.size()) {
      poses.insert(poses.end(), film_.hits[actor].begin(), film_.hits[actor].end());
      std::stable_sort(poses.begin(), poses.end(),
                       [](const Pose& a, const Pose& b) { return a.time < b.time; });
    }
    poses.push_back(film_.frames.back()[actor]);
    if (is_smooth_ && film_.periodic) unwrap(poses);
    return poses;
  }

  /// Lets a ball fly on through a periodic edge. The page wraps it again.
  void unwrap(Keys& poses) const {
    for (std::size_t i = 1; i < poses.size(); ++i) {
      for (std::size_t axis = 0; axis < film_.dimension; ++axis) {
        const double side = film_.size[axis];
        poses[i].position[axis] += side * std::round(bend(poses[i - 1], poses[i], axis) / side);
      }
    }
  }

  /// How far beyond `to` the actor would get if it kept its velocity.
  static double bend(const Pose& from, const Pose& to, std::size_t axis) {
    const double beyond =
        from.position[axis] + from.velocity[axis] * (to.time - from.time) - to.position[axis];
    return std::isnan(beyond) ? 0 : beyond;
  }

  Keys without_the_predictable(const Keys& poses) const {
    Keys kept{poses.front()};
    for (std::size_t i = 1; i < poses.size(); ++i) {
      const bool is_last = i + 1 == poses.size();
      if (is_last || !is_predictable(kept.back(), poses[i], poses[i + 1])) kept.push_back(poses[i]);
    }
    return kept;
  }

  bool is_predictable(const Pose& from, const Pose& pose, const Pose& to) const {
    if (pose.present != from.present) return false;
    if (!pose.present) return true;
    if (!is_smooth_) return pose.position == from.position;
    if (!to.present) return false;
    const double duration = to.time - from.time;
    if (duration == 0) return from.velocity == pose.velocity;
    const double share = (pose.time - from.time) / duration;
    for (std::size_t axis = 0; axis < film_.dimension; ++axis) {
      const double way = to.position[axis] - from.position[axis];
      const double bent = bend(from, to, axis);
      const double position = from.position[axis] + share * (way + bent * (1 - share));
      const double pace = way + bent * (1 - 2 * share);
      if (std::abs(position - pose.position[axis]) > unit_) return false;
      if (std::abs(pace - pose.velocity[axis] * duration) > 8 * unit_) return false;
      // With no velocity to go by, a slow turn would pass step by step.
      if (std::isnan(pose.velocity[axis]) && way != 0) return false;
    }
    return true;
  }

  /// Each key is the ticks since the last; then null if the actor is absent; or else its position
  /// and, in a smooth film, its bend on the way to the next.
  std::string keys_json(const Keys& keys) const {
    std::string text;
    const auto put = [&](double whole) {
      text += std::to_string(static_cast<std::int64_t>(std::clamp(whole, -1e15, 1e15))) + ",";
    };
    double ticks = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Pose& key = keys[i];
      const double earlier = std::exchange(ticks, std::round((key.time - start_) / tick_));
      put(ticks - earlier);
      if (!key.present) {
        text += "null,";
        continue;
      }
      for (std::size_t axis = 0; axis < film_.dimension; ++axis) {
        put(std::round((key.position[axis] - origin_[axis]) / unit_));
      }
      for (std::size_t axis = 0; is_smooth_ && axis < film_.dimension; ++axis) {
        put(std::round(bend(key, keys[std::min(i + 1, keys.size() - 1)], axis) / unit_));
      }
    }
    text.pop_back();
    return text;
  }

  const Film& film_;
  double start_;
  double tick_;
  Film::Vector origin_{};
  double unit_;
  bool is_smooth_ = false;
  std::vector<Keys> keys_;
};

}  // namespace

std::string film_json(const Film& film, std::size_t most_numbers) {
  if (film.actors.empty()) return "null";
  Script script(film);
  // Frames add little to a film that has every collision.
  for (const std::size_t stride : {1, 4}) {
    if (!film.hits.empty() && script.choose(true, stride) <= most_numbers) return script.json();
  }
  for (std::size_t stride = 1; stride <= film.frames.size(); stride += (stride + 1) / 2) {
    if (script.choose(false, stride) <= most_numbers) return script.json();
  }
  return "null";
}

}  // namespace saltus::page
