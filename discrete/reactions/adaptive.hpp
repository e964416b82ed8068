#pragma once

#include <deque>
#include <saltus/core/model.hpp>
#include <saltus/discrete/reactions/reaction.hpp>

namespace saltus {

class Equations;

namespace reactions {

/// Has a jump flow instead, whenever all the counts that it changes are large.
void let_switch(const Scope& scope, Reaction& reaction);

/// Gives each count of such reactions a component that switches them, and keeps it whole.
void compile_switching(Compiler& compiler, const std::deque<Reaction>& all,
                       const Equations& equations, double small_count, Stream stream);

}  // namespace reactions
}  // namespace saltus
