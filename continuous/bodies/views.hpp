#pragma once

#include <saltus/continuous/bodies/blueprint.hpp>
#include <saltus/continuous/bodies/engine/engine.hpp>
#include <saltus/continuous/bodies/kinetic.hpp>
#include <unordered_map>

namespace saltus::physics {

/// Shows the engine's storage as variables. A segment is made when it is read, and published only
/// if something follows it.
class Views {
 public:
  Views(Instance& instance, Component& writer, const Blueprint& blueprint);

  /// Has the engine report what these need.
  void attach(Engine& engine) const;

  std::pair<Id, Coordinate> meaning_of(const Track& track) const;
  void serve(const Kernel& kernel, const Engine& engine, Track& track);

  /// Tells readers of all that has changed since the last call.
  void publish(Kernel& kernel, Engine& engine) {
    if (!engine.changed().empty() || totals_are_watched()) publish_changes(kernel, engine);
  }

  /// The hits and the pressure count from now.
  void reset(Kernel& kernel, Engine& engine);

 private:
  struct View {
    Id id;
    Coordinate which;
    Track* track;
    std::uint64_t served = ~std::uint64_t{0};  ///< The engine's count of changes then.
    std::vector<double> terms;
    bool has_jumped = false;  ///< Since its readers were last told.
  };

  static bool is_watched(const Track* track) { return track != nullptr && track->is_watched(); }
  bool totals_are_watched() const {
    return is_watched(kinetic_) || is_watched(hits_) || is_watched(pressure_);
  }
  void publish_changes(Kernel& kernel, Engine& engine);
  void serve_watched(const Kernel& kernel, const Engine& engine, View& view);
  void serve(const Kernel& kernel, const Engine& engine, View& view);
  double pressure(const Kernel& kernel, const Engine& engine);

  std::vector<View> views_;  ///< In the order of their ids.
  std::unordered_map<const Track*, View*> by_track_;
  Track* kinetic_ = nullptr;
  Track* hits_ = nullptr;
  Track* pressure_ = nullptr;
  KineticEnergy energy_;

  Time counted_from_;
  std::uint64_t earlier_hits_ = 0;
  double earlier_integral_ = 0;
  std::uint64_t published_changes_ = 0;
};

}  // namespace saltus::physics
