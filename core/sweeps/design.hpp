#pragma once

#include <saltus/core/sweeps/sweep.hpp>

namespace saltus::sweeps {

/// A sweep that has been checked, with what all its threads share.
struct Design {
  Design(const Model& swept, const Experiment& given, const Sweep& asked);

  bool is_paired() const { return experiment.options.sampling == Sampling::antithetic; }

  /// How many replications a cell is to have once `completed` gave these estimates: as many again
  /// if they are precise enough, and else more, whatever the limit.
  std::uint64_t replications_needed(std::uint64_t completed,
                                    const std::vector<Estimate>& estimates) const;

  Facts facts() const;

  const Model& model;
  const Sweep& sweep;
  /// With no series, and with the most replications that a cell may have.
  Experiment experiment;
  std::shared_ptr<const Program> program;
  std::size_t cells;
  std::uint64_t fewest_replications;
  std::optional<std::size_t> baseline;
  std::vector<Variable> variables;  ///< Of each axis, unless the sweep rebuilds the model.
};

}  // namespace saltus::sweeps
