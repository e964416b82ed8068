#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <queue>
#include <vector>

namespace saltus {

/// The textbook event-driven gas: spheres of unit diameter and mass in a periodic cube, linked
/// cells, and every prediction on one heap.
class PlainGas {
 public:
  using Point = std::array<double, 3>;

  PlainGas(double side, const std::vector<Point>& positions, const std::vector<Point>& velocities)
      : side_(side),
        cells_(static_cast<int>(side)),
        width_(side / cells_),
        heads_(static_cast<std::size_t>(cells_) * cells_ * cells_, none),
        spheres_(positions.size()) {
    for (int id = 0; id < count(); ++id) {
      Sphere& sphere = spheres_[id] = {positions[id], velocities[id]};
      for (int axis = 0; axis < 3; ++axis) {
        sphere.cell[axis] = static_cast<int>(sphere.position[axis] / width_);
      }
      link(id);
    }
    for (int id = 0; id < count(); ++id) predict(id);
  }

  void run_until(double time) {
    while (events_.top().time <= time) {
      const Event event = events_.top();
      events_.pop();
      if (spheres_[event.id].hits != event.hits) continue;
      now_ = event.time;
      if (event.other < 0) {
        cross(event.id, ~event.other / 2, ~event.other % 2 == 1 ? 1 : -1);
      } else if (spheres_[event.other].hits == event.other_hits) {
        collide(event.id, event.other);
      }
    }
  }

  double hits() const { return static_cast<double>(hits_); }

  double kinetic() const {
    double total = 0;
    for (const Sphere& sphere : spheres_) total += dot(sphere.velocity, sphere.velocity) / 2;
    return total;
  }

 private:
  static constexpr int none = -1;

  struct Sphere {
    Point position, velocity;
    double time = 0;
    std::array<int, 3> cell{};
    int hits = 0;
    int next = none, previous = none;
  };

  struct Event {
    double time;
    int id;
    int other;  ///< For an exit, the complement of the face's number.
    int hits, other_hits;

    bool operator<(const Event& event) const { return time > event.time; }
  };

  static double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }
  int count() const { return static_cast<int>(spheres_.size()); }
  int& head(const std::array<int, 3>& cell) {
    return heads_[(cell[0] * cells_ + cell[1]) * cells_ + cell[2]];
  }

  void link(int id) {
    Sphere& sphere = spheres_[id];
    int& first = head(sphere.cell);
    sphere.previous = none;
    sphere.next = first;
    if (first != none) spheres_[first].previous = id;
    first = id;
  }

  void unlink(const Sphere& sphere) {
    (sphere.previous == none ? head(sphere.cell) : spheres_[sphere.previous].next) = sphere.next;
    if (sphere.next != none) spheres_[sphere.next].previous = sphere.previous;
  }

  void advance(Sphere& sphere) const {
    for (int axis = 0; axis < 3; ++axis)
      sphere.position[axis] += sphere.velocity[axis] * (now_ - sphere.time);
    sphere.time = now_;
  }

  void predict(int id, std::array<int, 3> low = {-1, -1, -1}, std::array<int, 3> high = {1, 1, 1}) {
    predict_exit(id);
    const std::array<int, 3> home = spheres_[id].cell;
    std::array<int, 3> cell{};
    Point shift{};
    const auto step = [&](int axis, int by) {
      const int index = home[axis] + by;
      const int turns = index < 0 ? -1 : (index >= cells_ ? 1 : 0);
      cell[axis] = index - turns * cells_;
      shift[axis] = turns * side_;
    };
    for (int i = low[0]; i <= high[0]; ++i) {
      step(0, i);
      for (int j = low[1]; j <= high[1]; ++j) {
        step(1, j);
        for (int k = low[2]; k <= high[2]; ++k) {
          step(2, k);
          for (int other = head(cell); other != none; other = spheres_[other].next) {
            if (other != id) predict_hit(id, other, shift);
          }
        }
      }
    }
  }

  void predict_exit(int id) {
    const Sphere& sphere = spheres_[id];
    double first = std::numeric_limits<double>::infinity();
    int face = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int upward = sphere.velocity[axis] > 0 ? 1 : 0;
      const double span =
          ((sphere.cell[axis] + upward) * width_ - sphere.position[axis]) / sphere.velocity[axis];
      if (span < first) {
        first = span;
        face = 2 * axis + upward;
      }
    }
    events_.push({now_ + first, id, ~face, sphere.hits, 0});
  }

  void predict_hit(int id, int other, const Point& shift) {
    const Sphere& a = spheres_[id];
    const Sphere& b = spheres_[other];
    Point offset, velocity;
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] =
          b.position[axis] + b.velocity[axis] * (now_ - b.time) + shift[axis] - a.position[axis];
      velocity[axis] = b.velocity[axis] - a.velocity[axis];
    }
    const double closing = -dot(offset, velocity);
    if (closing <= 0) return;
    const double excess = dot(offset, offset) - 1;
    const double square = closing * closing - dot(velocity, velocity) * excess;
    if (square <= 0) return;
    events_.push({now_ + excess / (closing + std::sqrt(square)), id, other, a.hits, b.hits});
  }

  void cross(int id, int axis, int way) {
    Sphere& sphere = spheres_[id];
    advance(sphere);
    unlink(sphere);
    int& index = sphere.cell[axis] += way;
    if (index < 0 || index == cells_) {
      index -= way * cells_;
      sphere.position[axis] -= way * side_;
    }
    link(id);
    std::array<int, 3> low{-1, -1, -1}, high{1, 1, 1};
    low[axis] = high[axis] = way;
    predict(id, low, high);
  }

  void collide(int id, int other) {
    Sphere& a = spheres_[id];
    Sphere& b = spheres_[other];
    advance(a);
    advance(b);
    Point offset, velocity;
    for (int axis = 0; axis < 3; ++axis) {
      offset[axis] = b.position[axis] - a.position[axis];
      offset[axis] -= side_ * std::nearbyint(offset[axis] / side_);
      velocity[axis] = b.velocity[axis] - a.velocity[axis];
    }
    const double exchange = dot(offset, velocity) / dot(offset, offset);
    for (int axis = 0; axis < 3; ++axis) {
      a.velocity[axis] += exchange * offset[axis];
      b.velocity[axis] -= exchange * offset[axis];
    }
    ++a.hits;
    ++b.hits;
    ++hits_;
    predict(id);
    predict(other);
  }

  double side_;
  int cells_;
  double width_;
  std::vector<int> heads_;
  std::vector<Sphere> spheres_;
  std::priority_queue<Event> events_;
  double now_ = 0;
  std::uint64_t hits_ = 0;
};

}  // namespace saltus
