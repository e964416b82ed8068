#pragma once

#include <saltus/core/model.hpp>
#include <saltus/discrete/reactions/treatment.hpp>
#include <string>
#include <string_view>

namespace saltus {

struct ReactionOptions {
  Treatment treatment = Treatment::as_declared;
  /// The share of a count that one leap may add or remove. Below its inverse, a count is exact.
  double leap_tolerance = 0.01;
  /// Under `adaptive`, a count turns small below this, and large again at twice this.
  double small_count = 100;
};

/// It decides which states have derivatives, so it comes before the model's first reaction.
void treat_reactions(Model& model, const ReactionOptions& options);

struct Reaction;

/// The result of declaring a reaction, through which more can be said of it.
class ReactionDeclaration {
 public:
  ReactionDeclaration(Model& model, Reaction& reaction) : model_(&model), reaction_(&reaction) {}

  /// Counts and logs its jumps; a flow's count is the integral of its rate. Several may share one.
  ReactionDeclaration named(std::string_view name);

  /// What messages call a reaction that has no label, in place of its two sides.
  ReactionDeclaration described(std::string description);

 private:
  Model* model_;
  Reaction* reaction_;
};

/// Turns `from` into `to` at random times, and then runs the action. A side is `0`, or a sum such
/// as `S + 2 * I`. `rate` is the whole rate, and may read any curve.
ReactionDeclaration jump(const Scope& scope, const Expr& from, const Expr& to, const Expr& rate,
                         Action action = {});

/// Adds the same to the states' derivatives. Here a coefficient may be any expression.
ReactionDeclaration flow(const Scope& scope, const Expr& from, const Expr& to, const Expr& rate);

}  // namespace saltus
