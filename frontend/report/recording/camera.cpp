#include <saltus/frontend/report/recording/camera.hpp>

namespace saltus::page {
namespace {

constexpr std::size_t most_balls = 5000, most_walls = 1000;
constexpr std::size_t most_poses_in_frames = 400'000, most_hits = 150'000;
constexpr std::size_t fewest_frames = 16, most_frames = 1024;

Film::Pose pose_of(const BallState& ball, double time) {
  return {time, ball.position, ball.velocity, ball.present};
}

}  // namespace

// A run that stops long before its end time still fills its frames.
Camera::Camera(Run& run, double span, Film& film)
    : Watcher(run), film_(film), gap_(span > 0 && span < infinity ? span / 0x1p15 : 0x1p-30) {
  observe_collisions(run, [this](const Run& /*run*/, const Hit& hit) {
    note_hit(hit.first);
    note_hit(hit.second);
  });
}

void Camera::predict(Kernel& kernel, Change /*change*/) {
  take_frame();
  std::vector<std::vector<Film::Pose>>& frames = film_.frames;
  if (frames.size() > most_frames_) {
    for (std::size_t i = 1; 2 * i < frames.size(); ++i) frames[i] = std::move(frames[2 * i]);
    frames.resize((frames.size() + 1) / 2);
    gap_ = (kernel.now() - kernel.options().from) / static_cast<double>(frames.size() - 1);
  }
  wake_in(gap_);
}

void Camera::finish() {
  if (!film_.frames.empty()) take_frame();
}

void Camera::cast(const Snapshot& first) {
  using Kind = Film::Actor::Kind;
  film_ = {first.dimension, first.size, first.periodic};
  for (const auto& [body, ball] : first.balls) {
    if (ball_ids_.size() == most_balls) break;
    const std::string name = name_of(run(), body);
    film_.actors.push_back(
        {ball.fixed ? Kind::fixed : Kind::ball, name.substr(0, name.find('[')), ball.radius});
    ball_ids_.push_back(body.id);
  }
  film_.balls_left_out = first.balls.size() - ball_ids_.size();
  film_.hits.resize(ball_ids_.size());
  for (std::size_t i = 0; i < std::min(first.walls.size(), most_walls); ++i) {
    const Snapshot::Wall& wall = first.walls[i];
    film_.actors.push_back(
        {.kind = wall.is_segment ? Kind::segment : Kind::half_space, .direction = wall.direction});
  }
  const std::size_t bodies = first.balls.size() + first.walls.size() + 1;
  most_frames_ = std::clamp(most_poses_in_frames / bodies, fewest_frames, most_frames) / 2 * 2;
}

void Camera::take_frame() {
  const Snapshot now = snapshot(run());
  if (film_.frames.empty()) cast(now);
  std::vector<Film::Pose>& frame = film_.frames.emplace_back();
  frame.reserve(film_.actors.size());
  for (std::size_t i = 0; i < ball_ids_.size(); ++i) {
    frame.push_back(pose_of(now.balls[i].second, run().now()));
  }
  for (std::size_t i = 0; frame.size() < film_.actors.size(); ++i) {
    frame.push_back(
        {run().now(), now.walls[i].point, {not_a_number, not_a_number, not_a_number}, true});
  }
}

void Camera::note_hit(Body body) {
  if (film_.hits.empty()) return;
  const auto place = std::lower_bound(ball_ids_.begin(), ball_ids_.end(), body.id);
  if (place == ball_ids_.end() || *place != body.id) return;
  const auto actor = static_cast<std::size_t>(place - ball_ids_.begin());
  if (film_.actors[actor].kind == Film::Actor::Kind::fixed) return;
  film_.hits[actor].push_back(pose_of(run()[body], run().now()));
  if (++hit_count_ > most_hits) film_.hits.clear();
}

}  // namespace saltus::page
