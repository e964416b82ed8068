#include <saltus/continuous/guards/when.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/core/observers/statistic.hpp>

#include "runs.hpp"

namespace saltus::test {
namespace {

/// An outbreak with a label that is observed, a count that a guard watches, and a timer.
class Journal : public testing::TestWithParam<int> {
 protected:
  Journal() {
    const Variable dead = model.state("dead");
    jump(model, outbreak.infected, dead, 1e-3 * outbreak.infected).named("die");
    when(model, dead >= 5, [this](auto& run) { run.set(outbreak.beta, 0.25); });
    every(model, 7, [this](auto& run) { run.add(outbreak.susceptible, 10); });
  }

  /// What `look` gives around each infection, if those are observed, and at the end. A predicate
  /// must see every instant, so it takes each jump through the calendar.
  template <class Look>
  void expect_as_by_the_calendar(bool is_observed, const Look& look) {
    std::array<std::vector<double>, 2> seen;
    std::array<Counters, 2> work;
    for (const std::size_t side : {0U, 1U}) {
      const auto note = [&](const saltus::Run& run) {
        for (const double value : look(run)) seen[side].push_back(value);
      };
      Simulation run(model, {.warmup = 3});
      if (is_observed) {
        run.before(outbreak.infections, note);
        run.after(outbreak.infections, note);
      }
      side == 0 ? run.run_until(60) : run.run_until(60, [](const auto& /*run*/) { return false; });
      note(run);
      work[side] = run.counters();
    }
    EXPECT_THAT(seen[0], testing::Pointwise(testing::NanSensitiveDoubleNear(0), seen[1]));
    EXPECT_EQ(work[0].firings, work[1].firings);
    EXPECT_EQ(work[0].instants, work[1].instants);
    EXPECT_LT(5 * work[0].bookings, work[1].bookings);
  }

  Outbreak outbreak{Treatment::exact, 3000, 30, GetParam()};
  Model& model = outbreak.model;
};

TEST_P(Journal, ShowsTheObserversOfALabelEachJumpAsItWas) {
  expect_as_by_the_calendar(true, [&](const auto& run) {
    return std::array{run.now(), run[outbreak.susceptible], run[outbreak.infected],
                      run[outbreak.recovered], run[outbreak.infections.count]};
  });
}

TEST_P(Journal, KeepsStatisticsUpToDateInEveryBit) {
  const Statistic cases(model, outbreak.infected, {.quantiles = true});
  const Statistic spared(model, (outbreak.susceptible + outbreak.infected) / 3000);
  for (const bool is_observed : {false, true}) {
    expect_as_by_the_calendar(is_observed, [&](const auto& run) {
      return std::array{run[cases].highest, run[cases].time_of_highest, run[cases].mean,
                        run[spared].stdev, run.now() == 60 ? cases.quantile(run, 0.3) : 0};
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Strains, Journal, testing::Values(1, 5, 15));

}  // namespace
}  // namespace saltus::test
