#pragma once

#include <gmock/gmock.h>

#include <map>
#include <optional>
#include <saltus/core/simulation.hpp>
#include <string>
#include <vector>

namespace saltus::test {

/// Records a simulation's labelled firings.
class Firings {
 public:
  explicit Firings(Simulation& simulation) {
    simulation.on_log([this](const Run& run, Label label) {
      order.push_back(run.instance().name(label.count));
      times_[order.back()].push_back(run.now());
    });
  }
  Firings(const Firings&) = delete;
  Firings& operator=(const Firings&) = delete;

  const std::vector<double>& operator[](const std::string& label) { return times_[label]; }

  std::vector<std::string> order;

 private:
  std::map<std::string, std::vector<double>> times_;
};

/// The times at which the label fires in a run to `until`.
inline std::vector<double> times_of(const Model& model, const std::string& label, double until,
                                    const Options& options = {}) {
  Simulation simulation(model, options);
  Firings firings(simulation);
  simulation.run_until(until);
  return firings[label];
}

inline auto are_near(const std::vector<double>& expected, double tolerance) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

/// Runs to `until`, which must fail in the given way, at the given time, naming the word.
inline void expect_failure(Simulation& simulation, double until, Failure kind, double time,
                           double tolerance, const std::string& word) {
  try {
    simulation.run_until(until);
    ADD_FAILURE() << "the run did not fail";
  } catch (const RunError& error) {
    EXPECT_EQ(name_of(error.kind()), name_of(kind)) << error.what();
    EXPECT_NEAR(error.time(), time, tolerance) << error.what();
    EXPECT_THAT(error.what(), testing::HasSubstr(word));
  }
}

/// Matches a callable that throws a `ModelError` with the words in it.
inline auto is_refused_with(const std::string& words) {
  return testing::ThrowsMessage<ModelError>(testing::HasSubstr(words));
}

}  // namespace saltus::test
