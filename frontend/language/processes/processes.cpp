#include <saltus/core/owned.hpp>
#include <saltus/discrete/processes/watch.hpp>
#include <saltus/frontend/language/blocks/compile.hpp>
#include <saltus/frontend/language/declarations/translate.hpp>
#include <saltus/frontend/language/processes/errand.hpp>
#include <saltus/frontend/language/processes/processes.hpp>
#include <saltus/frontend/language/syntax/walk.hpp>

namespace saltus::language {
namespace {

struct Processes {
  struct Declared {
    const syntax::Process* syntax;
    std::shared_ptr<Script> script;
  };
  struct OpenBlock {
    std::uint32_t first_register;
    bool has_laws = false;
  };

  std::unordered_map<Span, Declared> by_name;
  std::unordered_set<Span> moving;  ///< The names that have derivatives in the present routine.
  std::vector<OpenBlock> blocks;
  std::pair<const char*, std::ptrdiff_t> last_line{nullptr, 1};
};

template <class... Forms>
bool is_one_of(const syntax::Statement& statement) {
  return (std::holds_alternative<Forms>(statement.form) || ...);
}

/// Blocks come in the file's order, so counting on from the last keeps a long file's reading
/// linear.
std::ptrdiff_t line_of(Span word, Translator& translator) {
  auto& [place, line] = translator.part<Processes>().last_line;
  if (place == nullptr) place = translator.source->text().data();
  const char* const last = std::exchange(place, word.data());
  return line += place > last ? std::count(last, place, '\n') : -std::count(place, last, '\n');
}

/// The local that has the register, even if another of its name hides it.
const Local& local_at(Variable variable, const Term& term, const Context& context) {
  for (const Local* local = context.place.locals.get(); local != nullptr;
       local = local->outer.get()) {
    if (local->value.number.same_as(variable)) return *local;
  }
  refuse(term.span, "this cannot be followed during a wait; copy it into a state first");
}

Followed followed(const Term& term, std::string_view role, const Context& context) {
  Followed result{evaluate_number(term, {.translator = context.translator,
                                         .place = context.place,
                                         .role = role,
                                         .assumption = context.assumption})};
  for (const Expr& leaf : leaves_of({&result.expr, 1})) {
    if (!is_placeholder(leaf.variable())) continue;
    const Span name = local_at(leaf.variable(), term, context).name;
    const bool moves = context.translator.part<Processes>().moving.contains(name);
    result.attributes[index_of_placeholder(leaf.variable())] = {
        .name = std::string(name),
        .kind = moves ? VariableInfo::Kind::state : VariableInfo::Kind::parameter,
        .moves = moves};
  }
  return result;
}

/// The condition of a `wait until`. What moves is known only once the whole model is.
class Awaited {
 public:
  explicit Awaited(Followed condition) : condition_(std::move(condition)) {}

  const Pattern& pattern(const Run& run) {
    std::call_once(compiled_, [&] {
      pattern_ = std::make_unique<Pattern>(condition_.expr, [&](Variable variable) {
        return is_placeholder(variable) ? condition_.attributes.at(index_of_placeholder(variable))
                                        : describe_variable(variable, run);
      });
    });
    return *pattern_;
  }

 private:
  Followed condition_;
  std::once_flag compiled_;
  std::unique_ptr<Pattern> pattern_;
};

class PendingCondition final : public Errand::Pending {
 public:
  bool begin(Errand& errand, const Pattern& pattern, double timeout) {
    watch_.enter(errand, {pattern, inputs_of(errand, pattern)});
    return errand.await(timeout);
  }

  void end(Errand& errand, bool /*is_over*/) noexcept override {
    errand.scheduler().pool().destroy(this);
  }

