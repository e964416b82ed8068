#include <numbers>
#include <saltus/core/observers/statistic.hpp>
#include <support/heap_use.hpp>

#include "arena.hpp"

namespace saltus {
namespace {

struct Recipe {
  std::size_t dimension;
  std::size_t count;
  double side;
  Edges edges = Edges::reflecting;
  double gravity = 0;
  double friction = 0;
  double drag = 0;
  double restitution = 1;
  double largest = 0.5;  ///< The radius of the first two; the others' are from 0.25 to 0.5.
  bool pegs = false;
};

Coordinates coordinates(const Recipe& recipe, const std::array<double, 3>& parts) {
  return {parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(recipe.dimension)};
}

/// Balls of mixed size and mass, thrown in wherever there is room.
struct RandomScene : Arena {
  RandomScene(const Recipe& recipe, std::uint64_t seed)
      : Arena({coordinates(recipe, {recipe.side, recipe.side, recipe.side}), recipe.edges,
               coordinates(recipe, {0, -recipe.gravity, 0}), recipe.restitution, recipe.friction,
               recipe.drag}) {
    Random random(seed);
    while (balls.size() < recipe.count) {
      BallState ball{.radius = balls.size() < 2 ? recipe.largest : random.uniform(0.25, 0.5),
                     .mass = random.uniform(0.5, 3),
                     .fixed = recipe.pegs && balls.size() % 5 == 4};
      for (std::size_t axis = 0; axis < recipe.dimension; ++axis) {
        ball.position[axis] = random.uniform(ball.radius, recipe.side - ball.radius);
        ball.velocity[axis] = ball.fixed ? 0 : random.normal();
      }
      const auto is_in_the_way = [&](const BallState& other) {
        const auto [x, y, z] = other.position;
        return std::hypot(x - ball.position[0], y - ball.position[1], z - ball.position[2]) <
               ball.radius + other.radius;
      };
      if (std::any_of(balls.begin(), balls.end(), is_in_the_way)) continue;
      balls.push_back(ball);
      world.body("b", {coordinates(recipe, ball.position),
                       coordinates(recipe, ball.velocity),
                       ball.radius,
                       ball.mass,
                       {},
                       ball.fixed});
    }
  }

  std::vector<BallState> balls;
};

/// Takes small steps over all pairs, and halves any step that ends in an overlap.
class Reference {
 public:
  Reference(const Recipe& recipe, const std::vector<BallState>& balls) : recipe_(recipe) {
    for (const auto& [at, speed, radius, mass, present, fixed] : balls) {
      balls_.push_back(
          {{at[0], at[1], at[2]}, {speed[0], speed[1], speed[2]}, radius, fixed ? 0 : 1 / mass});
    }
  }

  TimedHit next_hit() {
    for (;;) {
      const double step = 0.01;
      TimedHit first{infinity};
      const std::vector<Sphere> later = moved(step);
      for (std::uint32_t i = 0; i < balls_.size(); ++i) {
        for (std::uint32_t j = i + 1; j < balls_.size() + edges(); ++j) {
          if (gap(later[i], j, j < later.size() ? later[j] : later[i]) >= 0) continue;
          const double time = time_of_touch(i, j, step);
          if (time < first.time) first = {time, i, j};
        }
      }
      balls_ = moved(std::min(first.time, step));
      now_ += std::min(first.time, step);
      if (first.time < infinity)
        return {now_, first.low, first.high, collide(first.low, first.high)};
    }
  }

 private:
  struct Sphere {
    double position[3], velocity[3], radius, lightness;
  };

  std::size_t edges() const { return recipe_.edges == Edges::periodic ? 0 : 2 * recipe_.dimension; }

  Sphere moved(Sphere ball, double span) const {
    const double speed = std::hypot(ball.velocity[0], ball.velocity[1], ball.velocity[2]);
    const double k = recipe_.drag;
    if (ball.lightness == 0 || (recipe_.friction > 0 && speed == 0)) return ball;
    const bool stops = recipe_.friction * span >= speed;
    if (stops) span = speed / recipe_.friction;
    const double glide = k == 0 ? span : -std::expm1(-k * span) / k;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double force =
          (axis == 1 ? -recipe_.gravity : 0) - recipe_.friction * ball.velocity[axis] / speed;
      ball.position[axis] +=
          ball.velocity[axis] * glide + force * (k == 0 ? span * span / 2 : (span - glide) / k);
      ball.velocity[axis] = stops ? 0 : ball.velocity[axis] * (1 - k * glide) + force * glide;
    }
    return ball;
  }

