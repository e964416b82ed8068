#pragma once

#include <gmock/gmock.h>

#include <saltus/core/simulation.hpp>
#include <saltus/core/statistics/tally.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

namespace saltus::test {

/// An expression's values at the end of many runs.
inline Tally ends_of(const Model& model, const Expr& expr, double until, std::uint64_t runs,
                     Options options = {}) {
  const Formula formula(expr);
  Tally ends;
  for (options.replication = 0; options.replication < runs; ++options.replication) {
    Simulation run(model, options);
    run.run_until(until);
    ends.add(run[formula]);
  }
  return ends;
}

/// Four standard errors of the mean.
inline double margin_of(const Tally& tally) {
  return 4 * tally.stdev() / std::sqrt(static_cast<double>(tally.count()));
}

inline RunError failure_in(const Model& model, double until, const Options& options = {}) {
  try {
    Simulation(model, options).run_until(until);
  } catch (const RunError& error) {
    return error;
  }
  return {Failure::check, not_a_number, "the run did not fail"};
}

struct Outbreak {
  Outbreak(Treatment treatment, double people, double cases, int strains = 1)
      : susceptible(model.state("S", people - cases)), infected(model.state("I", cases)) {
    treat_reactions(model, {treatment});
    for (int k = 0; k < strains; ++k) {
      jump(model, susceptible + infected, 2 * infected,
           beta * susceptible * infected / (people * strains))
          .named("infect");
    }
    jump(model, infected, recovered, 0.1 * infected);
  }

  /// All that two runs with the same bits agree on.
  std::vector<double> trace_of(Simulation& run) const {
    std::vector<double> trace{run.now(), run[susceptible], run[infected], run[recovered],
                              run[infections.count]};
    run.run();
    trace.push_back(run.now());
    return trace;
  }

  Model model;
  Variable susceptible, infected;
  Variable recovered = model.state("R");
  Variable beta = model.state("beta", 0.3);
  Label infections = model.label("infect");
};

}  // namespace saltus::test
