#include <list>
#include <saltus/core/run.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/processes/processes.hpp>

namespace saltus::language {
namespace {

/// Jumps forward unless the condition holds, and frees the registers that it took.
[[gnu::noinline]] Coder::Jump test(const Term& term, const Context& context, Expr& condition) {
  Coder& coder = *context.coder;
  const Coder::Temporaries temporaries(coder);
  coder.set_statement(term.span);
  condition = evaluate_number(term, context);
  return coder.jump_unless(condition);
}

/// Past a jump, what follows needs no further test of the condition.
[[gnu::noinline]] void assume(const Expr& condition, bool holds, std::list<Assumption>& kept,
                              Context& context) {
  context.assumption =
      &kept.emplace_back(Assumption{holds ? condition : !condition, 1.0, context.assumption});
}

}  // namespace

Action compile_action(const syntax::Block& block, Span origin, const Place& place,
                      Translator& translator, const std::function<void(Context&)>& prelude) {
  if (block.empty()) return {};
  const bool is_process = survey_routine(block, translator);
  Routine routine = compile_routine(block, origin, place, translator, prelude);
  if (is_process) return as_process(std::move(routine), origin, translator);
  return routine;
}

Routine compile_routine(const syntax::Block& block, Span origin, const Place& place,
                        Translator& translator, const std::function<void(Context&)>& prelude) {
  Coder coder(translator, origin);
  Context context{.translator = translator,
                  .place = place,
                  .role = "a block",
                  .coder = &coder,
                  .may_draw = true,
                  .in_block = true};
  if (prelude) prelude(context);
  compile_block(block, context);
  return coder.finish();
}

Quantity compile_quantity(const Term& term, const Place& place, Translator& translator,
                          std::string_view role) {
  Coder coder(translator, term.span);
  const Expr value = evaluate_number(
      term,
      {.translator = translator, .place = place, .role = role, .coder = &coder, .may_draw = true});
  if (!coder.empty()) return {coder.finish(value), coder.reads()};
  Quantity quantity{value};
  if (value.is_constant()) return quantity;
  for_each_node({&value, 1}, [&](const Expr& node) {
    translator.budget.spend(1, term.span);
    if (node.is_variable()) quantity.reads.push_back(node.variable());
  });
  return quantity;
}

void compile_block(const syntax::Block& block, Context context) {
  const Coder::Temporaries locals(*context.coder);
  const AttributeScope attributes(context);
  for (const syntax::Statement& statement : block) {
    context.coder->set_statement(statement.keyword);
    context.translator.diagnostics.attempt(
        [&] { std::visit([&](const auto& form) { compile(form, context); }, statement.form); });
  }
  attributes.close();
}

void compile_loop(Span variable, const Steps& steps, const Context& context,
                  const std::function<void(const Context&)>& body) {
  Coder& coder = *context.coder;
  const Coder::Temporaries temporaries(coder);
  const Steps fixed{coder.snapshot(steps.from), coder.snapshot(steps.step),
                    coder.snapshot(steps.count)};
  const Variable round = coder.new_local();
  const Variable value = coder.new_local();
  coder.assign(round, 0.0);
  const Coder::Jump start = coder.loop_start();
  const Coder::Jump leave = coder.jump_unless(round < fixed.count);
  coder.assign(value, fixed.from + round * fixed.step);
  const Assumption entered{steps.count > 0, 1.0, context.assumption};
  const auto inner = std::make_unique<Context>(context);
  inner->place = context.place.with(variable, {value});
  inner->assumption = &entered;
  body(*inner);
  coder.set_statement(variable);
  coder.assign(round, round + 1.0);
  coder.repeat(start);
  coder.land(leave);
}

void compile(const syntax::If& choice, Context& context) {
  Coder& coder = *context.coder;
  std::list<Assumption> assumptions;
  std::vector<Coder::Jump> exits;
  Context rest = context;
  Expr condition;
  for (std::size_t k = 0; k < choice.conditions.size(); ++k) {
    const Coder::Jump skip = test(choice.conditions[k], rest, condition);
    const Assumption* before = rest.assumption;
    assume(condition, true, assumptions, rest);
    compile_block(choice.branches[k], rest);
    if (k + 1 < choice.branches.size()) exits.push_back(coder.jump());
    coder.land(skip);
    rest.assumption = before;
    assume(condition, false, assumptions, rest);
  }
  if (choice.branches.size() > choice.conditions.size())
    compile_block(choice.branches.back(), rest);
  for (const Coder::Jump exit : exits) coder.land(exit);
}

void compile(const syntax::While& loop, Context& context) {
  Coder& coder = *context.coder;
  const Coder::Jump start = coder.loop_start();
  Expr condition;
  const Coder::Jump leave = test(loop.condition, context, condition);
  compile_block(loop.body, context);
  coder.set_statement(loop.condition.span);
  coder.repeat(start);
  coder.land(leave);
}

void compile(const syntax::For& loop, Context& context) {
  const Coder::Temporaries temporaries(*context.coder);
  compile_loop(loop.range.variable, evaluate_steps(loop.range.bounds, context), context,
               [&](const Context& inner) { compile_block(loop.body, inner); });
}

void compile(const syntax::Stop& /*stop*/, Context& context) {
  const auto stop = [](Run& run, Frame& /*frame*/, double* /*values*/) {
    run.stop();
    return Flow::end;
  };
  const Coder::Temporaries temporaries(*context.coder);
  context.coder->call(stop, {});
}

}  // namespace saltus::language
