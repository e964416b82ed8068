#include <saltus/continuous/guards/check.hpp>
#include <saltus/continuous/guards/when.hpp>
#include <saltus/continuous/ode/derivative.hpp>
#include <saltus/core/events/timers.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/bodies/bodies.hpp>
#include <saltus/frontend/language/declarations/translate.hpp>

namespace saltus::language {
namespace {

/// The state or mode that a declaration is about.
Variable subject(const syntax::Reference& target, Symbol::Kind kind, const Site& site) {
  const Context context = site.context("an index");
  Symbol* symbol = site.translator.names.find(target.name);
  if (symbol == nullptr) refuse_unknown_name(target, context);
  if (symbol->kind != kind) {
    refuse(target.span, "'{}' is {}; only a state can have a derivative", target.name,
           symbol->description());
  }
  const Index index = constant_index(target, context);
  const std::vector<Expr> indices(index.begin(), index.begin() + std::ssize(target.operands));
  return pick_from_symbol(*symbol, indices, target, context).number.variable();
}

Amount fixed_time(const Term& term, const Site& site) {
  const Model& model = site.translator.model;
  const Quantity time = compile_quantity(term, site.place, site.translator, "a time");
  for (const Variable variable : time.reads) {
    if (variable.id == clock_time.id || model.info(variable).kind == VariableInfo::Kind::parameter)
      continue;
    refuse(term.span,
           "'at' reads its time once, so that cannot depend on '{}'; write: when t >= {}",
           model.name(variable), term.span);
  }
  return time.amount;
}

TimerDeclaration declare_timer(const syntax::Event& event, Action action, const Site& site) {
  const auto amount = [&](const Term& term) {
    return compile_quantity(term, site.place, site.translator, "a time").amount;
  };
  const bool is_once = event.kind == syntax::Event::Kind::at;
  const Amount time = is_once ? fixed_time(event.trigger, site) : amount(event.trigger);
  TimerDeclaration timer = is_once ? at(site.scope, time, std::move(action))
                                   : every(site.scope, time, std::move(action));
  if (event.from) timer.from(amount(*event.from));
  if (time.expr() == nullptr)
    timer.described(fmt::format("{} {}", site.keyword, event.trigger.span));
  return timer;
}

}  // namespace

bool translate_all(const syntax::Declarations& declarations, Site site) {
  Diagnostics& diagnostics = site.translator.diagnostics;
  const std::size_t before = diagnostics.refusals();
  for (const syntax::Declaration& declaration : declarations) {
    site.keyword = declaration.keyword;
    diagnostics.attempt([&] {
      std::visit(
          [&](const auto& form) {
            if constexpr (requires { translate(form, site); }) translate(form, site);
          },
          declaration.form);
    });
  }
  return diagnostics.refusals() == before;
}

void translate(const syntax::Repeat& repeat, const Site& site) {
  Translator& translator = site.translator;
  for_each_copy(repeat.range, site.place, translator, !translator.names.has_counted(repeat),
                [&](const Place& copy) {
                  return translate_all(repeat.body, {translator, copy, site.scope});
                });
}

void translate(const syntax::Mode& mode, const Site& site) {
  const Variable variable = subject(mode.target, Symbol::Kind::mode, site);
  for (std::size_t k = 0; k < mode.arms.size(); ++k) {
    translate_all(mode.arms[k].body, {site.translator, site.place,
                                      site.scope.where(variable == static_cast<double>(k))});
  }
}

void translate(const syntax::Derivative& equation, const Site& site) {
  const Variable state = subject(equation.target, Symbol::Kind::state, site);
  const Expr rate = evaluate_number(equation.value, site.context("a derivative"));
  blame(equation.target.span, [&] { derivative(site.scope, state, rate); });
}

void translate(const syntax::Check& claim, const Site& site) {
  const Expr condition = evaluate_number(claim.condition, site.context("a check"));
  // In a loop the engine's own wording is better, as it shows the indices.
  check(site.scope, condition, site.place.locals ? "" : std::string(claim.condition.span));
}

void translate(const syntax::Event& event, const Site& site) {
  if (translate_hit(event, site)) return;
  const auto compile = [&](const syntax::Block& block) {
    return compile_action(block, block.empty() ? Span{} : block[0].keyword, site.place,
                          site.translator);
  };
  Action action = compile(event.body);
  if (event.kind != syntax::Event::Kind::when) {
    if (event.settle) refuse(site.keyword, "'settle' follows only a 'when'");
    TimerDeclaration timer = declare_timer(event, std::move(action), site);
    if (!event.label.empty()) timer.named(event.label);
    return;
  }
  Action settle = event.settle ? compile(*event.settle) : Action{};
  const Expr condition =
      evaluate_number(event.trigger, site.context("a condition that is watched"));
  WhenDeclaration declared = when(site.scope, condition, std::move(action));
  if (!event.label.empty()) declared.named(event.label);
  if (event.settle) declared.settle(settle ? std::move(settle) : [](Run& /*run*/) {});
}

}  // namespace saltus::language
