#include <numbers>
#include <saltus/continuous/continuous.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

using std::numbers::pi;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Variable t = clock_time;

std::vector<double> firings_of(const Expr& condition, double until, const Options& options = {}) {
  Model model;
  when(model, condition).named("it");
  return times_of(model, "it", until, options);
}

TEST(HardGuards, SeesANeedleInAFlatGuard) {
  const double half = std::sqrt(std::log(2) / 1e6);
  EXPECT_THAT(firings_of(exp(-1e6 * square(t - 3.7)) == 0.5, 10),
              are_near({3.7 - half, 3.7 + half}, 1e-13));
}

TEST(HardGuards, APoleIsNoZeroButChangesTheSide) {
  EXPECT_THAT(firings_of(tan(t) == 1, 10), are_near({pi / 4, 5 * pi / 4, 9 * pi / 4}, 1e-13));
  EXPECT_THAT(firings_of(tan(t) < 0.0, 6), are_near({pi / 2, 3 * pi / 2}, 1e-13));
  EXPECT_THAT(firings_of(1 / (t - 2) == 0.0, 6), IsEmpty());
  EXPECT_THAT(firings_of(1 / square(t - 2) > 1e6, 6), are_near({1.999}, 1e-13));
  EXPECT_THAT(firings_of(sin(t - 1) / (t - 1) < 0.0, 6), are_near({1 + pi}, 1e-13));
}

TEST(HardGuards, KeepsUpWithAFastGuard) {
  const std::vector<double> times = firings_of(sin(1000 * t) == 0.5, 2 * pi);
  ASSERT_EQ(times.size(), 2000U);
  EXPECT_NEAR(times.back(), 2 * pi - 7 * pi / 6000, 1e-13);
}

TEST(HardGuards, ATouchFiresOnceUnlessTheComparisonIsStrict) {
  EXPECT_THAT(firings_of(sin(t) >= 1, 10), are_near({pi / 2, 5 * pi / 2}, 1e-12));
  EXPECT_THAT(firings_of(sin(t) > 1, 10), IsEmpty());
  EXPECT_THAT(firings_of(square(t - 0.3) == 0.0, 10), are_near({0.3}, 1e-12));
  EXPECT_THAT(firings_of(pow(t - 0.3, 3) == 0.0, 10), are_near({0.3}, 1e-12));
  EXPECT_THAT(firings_of(abs(t - 0.3) <= 0.0, 10), ElementsAre(0.3));
  EXPECT_THAT(firings_of(sqrt(square(t - 0.3)) <= 0.0, 10), are_near({0.3}, 1e-12));
  EXPECT_THAT(firings_of(sin(t) >= 1 + 1e-12, 10), IsEmpty());
  EXPECT_EQ(firings_of(sin(t) == 1 - 1e-12, 10).size(), 4U);
}

TEST(HardGuards, StaircasesAndRemaindersFireExactly) {
  EXPECT_THAT(firings_of(floor(t) >= 2.5, 10), ElementsAre(3));
  EXPECT_THAT(firings_of(ceil(t) == 3, 10), ElementsAre(2));
  EXPECT_THAT(firings_of(round(-t) == -2, 10), ElementsAre(1.5));
  EXPECT_THAT(firings_of(mod(t, 28) == 0.0, 90), ElementsAre(28, 56, 84));
  EXPECT_THAT(firings_of(mod(-t, 28) == 0.0, 90), ElementsAre(28, 56, 84));
  EXPECT_THAT(firings_of(mod(t, 28) == 3, 60), ElementsAre(3, 31, 59));
  EXPECT_THAT(firings_of(mod(t, 24) >= 8 && mod(t, 24) < 17, 50), ElementsAre(8, 32));
  EXPECT_EQ(firings_of(mod(t, 0.1) == 0.0, 10.05).size(), 100U);
}

TEST(HardGuards, FlatStretchesEndWhereTheyShould) {
  EXPECT_THAT(firings_of(max(t - 2, 0.0) > 0.0, 10), ElementsAre(2));
  EXPECT_THAT(firings_of(min(t, 2) == 2, 10), ElementsAre(2));
  EXPECT_THAT(firings_of(pow(t, 40) >= 1, 10), are_near({1}, 1e-14));
  EXPECT_THAT(firings_of(exp(-t) <= 0.0, 2000), IsEmpty());
  EXPECT_THAT(firings_of(square(sin(t)) + square(cos(t)) > 1.001, 20), IsEmpty());
}

TEST(HardGuards, ADistantNearMissKeepsItsDigits) {
  EXPECT_THAT(firings_of(square(t - 1e9) + 0.64 == 1, 2e9), are_near({1e9 - 0.6, 1e9 + 0.6}, 1e-6));
}

