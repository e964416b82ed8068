#pragma once

#include <saltus/continuous/bodies/output.hpp>
#include <saltus/frontend/report/recording/watcher.hpp>

namespace saltus::page {

/// What the bodies of one run did, in bounded memory.
struct Film {
  using Vector = std::array<double, 3>;

  struct Actor {
    enum class Kind : std::uint8_t { ball, fixed, segment, half_space };
    Kind kind;
    std::string family;  ///< A ball's name, without its indices.
    double radius = 0;
    Vector direction{};  ///< A wall's: see `Snapshot::Wall`.
  };

  struct Pose {
    double time;
    Vector position;
    Vector velocity;  ///< Not known for a wall, and so not a number.
    bool present;
  };

  std::size_t dimension = 0;
  Vector size{};
  bool periodic = false;
  std::size_t balls_left_out = 0;
  std::vector<Actor> actors;
  std::vector<std::vector<Pose>> frames;  ///< At even times; each has a pose for each actor.
  /// Of each ball, after each of its collisions. Empty if there were too many.
  std::vector<std::vector<Pose>> hits;
};

/// Films a run's bodies. As its end is not known, frames come half as often whenever they fill up.
class Camera final : public Watcher {
 public:
  /// `span` is how long the run may last.
  Camera(Run& run, double span, Film& film);

  void predict(Kernel& kernel, Change change) override;
  void finish() override;

 private:
  void cast(const Snapshot& first);
  void take_frame();
  void note_hit(Body body);

  Film& film_;
  double gap_;
  std::size_t most_frames_ = 0;
  std::size_t hit_count_ = 0;
  std::vector<std::uint32_t> ball_ids_;  ///< Of the first actors, rising.
};

}  // namespace saltus::page