 private:
  static std::pmr::vector<Filling> inputs_of(Errand& errand, const Pattern& pattern) {
    OwnCurves* curves = errand.curves_if_any();
    if (curves != nullptr) curves->store();
    std::pmr::vector<Filling> inputs(&errand.scheduler().pool());
    inputs.reserve(pattern.inputs().size());
    for (const Variable input : pattern.inputs()) {
      if (!is_placeholder(input)) {
        inputs.push_back({&errand.scheduler().run().track(input)});
        continue;
      }
      const std::uint32_t index = index_of_placeholder(input);
      Track* const track = curves != nullptr ? curves->find(index) : nullptr;
      const bool moves = track != nullptr && track->moves;
      inputs.push_back(moves ? Filling{track} : Filling{.number = errand.attribute(index)});
    }
    return inputs;
  }

  Watch watch_;
};

void compile_wait_until(const syntax::Wait& wait, const Context& context) {
  const auto awaited =
      std::make_shared<Awaited>(followed(wait.value, "a condition that is watched", context));
  const auto until = [awaited](Run& run, Frame& frame, double* values) {
    Errand& errand = Errand::of(frame);
    errand.check_duration(values[0]);
    const Pattern& pattern = awaited->pattern(run);
    auto& pending = *errand.scheduler().pool().make<PendingCondition>();
    return errand.wait(pending, [&] { return pending.begin(errand, pattern, values[0]); });
  };
  const Expr timeout = wait.timeout ? evaluate_number(*wait.timeout, context) : infinity;
  context.coder->call(until, {&timeout, 1});
}

}  // namespace

void find_processes(const syntax::Declarations& declarations, Translator& translator) {
  const auto at_declaration = [&](const syntax::Declaration& declaration) {
    const auto* process = std::get_if<syntax::Process>(&declaration.form);
    if (process == nullptr) return;
    const auto script = std::make_shared<Script>();
    script->name = process->name;
    const auto [first, is_new] = translator.part<Processes>().by_name.try_emplace(
        process->name, Processes::Declared{process, script});
    if (!is_new) {
      translator.diagnostics.add(
          {process->name, fmt::format("'{}' is declared already, on line {}", process->name,
                                      translator.source->locate(first->first).line)});
    }
    // The model owns the script, so that one which starts itself does not.
    const Owned<std::shared_ptr<const Script>> owned(translator.model, script);
  };
  const auto at_statement = [&](const syntax::Statement& statement) {
    const auto* wait = std::get_if<syntax::Wait>(&statement.form);
    if (wait != nullptr && !wait->label.empty()) translator.names.add_label(wait->label);
  };
  syntax::walk(declarations, {at_declaration, at_statement});
}

void translate(const syntax::Process& process, const Site& site) {
  if (site.place.locals) {
    refuse(site.keyword, "a process cannot be declared in a loop; give it a parameter instead");
  }
  const auto name_parameters = [&](Context& context) {
    for (const Span name : process.parameters) {
      if (context.place.find(name) != nullptr) refuse(name, "'{}' is given twice", name);
      context.place = context.place.with(name, {context.coder->new_local()}, true);
    }
  };
  survey_routine(process.body, site.translator);
  site.translator.part<Processes>().by_name.at(process.name).script->routine =
      compile_routine(process.body, process.name, {}, site.translator, name_parameters);
}

bool survey_routine(const syntax::Block& block, Translator& translator) {
  using namespace syntax;
  std::unordered_set<Span>& moving = translator.part<Processes>().moving;
  moving.clear();
  bool waits = false;
  walk(block, {.statement = [&](const Statement& statement) {
         waits |= is_one_of<syntax::Wait, syntax::Seize, Release, Put, Take>(statement);
         const auto* law = std::get_if<Derivative>(&statement.form);
         if (law != nullptr) moving.insert(law->target.name);
       }});
  return waits || !moving.empty();
}

Action as_process(Routine routine, Span origin, Translator& translator) {
  const auto script = std::make_shared<Script>();
  script->name = fmt::format("block at line {}", line_of(origin, translator));
  script->routine = std::move(routine);
  return [script](Run& run) {
    Scheduler& scheduler = Scheduler::of(run);
    scheduler.start_now(Errand::make(scheduler, *script, {}));
  };
}

void compile(const syntax::Start& start, Context& context) {
  const auto& processes = context.translator.part<Processes>().by_name;
  const auto found = processes.find(start.process);
  if (found == processes.end()) {
    std::vector<std::string_view> known;
    known.reserve(processes.size());
    for (const auto& entry : processes) known.push_back(entry.first);
    refuse(start.process, "unknown process '{}'{}", start.process,
           did_you_mean(start.process, known));
  }
  const std::vector<Span>& parameters = found->second.syntax->parameters;
  const std::vector<const Term*> given =
      match_arguments(start.arguments, start.process, parameters);
  const Coder::Temporaries temporaries(*context.coder);
  std::vector<Expr> arguments;
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (given[k] == nullptr) {
      refuse(start.process, "'{}' lacks its argument '{}'", start.process, parameters[k]);
    }
    arguments.push_back(evaluate_number(*given[k], context));
  }
  const auto launch = [script = found->second.script.get(), count = arguments.size()](
                          Run& run, Frame& /*frame*/, double* values) {
    Scheduler& scheduler = Scheduler::of(run);
    scheduler.start(Errand::make(scheduler, *script, {values, count}));
    return Flow::go_on;
  };
  context.coder->call(launch, arguments);
}

