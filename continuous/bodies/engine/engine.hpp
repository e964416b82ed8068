#pragma once

#include <saltus/continuous/bodies/engine/approach.hpp>
#include <saltus/continuous/bodies/engine/basis.hpp>
#include <saltus/continuous/bodies/engine/grid.hpp>
#include <saltus/continuous/bodies/engine/records.hpp>
#include <saltus/continuous/bodies/engine/scan.hpp>
#include <saltus/continuous/bodies/engine/tournament.hpp>
#include <saltus/core/time.hpp>
#include <utility>

namespace saltus::physics {

/// Hard spheres from event to event, with one pending event for each. It knows nothing of models.
/// Only events and edits change it, so reading it at any time leaves every bit alone.
class Engine {
 public:
  /// Throws `SceneError` for spheres that start inside something. Walls start at rest.
  Engine(Scene scene, const Time& time, bool sliced);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  Time next_time() const { return epoch_ + queue_.first_time(); }

  /// Who collides in the next event; nobody if it is no collision.
  std::array<Id, 2> next_pair() const {
    const Record& body = bodies_[queue_.first()];
    if (body.next != Next::hit) return {nobody, nobody};
    return {queue_.first(), body.partner};
  }

  /// Runs the next event, and gives its collisions. They last until the next.
  std::span<const Collision> step();

  /// Time slicing: moves everything to `time`, then resolves the overlaps.
  std::span<const Collision> tick(const Time& time);

  /// Time slicing: whether an event would come if all went on as it is.
  bool has_future();

  /// Puts a sphere somewhere, or takes it away. Check all placed together with `require_clear`.
  void place(const Time& time, Id id, const Vector& position, const Vector& velocity, bool present);
  void require_clear(Id id);

  /// A moving wall stands this far along its normal, as a polynomial in the time since `time`.
  void move_wall(const Time& time, Id id, Polynomial offset, double duration);

  std::size_t size() const { return bodies_.size(); }
  const Space& space() const { return space_; }
  std::string name(Id id) const;
  bool is_sphere(Id id) const { return bodies_[id].role != Role::other; }
  bool is_present(Id id) const { return bodies_[id].present; }
  bool is_fixed(Id id) const { return bodies_[id].role == Role::fixed; }
  bool moves(Id id) const { return bodies_[id].role == Role::mobile && is_present(id); }
  bool is_asleep(Id id) const { return bodies_[id].asleep; }
  double radius(Id id) const { return motions_[id].radius(); }
  double declared_radius(Id id) const {
    return std::max(radius(id), footings_.empty() ? 0 : footings_[id].full_radius);
  }
  double mass(Id id) const { return bodies_[id].mass; }

  /// A present sphere's course from its last change, and the time of that.
  std::pair<Course, Time> flight(Id id) const;

  Barrier barrier(Id id, const Time& time) const;

  /// An absent sphere keeps its position and velocity.
  State state(Id id, const Time& time) const;

  /// From now on `changed` lists the sphere when its course changes.
  void watch(Id id) { bodies_[id].watched = true; }
  std::span<const Id> changed() const { return changed_; }
  void clear_changed();
  std::uint64_t changes_when_listed() const { return changes_when_listed_; }  ///< At that clearing.

  /// How often any course has changed.
  std::uint64_t changes() const { return changes_; }
  Time last_change() const { return epoch_ + last_change_; }
  std::uint64_t hits() const { return hits_; }
  std::uint64_t events() const { return events_; }

  /// The integral over time of twice the kinetic energy plus the virial, if asked for at the start.
  void track_pressure() { tracks_pressure_ = true; }
  double pressure_integral(const Time& time) const;

 private:
  // engine.cpp: setting up.
  void add(const Sphere& sphere);
  void add(const Barrier& barrier);
  void add_wall(const Barrier& barrier, Id shown);
  void add_edges_and_images();
  void start();
  void lay_out_grid();
  double kinetic_integral(Id id, double until) const;

  // stepping.cpp
  void drop_void_hits();
  void fetch_ahead(Id id);
  void keep_house();
  void refit_grid();
  [[noreturn]] void fail_stuck(Id id, Id other) const;

  // prediction.cpp
  void predict(Id id);
  void replace_void_hit(Id id);
  void look(Id id, Id* candidates_end);
  double time_to_leave(Id id, const State& state);
  double time_to_leave_curved(Id id, const State& state);
  void look_at_spheres(Id id, std::span<const Id> others, bool skip_free, double limit);
  void look_at_walls(Id id, std::span<const Wall> walls, double limit);
  void note_hit(Id id, double span, Id other);
  void book_first(Id id, double time, Next other);
  void cross(Id id);