  std::vector<Sphere> moved(double span) const {
    std::vector<Sphere> later;
    for (const Sphere& ball : balls_) later.push_back(moved(ball, span));
    return later;
  }

  /// To the ball `b`, or past the balls' ids to an edge. It sets `normal_`.
  double gap(const Sphere& a, std::size_t id, const Sphere& b) {
    normal_[0] = normal_[1] = normal_[2] = 0;
    if (id >= recipe_.count) {
      const std::size_t axis = (id - recipe_.count) / 2;
      const bool far = (id - recipe_.count) % 2 == 1;
      normal_[axis] = far ? -1 : 1;
      return (far ? recipe_.side - a.position[axis] : a.position[axis]) - a.radius;
    }
    double square = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      double& offset = normal_[axis] = a.position[axis] - b.position[axis];
      if (recipe_.edges == Edges::periodic)
        offset -= recipe_.side * std::round(offset / recipe_.side);
      square += offset * offset;
    }
    for (double& part : normal_) part /= std::sqrt(square);
    return std::sqrt(square) - a.radius - b.radius;
  }

  double time_of_touch(std::size_t i, std::size_t j, double high) {
    double low = 0;
    for (int halving = 0; halving < 50; ++halving) {
      const double middle = (low + high) / 2;
      const Sphere other = moved(balls_[j < balls_.size() ? j : i], middle);
      (gap(moved(balls_[i], middle), j, other) < 0 ? high : low) = middle;
    }
    return low;
  }

  double collide(std::size_t i, std::size_t j) {
    Sphere edge{};
    Sphere& a = balls_[i];
    Sphere& b = j < balls_.size() ? balls_[j] : edge;
    gap(a, j, b);
    double approach = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      approach += (b.velocity[axis] - a.velocity[axis]) * normal_[axis];
    const double impulse = (1 + recipe_.restitution) * approach / (a.lightness + b.lightness);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      a.velocity[axis] += impulse * a.lightness * normal_[axis];
      b.velocity[axis] -= impulse * b.lightness * normal_[axis];
    }
    return impulse;
  }

  Recipe recipe_;
  std::vector<Sphere> balls_;
  double normal_[3] = {};
  double now_ = 0;
};

constexpr Edges periodic = Edges::periodic;

const std::array recipes{
    Recipe{1, 20, 30},
    Recipe{1, 3, 4, periodic},
    Recipe{2, 40, 10},
    Recipe{2, 40, 10, periodic},
    Recipe{2, 4, 2.5, periodic},
    Recipe{3, 50, 5.5, periodic},
    Recipe{.dimension = 3, .count = 50, .side = 6, .gravity = 2},
    Recipe{.dimension = 2, .count = 40, .side = 10, .gravity = 2, .pegs = true},
    Recipe{.dimension = 2, .count = 60, .side = 20, .largest = 4},
    Recipe{.dimension = 3, .count = 60, .side = 9, .edges = periodic, .largest = 2.2},
    Recipe{.dimension = 2, .count = 100, .side = 19, .edges = periodic, .largest = 2.5},
    Recipe{.dimension = 2, .count = 40, .side = 9, .friction = 0.2, .restitution = 0.9},
    Recipe{.dimension = 2, .count = 40, .side = 10, .gravity = 2, .drag = 0.3, .pegs = true},
};

class Scenes : public testing::TestWithParam<std::size_t> {
 protected:
  const Recipe& recipe_ = recipes.at(GetParam());
  RandomScene scene_{recipe_, GetParam() + 1};
};

