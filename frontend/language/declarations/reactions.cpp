#include <saltus/discrete/reactions/reactions.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/declarations/translate.hpp>

namespace saltus::language {
namespace {

Expr state_of(const Term& term, const Site& site) {
  const Context context = site.context("a side of a reaction");
  const Symbol* symbol = site.translator.names.find(term.name);
  if (symbol == nullptr) refuse_unknown_name(term, context);
  if (symbol->kind != Symbol::Kind::state) {
    refuse(term.span, "'{}' is {}; only a state can take part in a reaction", term.name,
           symbol->description());
  }
  constant_index(term, context);
  return evaluate_number(term, context);
}

Expr side_of(const std::vector<syntax::Species>& side, const Site& site) {
  std::vector<Expr> terms;
  for (const auto& [coefficient, state] : side) {
    const Expr given =
        coefficient ? evaluate_number(*coefficient, site.context("a coefficient")) : 1.0;
    terms.push_back(site.translator.parameters.fix_if_constant(given) * state_of(state, site));
  }
  return sum(terms);
}

}  // namespace

void translate(const syntax::Reaction& reaction, const Site& site) {
  const bool is_flow = site.keyword == "flow";
  if (is_flow && reaction.body) {
    refuse(site.keyword, "a 'flow' has no moments at which to run a block; write 'jump'");
  }
  const Expr from = side_of(reaction.consumed, site);
  const Expr to = side_of(reaction.produced, site);
  const Expr rate = evaluate_number(reaction.rate, site.context("a rate"));
  Action action;
  if (reaction.body) {
    action = compile_action(*reaction.body, site.keyword, site.place, site.translator);
    if (!action) action = [](Run& /*run*/) {};  // Even an empty block keeps it a jump.
  }
  ReactionDeclaration declared = blame(site.keyword, [&] {
    return is_flow ? flow(site.scope, from, to, rate)
                   : jump(site.scope, from, to, rate, std::move(action));
  });
  if (!reaction.label.empty()) declared.named(reaction.label);
}

}  // namespace saltus::language
