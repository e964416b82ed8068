#include <saltus/core/expression/calculus.hpp>
#include <saltus/core/expression/formula.hpp>
#include <saltus/core/expression/interval.hpp>
#include <saltus/core/expression/shape.hpp>
#include <saltus/core/expression/table.hpp>
#include <saltus/core/expression/text.hpp>
#include <support/firings.hpp>

namespace saltus::test {
namespace {

Expr x() { return {Op::curve, Variable{1}}; }

double at(const Expr& expr, double value) {
  return Formula(expr).evaluate([&](Variable) { return value; });
}

std::vector<Expr> smooth_functions() {
  const Expr u = 0.3 + x() * x() / 2;
  return {sqrt(u), exp(u),  log(u),  log10(u), sin(u),      cos(u),         tan(u),  asin(u),
          acos(u), atan(u), sinh(u), cosh(u),  pow(u, 2.5), pow(u - 1, -3), tanh(u), u / (2 - x())};
}

TEST(Expr, TaylorSeriesOfEachFunctionSumToItsValueNearby) {
  for (const Expr& function : smooth_functions()) {
    const Series series(std::array{x()}, std::array{function});
    std::vector<double> registers(series.tape().register_count(), 0.4);
    std::vector<Row<double>> rows(series.row_count());
    rows[0] = {0.4, 0.05};
    series.tape().run(registers.data());
    series.seed(registers.data(), rows.data());
    double total = registers[series.tape().output(0)];
    for (std::size_t k = 1; k < 20; ++k) {
      series.advance(k, registers.data(), rows.data());
      total += series.output(0, k, registers.data(), rows.data());
    }
    EXPECT_NEAR(total, at(function, 0.45), 1e-14 * std::max(1.0, std::abs(total)));
  }
}

TEST(Expr, DerivativesAgreeWithDifferences) {
  std::vector<Expr> functions = smooth_functions();
  functions.insert(functions.end(), {abs(-x()), min(x(), 2), max(1 - x(), x()), hypot(x(), 2),
                                     atan2(x(), 1 - x()), pow(x(), x()), mod(3, x() + 0.3)});
  for (const Expr& function : functions) {
    const double difference = (at(function, 0.4 + 1e-6) - at(function, 0.4 - 1e-6)) / 2e-6;
    EXPECT_NEAR(at(time_derivative(function, [](Variable) { return 1; }), 0.4), difference, 1e-7);
  }
}

TEST(Expr, IntervalsEncloseEveryValueAndOwnUpToGaps) {
  Random random(3);
  for (const Expr& function : smooth_functions()) {
    const Formula formula(function);
    for (int trial = 0; trial < 200; ++trial) {
      const double low = random.uniform(-4, 4), high = low + random.exponential();
      const auto bounds = formula.evaluate<Interval>([&](Variable) { return Interval(low, high); });
      for (int sample = 0; sample < 10; ++sample) {
        const double point = random.uniform(low, high);
        const double value = formula.evaluate([&](Variable) { return point; });
        ASSERT_TRUE(std::isnan(value) ? bounds.gap : bounds.contains(value));
      }
    }
  }
}

TEST(Expr, IntervalsOfStaircasesAreTightBetweenTheirSteps) {
  Random random(4);
  for (const Expr& function :
       {floor(x()), ceil(x()), round(x()), sign(x()), mod(x(), 1.5), mod(x(), -2)}) {
    const Formula formula(function);
    int tight = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const double low = random.uniform(-4, 4), high = low + 0.1;
      const auto bounds = formula.evaluate<Interval>([&](Variable) { return Interval(low, high); });
      ASSERT_TRUE(bounds.contains(at(function, low)) && bounds.contains(at(function, high)));
      tight += bounds.radius() < 0.06 ? 1 : 0;
    }
    EXPECT_GT(tight, 160);
  }
}

TEST(Expr, LogicIgnoresOnlyWhatItDoesNotNeed) {
  const Expr undefined = sqrt(x()) > 1;
  EXPECT_TRUE(std::isnan(at(undefined, -1)));
  EXPECT_TRUE(std::isnan(at(x() < 0 && undefined, -1)));
  EXPECT_EQ(at(x() > 0 && undefined, -1), 0);
  EXPECT_EQ(at(x() < 0 || undefined, -1), 1);
  EXPECT_EQ(at(select(x() < 0, 5, undefined), -1), 5);
  EXPECT_EQ(at(mod(x(), 3), -1), 2);
  EXPECT_EQ(at(mod(x(), -3), 1), -2);
}

TEST(Expr, ADeepChainNeedsNoStack) {
  Expr total;
  for (int i = 0; i < 100000; ++i) total = total + x();
  EXPECT_EQ(at(total, 2), 200000);
}

TEST(Expr, CopiesWithOtherVariablesAndConstantsShareOneShape) {
  ShapeLibrary shapes;
  const Binding one = shapes.bind(std::array{3 * Variable{1} + Variable{2}});
  const Binding other = shapes.bind(std::array{4 * Variable{7} + Variable{5}});
  EXPECT_EQ(one.shape, other.shape);
  EXPECT_THAT(other.constants, testing::ElementsAre(4));
  EXPECT_NE(one.shape, shapes.bind(std::array{3 * Variable{1} + Variable{1}}).shape);
}

TEST(Expr, IsWrittenAsAModelFileWould) {
  const auto name = [](Variable) { return "x"; };
  EXPECT_EQ(to_text(-(x() - (x() - 1)) * sin(x()) >= 2, name), "-(x - (x - 1)) * sin(x) >= 2");
  EXPECT_EQ(why_undefined(1 + log(x() - 3), [](Variable) { return 1; }), "log(-2) is undefined");
}

TEST(Table, InterpolatesHoldsRepeatsOrRefuses) {
  const auto table = [](Table::Options options) {
    return Table("rain", {0, 2, 4}, {1, 5, 3}, options)(x());
  };
  EXPECT_EQ(at(table({}), 3), 4);
  EXPECT_EQ(at(table({}), 4), 3);
  EXPECT_EQ(at(table({.between = Table::Between::step}), 3), 5);
  EXPECT_EQ(at(table({.outside = Table::Outside::hold}), -1), 1);
  EXPECT_EQ(at(table({.outside = Table::Outside::hold}), 9), 3);
  EXPECT_EQ(at(table({.outside = Table::Outside::repeat}), 9), 3);
  for (const double outside : {-0.1, 4.1}) {
    EXPECT_EQ(why_undefined(table({}), [&](Variable) { return outside; }),
              "'rain' is read outside its range");
  }
  EXPECT_THAT([] { Table("rain", {0, 2, 2}, {1, 5, 3}); }, is_refused_with("row 3"));
}

}  // namespace
}  // namespace saltus::test