TEST_P(Scenes, CollideAsAllPairsInSmallStepsDo) {
  Play play(scene_);
  Reference reference(recipe_, scene_.balls);
  const std::size_t compared = std::max<std::size_t>(recipe_.count, 10);
  while (play.log.size() < compared) play.run.run_until(play.run.now() + 1);
  for (std::size_t k = 0; k < compared; ++k) {
    const TimedHit expected = reference.next_hit();
    const TimedHit& found = play.log[k];
    ASSERT_EQ(std::pair(found.low, found.high), std::pair(expected.low, expected.high)) << k;
    ASSERT_NEAR(found.time, expected.time, 1e-9) << k;
    ASSERT_NEAR(found.impulse, expected.impulse, 1e-8) << k;
  }
}

TEST_P(Scenes, NeverOverlapNorGainEnergy) {
  Simulation run(scene_.model);
  const double initial = energy(run, recipe_.gravity);
  const bool conservative = recipe_.friction == 0 && recipe_.drag == 0;
  for (int k = 1; k <= 50; ++k) {
    run.run_until(k * (conservative ? 2 : 0.2));
    ASSERT_LT(worst_overlap(run), 1e-10) << run.now();
    const double gain = energy(run, recipe_.gravity) / initial - 1;
    ASSERT_LT(conservative ? std::abs(gain) : gain, 1e-10) << run.now();
  }
}

TEST_P(Scenes, GiveTheSameBitsInPiecesAndWhenWatched) {
  const Ball ball = scene_.world.curves({0, 0});
  Play whole(scene_);
  whole.run.run_until(10);

  const Statistic place(scene_.model, ball.x), heat(scene_.model, scene_.kinetic);
  Play pieces(scene_);
  double sampled = 0;
  pieces.run.sample({10, 700},
                    [&](const saltus::Run& run) { sampled += run[ball.x] + run[scene_.kinetic]; });
  for (int k = 1; k <= 1000; ++k) pieces.run.run_until(k / 100.0);
  EXPECT_GT(sampled, 0);
  EXPECT_EQ(pieces.log, whole.log);
  EXPECT_EQ(pieces.run[ball.x], whole.run[ball.x]);
  EXPECT_EQ(pieces.run[scene_.kinetic], whole.run[scene_.kinetic]);
  EXPECT_NEAR(pieces.run[scene_.kinetic], energy(whole.run, 0), 1e-11);
  EXPECT_GE(pieces.run[heat].highest, pieces.run[scene_.kinetic]);
}

INSTANTIATE_TEST_SUITE_P(Bodies, Scenes, testing::Range<std::size_t>(0, recipes.size()));

struct Gas : Arena {
  Gas(std::size_t count, double length, double restitution = 1)
      : Arena({.size = {length, length, length}, .edges = periodic, .restitution = restitution}) {
    world.balls("gas", {.count = count, .radius = 0.5, .temperature = 1});
  }
};

TEST(Gas, HasTheHardSpherePressure) {
  Gas gas(256, std::cbrt(256 * std::numbers::pi / 6 / 0.3));
  const Variable pressure = gas.world.pressure();
  Simulation run(gas.model, {.warmup = 3});
  EXPECT_NEAR(run[gas.kinetic], 384, 1e-11);
  run.run_until(33);
  EXPECT_NEAR(run[pressure] * std::numbers::pi / 6 / 0.3, 3.984, 0.06);
  EXPECT_NEAR(run[gas.hits] / 256 / 30, 5.05, 0.1);
}

TEST(Gas, TakesUnder400BytesASphereAndAllocatesNothingForACollision) {
  const HeapUse before = heap_use();
  const Gas gas(41'000, 45);
  Simulation run(gas.model);
  run.run_until(0.02);
  const HeapUse warm = heap_use();
  EXPECT_LT(warm.bytes_held - before.bytes_held, 400 * 41'000);
  run.run_until(0.1);
  EXPECT_EQ(heap_use().allocations, warm.allocations);
}

TEST(Gas, NeverTakes400BytesAnInelasticSphere) {
  const HeapUse before = heap_use();
  const Gas gas(41'000, 45, 0.9);
  Simulation(gas.model).run_until(0.02);
  EXPECT_LT(heap_use().most_bytes_held - before.bytes_held, 400 * 41'000);
}

}  // namespace
}  // namespace saltus
