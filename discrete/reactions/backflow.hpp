#pragma once

#include <saltus/core/model.hpp>
#include <saltus/discrete/reactions/reaction.hpp>

namespace saltus::reactions {

/// Fails the run if the rate of a jump turns negative while `adaptive` has it flow. The reaction is
/// read when the model is compiled.
void forbid_backflow(Model& model, const Reaction& reaction);

}  // namespace saltus::reactions
