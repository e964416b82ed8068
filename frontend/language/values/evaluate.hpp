#pragma once

#include <functional>
#include <saltus/core/expression/table.hpp>
#include <saltus/frontend/language/translator.hpp>
#include <span>
#include <string_view>

namespace saltus::language {

class Coder;
using syntax::Term;

/// What a report reads at the end of a run, such as a statistic. Each is a placeholder.
using Readings = std::vector<std::function<double(const Run&)>>;

/// A condition that holds wherever some part of an expression or a block matters.
struct Assumption {
  Expr condition;
  Expr reached;  ///< This and the outer ones together, back to the last jump.
  const Assumption* outer = nullptr;
};

/// Where a term stands, which decides what it may hold.
struct Context {
  Translator& translator;
  Place place;
  std::string_view role;   ///< For messages: "a derivative".
  Coder* coder = nullptr;  ///< Takes the instructions of whatever is not a formula.
  bool may_draw = false;
  bool in_block = false;
  Readings* readings = nullptr;
  const Assumption* assumption = nullptr;

  /// False in a branch that is not taken. Draws and look-ups are skipped there.
  Expr reached() const { return assumption != nullptr ? assumption->reached : Expr(1.0); }
};

Value evaluate(const Term& term, const Context& context);
Expr evaluate_number(const Term& term, const Context& context);

/// As `evaluate`, but a bare name is first taken as an arm of `mode`, if that is not null.
Value evaluate_for_mode(const Term& term, const Context& context, const syntax::Mode* mode);

/// A number that must be known now. The parameters that it reads become fixed.
double evaluate_constant(const Term& term, const Context& context, std::string_view what);

/// Refuses an unknown name in a term that is not evaluated.
void check_names(const Term& term, const Context& context);

[[noreturn]] void refuse_unknown_name(const Term& term, const Context& context);

// Calls -------------------------------------------------------------------------------------------

Value evaluate_call(const Term& call, const Context& context);
/// Refuses a name that is no function.
void check_function(const Term& call, const Context& context);

/// For each of `names`, the argument given for it, or null. Unnamed ones go in order.
std::vector<const Term*> match_arguments(std::span<const Term> arguments, Span owner,
                                         const std::vector<std::string_view>& names);

/// The arguments of a call that takes exactly these.
std::vector<const Term*> require_arguments(const Term& call,
                                           const std::vector<std::string_view>& names);

/// A function of the language.
struct Builtin {
  std::string_view name;
  Value (*evaluate)(const Term& call, const Context& context);
};

std::span<const Builtin> math_functions();
std::span<const Builtin> draw_functions();
std::span<const Builtin> data_functions();
std::span<const Builtin> statistic_functions();

/// Gives each draw in the file the key of its stream.
void name_streams(const syntax::Declarations& declarations, Translator& translator);

/// Reads `table(...)`.
Table read_table(const Term& call, Span name, Translator& translator);

// Ranges and indices ------------------------------------------------------------------------------

/// `from..to by step`
struct Steps {
  Expr from, step, count;
  Span span;
};

Steps evaluate_steps(std::span<const Term> bounds, const Context& context);

/// Calls `round` with each value of a range that is known now, until it returns false.
/// A second pass over the same loop is not `counted` against the limit.
void unroll(const Steps& steps, Translator& translator, bool counted,
            const std::function<bool(double)>& round);

/// The same for the copies of a loop of declarations. Returns whether all were made.
bool for_each_copy(const syntax::Range& range, const Place& place, Translator& translator,
                   bool counted, const std::function<bool(const Place&)>& copy);

/// Those that parameters decide become constants.
std::vector<Expr> evaluate_indices(std::span<const Term> indices, const Context& context);

/// The indices of a declaration, which must be known now.
Index constant_index(const syntax::Reference& reference, const Context& context);

Value pick_from_vector(const Value& value, std::span<const Expr> indices, const Term& term,
                       const Context& context);
Value pick_from_symbol(Symbol& symbol, std::span<const Expr> indices, const Term& term,
                       const Context& context);

/// Has a block assign the element of an indexed state that it finds at run time.
void assign_by_index(Symbol& symbol, std::vector<Expr> indices, const Expr& value,
                     const Context& context);

}  // namespace saltus::language