  // impacts.cpp
  void hit_sphere(Id id, Id other);
  void hit_wall(Id id, Wall& wall);
  Vector rebound(const Impact& impact);
  std::uint32_t count_rattle(Id id, double lasting);
  void ease_jam(Id id, double smaller_radius, double hop);
  bool is_rattling(Id id) const;
  bool comes_to_lie(Id id, Id carrier, const Vector& direction);
  void push_apart(Id id, Id other, const State& a, const State& b, const Vector& change);
  void report(Id id, Id other, double impulse, const Vector& normal);
  double reduced_mass(Id id, Id other) const;

  // pooling.cpp
  bool is_collapsing(const Impact& impact);
  Id next_in_row(Id id, const Vector& direction);
  std::array<Id, 2> find_row(Id id, const Vector& direction);
  bool pool_row(Id id, const Vector& direction);

  // resting.cpp
  void choose_forces(Id id);
  Basis stand_on_walls(Id id);
  bool mount(Id id);
  bool bears(Id id, const Vector& direction) const;
  double time_to_lose_footing(Id id, const Basis& basis) const;
  void release_riders();
  void rethink(Id id);

  // sleeping.cpp
  void review();
  void book_review(double radius);
  bool is_at_rest(std::span<const Id> island);
  bool is_propped(Id id);
  bool is_near(const Wall& wall, const Vector& position, double radius) const;
  void find_island(Id id);
  void wake(Id id);
  void wake_around(Id id);
  std::span<const Id> touching(Id id);

  // editing.cpp
  void catch_up(const Time& time);
  void require_clear_of_walls(Id id) const;
  void require_gap(Id id, Id other, double gap, double blur) const;

  // slicing.cpp
  void drift(Id id);
  void separate(Id id, Id other);
  void separate(Id id, const Wall& wall);

  // motion.hpp: what all of these share.
  Push push_on(Id id) const;
  Course course(Id id) const;
  Course course_now(Id id) const;
  State state_now(Id id) const;
  Noise noise_of(Id id, const State& state) const;
  Contact contact(const Wall& wall, const Vector& position, double radius) const;
  std::span<const Id> neighbours(Id id);
  Vector wrapped(Vector position) const;
  void redirect(Id id, const Vector& position, const Vector& velocity);
  void launch(Id id);
  void announce(Id id);
  void prefetch(Id id) const;
  void list_as_changed(Id id);
  void relocate(Id id, const Cell& cell);

  Space space_;
  Medium medium_;
  std::function<std::string(Id)> name_;
  Id declared_;  ///< Edges, images of segments and the reviewer follow the scene's own ids.
  Id reviewer_ = nobody;
  bool sliced_;
  bool tracks_pressure_ = false;
  bool pressing_ = false;  ///< Gravity or a moving wall can press a sphere against something.

  std::pmr::vector<Motion> motions_{large_page_resource()};
  std::pmr::vector<Record> bodies_{large_page_resource()};
  std::vector<std::uint32_t> versions_;  ///< Of each course. Apart, so that they stay in the cache.
  std::vector<Footing> footings_;        ///< Empty in an elastic world without forces.
  std::vector<Push> pushes_;             ///< Empty unless a wall moves.
  std::vector<Wall> walls_;
  std::vector<Vector> images_;  ///< The shifts under which another sphere may be met.
  Grid grid_;
  Tournament queue_{1};

  // Times are counted from a recent epoch, so that a late clock costs no accuracy.
  Time epoch_;
  double elapsed_ = 0;  ///< From the start to the epoch.
  double now_ = 0;
  double last_change_ = 0;
  Burst instant_;

  double top_speed_ = 0;
  double pressure_integral_ = 0;
  std::uint64_t events_ = 0;
  std::uint64_t hits_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t changes_when_listed_ = 0;
  std::uint64_t next_housekeeping_ = 0;
  std::uint64_t candidates_seen_ = 0;  ///< Since the grid was laid out.
  std::uint32_t reviews_ = 1;

  std::array<Id, 3> coming_{};  ///< Spheres whose events are near, the latest found first.

  std::vector<Collision> collisions_;
  std::vector<Id> changed_;
  std::vector<Id> candidates_;
  std::vector<Id> carriers_;  ///< Changed, and their riders are yet to follow.
  std::vector<Id> nearby_;
  std::vector<Id> riders_;
  std::vector<Id> island_;
  std::vector<Pool> pools_;
  std::vector<Constraint> constraints_;
  std::vector<std::uint32_t> touched_walls_;
};

}  // namespace saltus::physics
