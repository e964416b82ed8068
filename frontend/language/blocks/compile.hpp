#pragma once

#include <functional>
#include <saltus/frontend/language/blocks/coder.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {

/// An event's block as an action; no action if the block is empty. `origin` is a word of the event.
/// `prelude` may write instructions and add local names before the block.
Action compile_action(const syntax::Block& block, Span origin, const Place& place,
                      Translator& translator, const std::function<void(Context&)>& prelude = {});

/// The same as a routine. `prelude` may write instructions and add local names before the block.
Routine compile_routine(const syntax::Block& block, Span origin, const Place& place,
                        Translator& translator, const std::function<void(Context&)>& prelude);

/// A number that may hold draws, and the variables that it reads.
struct Quantity {
  Amount amount;
  std::vector<Variable> reads;
};

Quantity compile_quantity(const Term& term, const Place& place, Translator& translator,
                          std::string_view role);

/// Writes a block into the context's coder. Errors are collected, statement by statement.
void compile_block(const syntax::Block& block, Context context);

/// Writes a loop whose range is read once, at run time.
void compile_loop(Span variable, const Steps& steps, const Context& context,
                  const std::function<void(const Context&)>& body);

// There is one overload for each kind of statement. It may add local names to the context.

void compile(const syntax::Assignment& assignment, Context& context);
void compile(const syntax::States& states, Context& context);
void compile(const syntax::If& choice, Context& context);
void compile(const syntax::While& loop, Context& context);
void compile(const syntax::For& loop, Context& context);
void compile(const syntax::Stop& stop, Context& context);
void compile(const syntax::Start& start, Context& context);
void compile(const syntax::Wait& wait, Context& context);
void compile(const syntax::Derivative& equation, Context& context);
void compile(const syntax::Seize& seize, Context& context);
void compile(const syntax::Release& release, Context& context);
void compile(const syntax::Put& put, Context& context);
void compile(const syntax::Take& take, Context& context);
void compile(const syntax::Tally& tally, Context& context);
void compile(const syntax::Note& note, Context& context);

}  // namespace saltus::language