void compile(const syntax::Wait& wait, Context& context) {
  const Coder::Temporaries temporaries(*context.coder);
  if (wait.until) {
    compile_wait_until(wait, context);
  } else {
    const auto pass_time = [](Run& /*run*/, Frame& frame, double* values) {
      return Errand::of(frame).wait(values[0]);
    };
    context.coder->hand(pass_time, evaluate_number(wait.value, context));
  }
  if (wait.label.empty()) return;
  const auto log = [label = context.translator.names.label(wait.label)](Run& run, Frame& /*frame*/,
                                                                        double* /*values*/) {
    run.log(label);
    return Flow::go_on;
  };
  context.coder->call(log, {});
}

void compile(const syntax::Derivative& equation, Context& context) {
  const syntax::Reference& target = equation.target;
  const Local* local = context.place.find(target.name);
  if (local == nullptr || !local->is_state || !target.operands.empty()) {
    refuse(target.span,
           "in a block, only a state of that process can have a derivative; to switch that of "
           "'{}', use a mode",
           target.span);
  }
  const auto law = std::make_shared<Law>(Law{index_of_placeholder(local->value.number.variable()),
                                             followed(equation.value, "a derivative", context)});
  law->rate.attributes[law->attribute] = {.name = std::string(target.name), .moves = true};

  // A parameter belongs to the outermost block.
  auto& blocks = context.translator.part<Processes>().blocks;
  std::size_t home = blocks.size() - 1;
  while (home > 0 && blocks[home].first_register > law->attribute) --home;
  blocks[home].has_laws = true;
  for (const auto& [index, info] : law->rate.attributes) {
    const bool is_inner = home + 1 < blocks.size() && index >= blocks[home + 1].first_register;
    if (is_inner || (index > law->attribute &&
                     !local_at(placeholder(index), equation.value, context).is_state)) {
      refuse(equation.value.span,
             "this derivative reads '{0}', which ends before '{1}' does; copy '{0}' into a state "
             "that is declared beside '{1}'",
             info.name, target.name);
    }
  }
  const auto apply_law = [law](Run& /*run*/, Frame& frame, double* /*values*/) {
    Errand::of(frame).curves().apply(*law);
    return Flow::go_on;
  };
  const Coder::Temporaries temporaries(*context.coder);
  context.coder->call(apply_law, {});
}

AttributeScope::AttributeScope(const Context& context)
    : translator_(context.translator), coder_(*context.coder) {
  translator_.part<Processes>().blocks.push_back({coder_.registers_in_use()});
}

AttributeScope::~AttributeScope() { translator_.part<Processes>().blocks.pop_back(); }

void AttributeScope::close() const {
  const auto [first, has_laws] = translator_.part<Processes>().blocks.back();
  if (!has_laws) return;
  const auto drop = [from = first](Run& /*run*/, Frame& frame, double* /*values*/) {
    if (OwnCurves* curves = Errand::of(frame).curves_if_any()) curves->drop_from(from);
    return Flow::go_on;
  };
  coder_.call(drop, {});
}

}  // namespace saltus::language
