#pragma once

#include <cstdint>
#include <optional>
#include <saltus/frontend/language/syntax/source.hpp>
#include <variant>
#include <vector>

/// A model file as it is written. Nothing here knows what a name means.
namespace saltus::language::syntax {

enum class Operator : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  power,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  both,
  either,
};

/// Runs of one precedence and of `else if` are single nodes, so depth follows the brackets alone.
struct Term {
  enum class Kind : std::uint8_t {
    number,         ///< `number`; also `true` and `false`.
    text,           ///< `name`, without its quotes.
    clock,          ///< `t`
    name,           ///< `name`, or `name[operands...]`
    vector,         ///< `[operands...]`
    comprehension,  ///< `operands[0] for name in operands[1]..operands[2] by operands[3]`
    index,          ///< `operands[0][operands[1]...]`, where the first is more than a name
    member,         ///< `operands[0].name`
    call,           ///< `name(operands...)`
    negative,       ///< `-operands[0]`
    opposite,       ///< `not operands[0]`
    chain,          ///< Operands combined from left to right, each by its `joined_by`.
    conditional,    ///< Pairs of a condition and a value, then the last `else` value.
  };

  Kind kind = Kind::number;
  Operator joined_by = Operator::add;
  double number = 0;
  Span span;
  Span name;
  Span label;  ///< The name of a named argument.
  std::vector<Term> operands;
};

/// A Term of kind `name`: `x` or `x[i, j]`.
using Reference = Term;
using Arguments = std::vector<Term>;

struct Definition {
  Reference target;
  Term value;
};

/// `variable in from..to by step`
struct Range {
  Span variable;
  std::vector<Term> bounds;  ///< From, to, and the step if it is given.
};

/// In a block, these are attributes of the running process.
struct States {
  std::vector<Definition> definitions;
};

struct Derivative {
  Reference target;
  Term value;
};

// Statements
// ---------------------------------------------------------------------------------------

struct Statement;
using Block = std::vector<Statement>;

struct Assignment {
  std::vector<Term> targets;
  std::optional<Operator> change;  ///< Set for `+=` and `-=`.
  std::vector<Term> values;
};

struct If {
  std::vector<Term> conditions;
  std::vector<Block> branches;  ///< One for each condition, then the `else` if there is one.
};

struct While {
  Term condition;
  Block body;
};

struct For {
  Range range;
  Block body;
};

struct Stop {};

struct Start {
  Span process;
  Arguments arguments;
};

struct Wait {
  Span label;
  bool until = false;
  Term value;  ///< The duration, or the condition.
  std::optional<Term> timeout;
};

/// `use`, with a body, or `seize`, without.
struct Seize {
  Reference resource;
  Arguments arguments;
  std::optional<Block> body;
  std::optional<Block> otherwise;
};

struct Release {
  Reference resource;
  Arguments arguments;
};

struct Put {
  Reference store;
  Arguments values;
};

struct Take {
  std::vector<Span> names;
  Reference store;
};

struct Tally {
  std::vector<Definition> observations;
};

struct Note {
  Span table;
  Arguments columns;
};

struct Statement {
  Span keyword;  ///< Its first word.
  std::variant<Stop, Assignment, If, While, For, States, Derivative, Start, Wait, Seize, Release,
               Put, Take, Tally, Note>
      form;
};

// Declarations
// -------------------------------------------------------------------------------------

struct Declaration;
using Declarations = std::vector<Declaration>;

struct Params {
  std::vector<Definition> definitions;
};

struct Function {
  Span name;
  std::vector<Span> parameters;
  Term body;
};

struct Lets {
  std::vector<Definition> values;
  std::vector<Function> functions;
};

struct Arm {
  Span name;
  Declarations body;
};

struct Mode {
  Reference target;
  std::vector<Arm> arms;
};

struct Repeat {
  Range range;
  Declarations body;
};

struct Check {
  Term condition;
};

/// `run until = 10, ...`
struct Defaults {
  Arguments settings;
};

struct Event {
  enum class Kind : std::uint8_t { when, at, every };

  Kind kind = Kind::when;
  Span label;
  Term trigger;  ///< The condition, the time or the gap.
  std::optional<Term> from;
  Block body;
  std::optional<Block> settle;
};

struct Process {
  Span name;
  std::vector<Span> parameters;
  Block body;
};

/// `resource` or `store`; the declaration's keyword says which.
struct Facility {
  Reference target;
  Arguments arguments;
};

struct Species {
  std::optional<Term> coefficient;
  Term state;
};

/// `jump` or `flow`; the declaration's keyword says which.
struct Reaction {
  Span label;
  std::vector<Species> consumed;
  std::vector<Species> produced;
  Term rate;
  std::optional<Block> body;
};

/// `ball`, `balls`, `wall`, or `world`, whose keyword is also its name.
struct Body {
  Reference target;
  Arguments arguments;
};

/// `x`, or `name = x`
struct Output {
  std::optional<Reference> name;
  Term value;
};

struct Record {
  std::vector<Output> columns;
  std::optional<Term> every;
};

struct Plot {
  std::vector<Output> curves;
  std::optional<Output> against;
};

struct Animate {
  std::vector<Output> points;
};

struct Report {
  std::vector<Output> outputs;
};

struct Declaration {
  Span keyword;  ///< Its first word.
  std::variant<Params, States, Derivative, Lets, Mode, Repeat, Check, Defaults, Event, Process,
               Facility, Reaction, Body, Record, Plot, Animate, Report>
      form;
};

}  // namespace saltus::language::syntax