TEST(HardGuards, FollowsAnAngleAcrossItsCut) {
  EXPECT_THAT(firings_of(atan2(sin(t), cos(t)) == -3, 10),
              are_near({2 * pi - 3, 4 * pi - 3}, 1e-12));
}

TEST(HardGuards, WorksAtAnyScaleOfTime) {
  EXPECT_THAT(firings_of(sin(1e18 * t) <= -0.5, 5e-18), are_near({7e-18 * pi / 6}, 1e-31));
  EXPECT_THAT(firings_of(log(t + 1) >= 40, 1e20), are_near({std::exp(40)}, 1e5));
}

TEST(HardGuards, MayBeUndefinedOnlyWhereItDoesNotMatter) {
  EXPECT_THAT(firings_of(t > 2 && sqrt(t - 2) >= 1, 10), are_near({3}, 1e-14));
  EXPECT_THAT(firings_of(sqrt(t) >= 2, 10), are_near({4}, 1e-14));
  Model model;
  when(model, sqrt(1 - t) <= 0.0).named("edge");
  Simulation simulation(model);
  Firings firings(simulation);
  expect_failure(simulation, 5, Failure::invalid, 1, 1e-12, "'edge'");
  EXPECT_THAT(firings["edge"], are_near({1}, 1e-12));
}

/// A random guard on a random flow, with the flow's closed form for the slow method.
struct RandomProblem {
  explicit RandomProblem(Random& random) {
    const double rate = random.uniform(0.2, 2), start = random.uniform(0.05, 0.9);
    const double pace = random.uniform(0.5, 6), damping = random.uniform(0, 0.3);
    x = model.state("x", start);
    y = model.state("y", 1);
    const Variable z = model.state("z");
    derivative(model, x, rate * x * (1 - x));
    derivative(model, y, -damping * y - pace * z);
    derivative(model, z, pace * y - damping * z);
    exact = [=, this](Variable variable, double time) {
      if (variable.id == x.id) return 1 / (1 + (1 / start - 1) * std::exp(-rate * time));
      return variable.id == y.id ? std::exp(-damping * time) * std::cos(pace * time) : time;
    };
    condition = term(random, 3) > random.uniform(-0.5, 1);
    if (random.bernoulli(0.5)) {
      const Expr other = term(random, 2) <= random.uniform(0, 1);
      condition = random.bernoulli(0.5) ? condition && other : condition || other;
    }
    when(model, condition).named("it");
  }

  Expr term(Random& random, int depth) const {
    if (depth == 0) return std::array<Expr, 3>{x, y, t / 3}.at(std::size_t(random.integer(0, 2)));
    const Expr a = term(random, depth - 1), b = term(random, depth - 1);
    const double c = random.uniform(1, 4);
    switch (random.integer(0, 9)) {
      case 0: return a + b / c;
      case 1: return a * b;
      case 2: return sin(c * a) - b;
      case 3: return exp(-c * c * square(a - 0.5));
      case 4: return abs(a) - b / c;
      case 5: return max(a, b / c);
      case 6: return floor(c * a) / c;
      case 7: return a / (0.1 + square(b));
      case 8: return mod(a + 0.1, 1 / c);
      default: return sqrt(square(a) + 0.01) - tanh(c * b);
    }
  }

  Model model;
  Variable x, y;
  Expr condition;
  std::function<double(Variable, double)> exact;
};

TEST(HardGuards, AgreesWithADenseScanOnRandomGuardsAndFlows) {
  constexpr double until = 5, step = 5e-3, near = 1e-7;
  Random random(11);
  std::size_t total = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const RandomProblem problem(random);
    const std::string text = Simulation(problem.model).instance().text(problem.condition);
    const Formula formula(problem.condition);
    const auto holds = [&](double time) {
      return formula.evaluate([&](Variable v) { return problem.exact(v, time); }) != 0;
    };
    const Options options{.method = trial % 3 == 0 ? Method::odeint : Method::automatic,
                          .tolerance = {1e-12, 1e-14}};
    const std::vector<double> times = times_of(problem.model, "it", until, options);
    for (const double time : times) {  // Nothing is invented...
      const auto turns = [&](double by) {
        return holds(time + by) && (time == 0 || !holds(time - by));
      };
      ASSERT_TRUE(turns(near) || turns(near / 100)) << text << " at " << time;
    }
    for (int i = 1; (i + 1) * step < until; ++i) {  // ...and nothing that the scan sees is missed.
      if (holds(i * step) || !holds((i + 1) * step)) continue;
      const auto next = std::lower_bound(times.begin(), times.end(), i * step - near);
      ASSERT_TRUE(next != times.end() && *next <= (i + 1) * step + near)
          << text << " at " << i * step;
    }
    total += times.size();
  }
  EXPECT_GT(total, 300U);
}

}  // namespace
}  // namespace saltus::test
