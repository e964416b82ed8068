// The code that docs/cpp.md shows.

#include <numbers>
#include <saltus/continuous/continuous.hpp>
#include <saltus/continuous/ode/native.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

// Inside a test, `Run` would be GoogleTest's own.
void drop_a_ball() {
  Model model;
  const Variable g = model.parameter("g", 9.81);
  const Variable y = model.state("y", 10.0), v = model.state("v");
  const Mode motion(model, "motion", {"flying", "resting"});
  const Arm flying = motion["flying"], resting = motion["resting"];

  derivative(flying, y, v);
  derivative(flying, v, -g);
  when(flying, y <= 0, [=](Run& run) { run.set(v, -0.5 * run[v]); })
      .named("bounce")
      .settle([=](Run& run) { run.enter(resting); });
  check(model, y >= 0);
  const Statistic height(model, y);

  Simulation simulation(model, {.values = {{g, 5.0}}});
  std::vector<double> heights, impacts;
  simulation.sample_every(0.5, [&](const Run& run) { heights.push_back(run[y]); });
  simulation.before(model.label("bounce"), [&](const Run& run) { impacts.push_back(run[v]); });
  simulation.run_until(10);
  const double average = simulation[height].mean;

  EXPECT_EQ(heights.size(), 21U);
  EXPECT_NEAR(impacts.at(0), -10, 1e-12);
  // The fall has an area of 40 / 3, the first bounce a quarter of that, and each next an eighth.
  EXPECT_NEAR(average, (40.0 / 3 + 10.0 / 3 * 8 / 7) / 10, 1e-12);
}

void throw_a_ball() {
  Model model;
  const Variable y = curve(model, "y", 1.0);
  at(model, 2, [=](Run& run) { follow(run, y, {1, 4, -5}); });  // 1 + 4 s - 5 s^2
  when(model, y <= 0, [=](Run& run) { run.set(y, 0); }).named("landing");
  EXPECT_THAT(times_of(model, "landing", 5), are_near({3}, 1e-15));
}

TEST(Manual, ABallBouncesToRest) { drop_a_ball(); }
TEST(Manual, ABallFollowsItsParabola) { throw_a_ball(); }

TEST(Manual, ANativeSpringSwingsOnceItIsLetGo) {
  Model model;
  const Variable x = model.state("x", 1.0), v = model.state("v");
  const Expr push = select(clock_time < 1, 1.0, 0.0);
  derivatives(model, {x, v}, {push},
              [](double /*time*/, VectorView state, VectorView input, MutableVectorView rate) {
                rate << state[1], input[0] - state[0];
              });
  const Variable gap =
      native_guard(model, "gap", {x}, [](double /*time*/, VectorView state) { return state[0]; });
  when(model, gap <= 0).named("through");
  EXPECT_THAT(times_of(model, "through", 4), are_near({1 + std::numbers::pi / 2}, 1e-8));
}

}  // namespace
}  // namespace saltus::test
