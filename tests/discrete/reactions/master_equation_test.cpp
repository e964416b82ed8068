// Whole distributions of counts, against the master equation.

#include <gtest/gtest.h>

#include <Eigen/Core>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/expression/table.hpp>
#include <saltus/core/simulation.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

namespace saltus {
namespace {

constexpr int people = 6;
constexpr int first_cases = 2;
constexpr double end_time = 2;
constexpr int runs = 4000;

using Curve = std::function<double(double)>;
using Contact = std::function<double(double susceptible, double infected)>;

int state_of(double susceptible, double infected) {
  return static_cast<int>(susceptible * (people + 1) + infected);
}
constexpr int state_count = (people - first_cases + 1) * (people + 1);

double mass_action(double susceptible, double infected) { return 0.4 * susceptible * infected; }
double steady(double /*time*/) { return 1; }

/// The chance of each state at the end, with recovery at 0.7: by the midpoint of each short step
/// and the series of the matrix exponential.
Eigen::VectorXd solve(const Curve& season, const Contact& contact = mass_action) {
  Eigen::MatrixXd infection = Eigen::MatrixXd::Zero(state_count, state_count);
  Eigen::MatrixXd others = infection;
  for (int s = 0; s <= people - first_cases; ++s) {
    for (int i = 1; s + i <= people; ++i) {
      const auto add = [&](Eigen::MatrixXd& generator, int to, double rate) {
        generator(to, state_of(s, i)) += rate;
        generator(state_of(s, i), state_of(s, i)) -= rate;
      };
      if (s > 0) add(infection, state_of(s - 1, i + 1), contact(s, i));
      add(others, state_of(s, i - 1), 0.7 * i);
    }
  }
  Eigen::VectorXd chances = Eigen::VectorXd::Zero(state_count);
  chances[state_of(people - first_cases, first_cases)] = 1;
  constexpr int steps = 80;
  constexpr double step = end_time / steps;
  for (int k = 0; k < steps; ++k) {
    const Eigen::MatrixXd generator = step * (others + season((k + 0.5) * step) * infection);
    Eigen::VectorXd term = chances;
    for (int order = 1; order <= 6; ++order) chances += term = generator * term / order;
  }
  return chances;
}

struct Epidemic {
  explicit Epidemic(Treatment treatment = Treatment::as_declared) {
    treat_reactions(model, {treatment});
    jump(model, infected, recovered, 0.7 * infected);
  }

  void infect_at(const Expr& rate) { jump(model, susceptible + infected, 2 * infected, rate); }
  Expr contacts() const { return 0.4 * susceptible * infected; }

  /// Enough other reactions that the network needs its sum tree.
  void add_bystanders() {
    const Variable left = model.state("left", 1);
    const Variable right = model.state("right");
    for (int k = 1; k <= 10; ++k) {
      jump(model, left, right, 0.01 * k * left);
      jump(model, right, left, 0.02 * k * right);
    }
  }

  /// Pearson's chi-square against the chances, as the normal deviate that is as unlikely. With so
  /// few bins it is skewed, which Wilson and Hilferty's cube root undoes.
  double misfit(const Eigen::VectorXd& chances) const {
    std::vector<double> seen(state_count);
    for (std::uint64_t replication = 0; replication < runs; ++replication) {
      Simulation run(model, {.replication = replication});
      run.run_until(end_time);
      ++seen.at(static_cast<std::size_t>(state_of(run[susceptible], run[infected])));
    }
    double chi_square = 0;
    double freedom = -1;
    double expected = 0;
    double found = 0;
    for (int state = state_count; state-- > 0;) {
      expected += runs * chances[state];
      found += seen[static_cast<std::size_t>(state)];
      if (expected < 5 && state > 0) continue;
      chi_square += (found - expected) * (found - expected) / expected;
      ++freedom;
      expected = found = 0;
    }
    const double variance = 2 / (9 * freedom);
    return (std::cbrt(chi_square / freedom) - 1 + variance) / std::sqrt(variance);
  }

  Model model;
  Variable susceptible = model.state("S", people - first_cases);
  Variable infected = model.state("I", first_cases);
  Variable recovered = model.state("R");
};

constexpr double most_misfit = 4;

class SmallCounts : public testing::TestWithParam<Treatment> {};

TEST_P(SmallCounts, FollowTheMasterEquation) {
  Epidemic epidemic(GetParam());
  epidemic.infect_at(epidemic.contacts());
  EXPECT_LT(epidemic.misfit(solve(steady)), most_misfit);
}

INSTANTIATE_TEST_SUITE_P(MasterEquation, SmallCounts,
                         testing::Values(Treatment::exact, Treatment::leap, Treatment::adaptive));

TEST(MasterEquation, TellsARateThatIsAFifthTooHigh) {
  Epidemic epidemic;
  epidemic.infect_at(1.2 * epidemic.contacts());
  EXPECT_GT(epidemic.misfit(solve(steady)), most_misfit);
}

TEST(MasterEquation, HoldsForASaturatingRateInAScanAndInATree) {
  const Eigen::VectorXd chances =
      solve(steady, [](double s, double i) { return 3 * s * i / (1 + s + i); });
  for (const bool is_large : {false, true}) {
    Epidemic epidemic;
    if (is_large) epidemic.add_bystanders();
    const Expr s = epidemic.susceptible;
    const Expr i = epidemic.infected;
    epidemic.infect_at(3 * s * i / (1 + s + i));
    EXPECT_LT(epidemic.misfit(chances), most_misfit);
  }
}

TEST(MasterEquation, HoldsWhenARateFollowsTheClock) {
  Epidemic epidemic;
  epidemic.infect_at((1 + sin(4 * clock_time)) * epidemic.contacts());
  EXPECT_LT(epidemic.misfit(solve([](double t) { return 1 + std::sin(4 * t); })), most_misfit);
}

TEST(MasterEquation, HoldsWhenARateMixesTheClockAndACount) {
  Epidemic epidemic;
  epidemic.infect_at(epidemic.susceptible * (clock_time * epidemic.infected + 0 * clock_time));
  EXPECT_LT(epidemic.misfit(solve([](double t) { return t / 0.4; })), most_misfit);
}

TEST(MasterEquation, HoldsWhenARateFollowsATable) {
  Epidemic epidemic;
  epidemic.add_bystanders();
  const Table season("season", {0, 0.5, 1, 3}, {0, 0, 4, 4});
  epidemic.infect_at(season(clock_time) * epidemic.contacts());
  EXPECT_LT(epidemic.misfit(solve([](double t) { return std::clamp(8 * t - 4, 0.0, 4.0); })),
            most_misfit);
}

TEST(MasterEquation, HoldsWhenARateFollowsAnIntegratedCurve) {
  Epidemic epidemic;
  const Variable caution = epidemic.model.state("caution", 3);
  derivative(epidemic.model, caution, -caution * caution);
  epidemic.infect_at(caution * epidemic.contacts());
  EXPECT_LT(epidemic.misfit(solve([](double t) { return 3 / (1 + 3 * t); })), most_misfit);
}

TEST(MasterEquation, HoldsWhenEventsStopAndRestartARate) {
  Epidemic epidemic;
  const Variable open = epidemic.model.state("open", 2);
  every(epidemic.model, 0.25, [=](auto& run) { run.set(open, 2 - run[open]); });
  epidemic.infect_at(open * epidemic.contacts());
  EXPECT_LT(epidemic.misfit(solve([](double t) { return std::fmod(t, 0.5) < 0.25 ? 2 : 0; })),
            most_misfit);
}

}  // namespace
}  // namespace saltus
