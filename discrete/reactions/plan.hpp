#pragma once

#include <deque>
#include <saltus/discrete/reactions/ceiling.hpp>
#include <saltus/discrete/reactions/rate_code.hpp>
#include <saltus/discrete/reactions/reaction.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

namespace saltus::reactions {

/// What a model sets aside for its jumps.
struct Place {
  Stream stream;
  std::uint32_t turn;
  std::uint32_t slot;
};

/// All of a model's jumps, compiled. The network keeps the *counts*: those states and labels that
/// it changes and that hold still between jumps.
struct NetworkPlan {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Gain {
    std::uint32_t slot;
    double amount;
  };

  struct Jump {
    Reaction declared;
    std::vector<Reaction::Transfer> to_curves;  ///< What it changes apart from counts.
    std::uint32_t label_slot = none;
    std::uint32_t ceiling = none;
  };

  enum class Needs : std::uint8_t {
    nothing,
    label,  ///< The kernel, if its label is observed.
    kernel  ///< The kernel, always: it has an action, a ceiling, or a curve to change.
  };

  Place place;
  double leap_tolerance;
  std::vector<Variable> counts;
  RateCode code;
  std::vector<Jump> jumps;
  std::vector<Needs> needs;
  Lists<Gain> gains;                    ///< By jump.
  std::vector<Ceiling::Plan> factors;   ///< The code reads their ceilings in their place.
  std::vector<RateCode::Input> inputs;  ///< What rates read apart from counts and ceilings.

  /// The gains of a network that is scanned, as a row of `code.row_width` for each jump.
  std::vector<double> rows;
};

/// Adds the component that runs those of the reactions that can jump, if there are any.
void compile_jumps(Compiler& compiler, const std::deque<Reaction>& all,
                   const ReactionOptions& options, const Place& place);

}  // namespace saltus::reactions
