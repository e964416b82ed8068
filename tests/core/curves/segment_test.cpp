#include <saltus/core/curves/history.hpp>
#include <saltus/core/variables/explicit_curves.hpp>
#include <saltus/core/variables/past.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

TEST(Segment, ValuesSeriesSlopesAndBoundsAgreeWithTheFormulas) {
  Row<double> a, b, c{1, -2, 0.5, 0.25}, storage, row;
  const std::vector<std::pair<Segment, std::function<double(double)>>> curves{
      {Segment::of(Exponential{1, 2, -3, 0.5, 0.2, 4}, 3.5, a.data()),
       [](double t) { return 1 + 2 * std::exp(-3 * t) + 0.5 * std::exp(0.2 * t) + 4 * t; }},
      {Segment::of(Sinusoid{1, 2, 3, 5, -0.4}, 3, b.data()),
       [](double t) {
         return 1 + std::exp(-0.4 * t) * (2 * std::cos(5 * t) + 3 * std::sin(5 * t));
       }},
      {Segment{c.data(), 4}, [](double t) { return 1 - 2 * t + t * t / 2 + t * t * t / 4; }}};
  for (const auto& [segment, exact] : curves) {
    for (const double age : {0.0, 0.01, 0.7, 3.0}) {
      EXPECT_NEAR(segment.value(age), exact(age), 1e-14);
      segment.expand(age, 0.1, 20, row);
      EXPECT_NEAR(value_at({row.data(), 21}, 1), exact(age + 0.1), 1e-13);
      EXPECT_NEAR(segment.derivative(storage.data()).value(age), row[1] / 0.1, 1e-13);
      Row<Interval> bounds;
      segment.expand(Interval(age, age + 0.5), 1, 0, bounds);
      for (int i = 0; i <= 10; ++i) EXPECT_TRUE(bounds[0].contains(exact(age + 0.05 * i)));
    }
  }
}

TEST(Segment, AnExponentialKeepsItsDigitsFarFromAndNearItsOffset) {
  Row<double> terms;
  EXPECT_NEAR(Segment::of(Exponential{1e20, -1e20, -1e-20}, 0, terms.data()).value(3), 3, 1e-15);
  EXPECT_DOUBLE_EQ(Segment::of(Exponential{0, 1, -1}, 1, terms.data()).value(200), std::exp(-200));
}

TEST(History, ReadsAnyPastTime) {
  Model model;
  const Variable y = curve(model, "y", 2.0), other = model.state("other");
  keep_history(model, y);
  Simulation simulation(model);
  simulation.schedule_at(1, [=](auto& run) { follow(run, y, {5, 0, -1}); });
  simulation.schedule_at(3, [=](auto& run) { run.set(y, 7); });
  simulation.run_until(4);
  EXPECT_EQ(value_at(simulation, y, 0.5), 2);
  EXPECT_EQ(value_at(simulation, y, 1), 5);
  EXPECT_EQ(value_at(simulation, y, 2.5), 2.75);
  EXPECT_EQ(value_at(simulation, y, 3), 7);
  EXPECT_THAT([&] { value_at(simulation, y, 5); }, is_refused_with("from 0 to 4"));
  EXPECT_THAT([&] { value_at(simulation, other, 1); }, is_refused_with("keep_history"));
}

TEST(History, DropsWhatIsOlderThanItMustKeep) {
  History history;
  history.keep(10);
  for (int i = 0; i < 10000; ++i) {
    const double value = i;
    history.append({value}, {&value}, Change::jump);
    ASSERT_EQ(history.value_at({std::max(value - 10, 0.0)}), std::max(value - 10, 0.0));
  }
  EXPECT_LT(history.size(), 70U);
}

}  // namespace
}  // namespace saltus::test
