#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <saltus/continuous/ode/equations.hpp>
#include <saltus/core/expression/text.hpp>
#include <saltus/discrete/reactions/adaptive.hpp>
#include <saltus/discrete/reactions/backflow.hpp>
#include <saltus/discrete/reactions/plan.hpp>
#include <saltus/discrete/reactions/reactions.hpp>

namespace saltus {
namespace {

struct Reactions final : Model::Part {
  // Rates are compiled in a later step, once the derivatives have shown which surfaces slide.
  void compile(Compiler& /*compiler*/) const override {}

  ReactionOptions options;
  std::deque<Reaction> all;
};

/// Each state's net gain, by its id.
using Gains = std::map<std::uint32_t, Expr>;

std::string text_of(const Model& model, const Expr& expr) {
  return to_text(expr, [&](Variable variable) { return model.name(variable); });
}

void add_side(const Model& model, const Expr& side, double sign, Gains& gains) {
  for (std::vector<Expr> terms{side}; !terms.empty();) {
    const Expr term = std::move(terms.back());
    terms.pop_back();
    if (term.is(0)) continue;
    if (term.op() == Op::add) {
      terms.insert(terms.end(), term.operands().begin(), term.operands().end());
      continue;
    }
    const bool is_scaled = term.op() == Op::multiply;
    const Expr& state = is_scaled ? term.operand(1) : term;
    if (!state.is_variable() || model.info(state.variable()).kind != VariableInfo::Kind::state) {
      throw ModelError(
          fmt::format("'{}' cannot take part in a reaction; a side is 0, or a sum of "
                      "states such as S + 2 * I",
                      text_of(model, term)));
    }
    Expr& gain = gains[state.variable().id];
    gain = gain + sign * (is_scaled ? term.operand(0) : Expr(1.0));
  }
}

std::vector<Reaction::Transfer> transfers_of(const Model& model, const Gains& gains) {
  std::vector<Reaction::Transfer> transfers;
  for (const auto& [id, gain] : gains) {
    if (!gain.is_constant() || !std::isfinite(gain.value())) {
      throw ModelError(
          fmt::format("a jump changes '{}' by {}; that must be a finite number. Make "
                      "any other change in its block",
                      model.name({id}), text_of(model, gain)));
    }
    transfers.push_back({{id}, gain.value()});
  }
  return transfers;
}

void declare_compilation(Model& model, const Reactions& reactions) {
  const reactions::Place place{model.stream("jumps of reactions"), model.next_turn(),
                               model.add_slot()};
  const Equations& equations = model.part<Equations>();
  model.declare([&reactions, &equations, place](Compiler& compiler) {
    reactions::compile_jumps(compiler, reactions.all, reactions.options, place);
    reactions::compile_switching(compiler, reactions.all, equations, reactions.options.small_count,
                                 place.stream);
  });
}

ReactionDeclaration declare(const Scope& scope, Reaction reaction, Treatment declared) {
  Model& model = scope.model();
  Reactions& reactions = model.part<Reactions>();
  Treatment treatment = reactions.options.treatment;
  if (treatment == Treatment::as_declared || reaction.action) treatment = declared;

  Gains gains;
  add_side(model, reaction.from, -1, gains);
  add_side(model, reaction.to, 1, gains);
  std::erase_if(gains, [](const auto& gain) { return gain.second.is(0); });

  if (treatment == Treatment::ode) {
    reaction.flows = scope.active();
    for (const auto& [id, gain] : gains) add_flow(scope, Variable{id}, gain * reaction.rate);
  } else {
    reaction.jumps = scope.active();
    reaction.transfers = transfers_of(model, gains);
    if (treatment == Treatment::adaptive) reactions::let_switch(scope, reaction);
  }
  if (reactions.all.empty()) declare_compilation(model, reactions);
  Reaction& kept = reactions.all.emplace_back(std::move(reaction));
  if (treatment == Treatment::adaptive && declared == Treatment::exact) {
    reactions::forbid_backflow(model, kept);
  }
  return {model, kept};
}

}  // namespace

void treat_reactions(Model& model, const ReactionOptions& options) {
  Reactions& reactions = model.part<Reactions>();
  if (!reactions.all.empty()) {
    throw ModelError("treat_reactions must come before the model's first jump or flow");
  }
  if (!(options.leap_tolerance > 0 && options.leap_tolerance <= 0.1)) {
    throw ModelError(fmt::format("'leap_tolerance' is {}; it must be above 0, and at most 0.1",
                                 options.leap_tolerance));
  }
  if (!(options.small_count >= 2 && options.small_count < infinity)) {
    throw ModelError(
        fmt::format("'small_count' is {}; it must be finite, and 2 or more", options.small_count));
  }
  reactions.options = options;
}

ReactionDeclaration ReactionDeclaration::named(std::string_view name) {
  if (reaction_->label) {
    throw ModelError(fmt::format("the reaction '{}' cannot be named '{}' as well",
                                 model_->name(reaction_->label->count), name));
  }
  model_->changed();
  reaction_->label = model_->label(name);
  if (!reaction_->flows.is(0)) {
    add_flow(Scope(*model_).where(reaction_->flows), *reaction_->label, reaction_->rate);
  }
  return *this;
}

ReactionDeclaration ReactionDeclaration::described(std::string description) {
  model_->changed();
  reaction_->description = std::move(description);
  return *this;
}

std::string Reaction::name(const Instance& instance) const {
  if (label) return instance.name(label->count);
  return description.empty() ? instance.text(from) + " -> " + instance.text(to) : description;
}

ReactionDeclaration jump(const Scope& scope, const Expr& from, const Expr& to, const Expr& rate,
                         Action action) {
  return declare(scope, {from, to, rate, std::move(action)}, Treatment::exact);
}

ReactionDeclaration flow(const Scope& scope, const Expr& from, const Expr& to, const Expr& rate) {
  return declare(scope, {from, to, rate}, Treatment::ode);
}

}  // namespace saltus
