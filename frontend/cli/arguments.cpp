#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <saltus/frontend/cli/arguments.hpp>
#include <saltus/frontend/cli/numbers.hpp>
#include <saltus/frontend/report/summary_json.hpp>

namespace saltus::cli {
namespace {

std::vector<double> to_lengths(const std::string& option, const std::string& text) {
  std::vector<double> lengths;
  for (const std::string& part : CLI::detail::split(text, ',')) {
    lengths.push_back(to_positive(option, CLI::detail::trim_copy(part)));
  }
  return lengths;
}

/// Reads one of `names` as the enumerator in the same place.
template <class Choice>
auto to_choice(std::vector<std::string> names) {
  return [names = std::move(names)](const std::string& option, const std::string& text) {
    const auto place = std::find(names.begin(), names.end(), text);
    if (place == names.end()) refuse(option, text, CLI::detail::join(names, " or ").c_str());
    return static_cast<Choice>(place - names.begin());
  };
}

/// Declares the options of one subcommand. An option given twice takes its last value.
class Declarations {
 public:
  Declarations(CLI::App& command, Arguments& arguments) : command_(command), arguments_(arguments) {
    command_.add_option("MODEL", arguments_.model, "The model file")->required()->type_name("");
  }

  void add_model_options() {
    command_.add_option("--set", arguments_.overrides.set, "Replace a parameter; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    add("--until", "TIME", "When the run ends", to_number,
        [](Experiment& it, double time) { it.until = time; });
    add("--from", "TIME", "When the clock starts", to_number,
        [](Experiment& it, double time) { it.options.from = time; });
    add("--warmup", "TIME", "How long a beginning the statistics forget", to_number,
        [](Experiment& it, double time) { it.options.warmup = time; });
    add("--seed", "N", "Picks the random numbers", to_whole,
        [](Experiment& it, std::uint64_t seed) { it.options.seed = seed; });
  }

  void add_method_options() {
    group_ = "Method";
    add("--rtol", "X", "Relative tolerance of integration", to_number,
        [](Experiment& it, double size) { it.options.tolerance.relative = size; });
    add("--atol", "X", "Absolute tolerance of integration", to_number,
        [](Experiment& it, double size) { it.options.tolerance.absolute = size; });
    add("--method", "auto|odeint", "odeint integrates even what has a closed form",
        to_choice<Method>({"auto", "odeint"}),
        [](Experiment& it, Method method) { it.options.method = method; });
    add_text("--reactions", "ode|exact|leap|adaptive", "How to simulate all jumps and flows",
             [&reactions = arguments_.overrides.reactions](const std::string& text) {
               const auto read = to_choice<int>({"ode", "exact", "leap", "adaptive"});
               reactions = static_cast<Treatment>(1 + read("--reactions", text));
             });
  }

  void add_slice_options() {
    CLI::Option* slice =
        add("--slice", "DT", "Advance in ticks of DT, not from event to event", to_positive,
            [](Experiment& it, double length) { it.options.slice = length; });
    add_stepper()->needs(slice);
  }

  void add_comparison_options() {
    CLI::Option* stepper = add_stepper();
    group_ = "Comparison";
    CLI::Option* slices = add_text("--slices", "A,B", "The slices to try (default: a range)",
                                   [&slices = arguments_.slices](const std::string& text) {
                                     slices = to_lengths("--slices", text);
                                   });
    CLI::Option* accuracy = add_text("--accuracy", "X", "The error to accept (default: 1%)",
                                     [&accuracy = arguments_.accuracy](const std::string& text) {
                                       accuracy = to_share("--accuracy", text);
                                     });
    add_text("--budget", "SECONDS", "The most CPU time (default: 20; no limit with --slices)",
             [&budget = arguments_.budget](const std::string& text) {
               budget = to_positive("--budget", text);
             });
    command_.add_flag("--event-lists", arguments_.event_lists, "Compare event lists, not slices")
        ->group(group_)
        ->excludes(slices, accuracy, stepper);
    add_replication_options();
    add_summary_options("Write compare.csv and summary.json there");
  }

  void add_replication_options() {
    group_ = "Replications";
    CLI::Option* replications =
        add("--replications", "N", "How many runs, each with its own random numbers", to_count,
            [](Experiment& it, std::uint64_t count) { it.replications = count; });
    add("--only", "K", "Run replication K alone", to_count,
        [](Experiment& it, std::uint64_t number) {
          it.options.replication = number - 1;
          it.replications = 1;
        })
        ->excludes(replications);
    add("--threads", "N", "How many threads share them (default: one a core)", to_whole,
        [](Experiment& it, std::uint64_t count) {
          it.threads = static_cast<unsigned>(std::min<std::uint64_t>(count, ~0U));
        });
    const auto pair_up = [&changes = arguments_.changes] {
      changes.emplace_back([](Experiment& it) { it.options.sampling = Sampling::antithetic; });
    };
    command_.add_flag_callback("--antithetic", pair_up, "Pair them, with mirrored random numbers")
        ->group(group_);
  }

  void add_sweep_options() {
    add_replication_options();
    group_ = "Sweep";
    Arguments::SweepOptions& sweep = arguments_.sweep;
    const auto add_list = [&](const char* name, const char* value, const char* help, auto& list) {
      CLI::Option* option = command_.add_option(name, list, help);
      return option->type_name(value)->allow_extra_args(false)->group(group_);
    };
    add_list("--vary", "NAME=VALUES", "As in a=1,2,4 or b=0:1:0.25; repeat it for a grid",
             sweep.vary)
        ->required();
    add_text("--baseline", "NAME=VALUE", "Add paired differences from that cell, or from 'first'",
             [&sweep](const std::string& text) { sweep.baseline = text; });
    CLI::Option* precision =
        add_list("--precision", "[REPORT=]X", "Replicate to this half width, such as 0.1 or 5%",
                 sweep.precisions);
    add_text("--max-replications", "N", "Where that gives up (default: 100000)",
             [&sweep](const std::string& text) {
               sweep.most_replications = to_count("--max-replications", text);
             })
        ->needs(precision);
    add_summary_options("Write sweep.csv and so on there, or resume from there");
  }

  void add_output_options() {
    group_ = "Output";
    add_text("--out", "DIR", "Write summary.json, series.csv, events.csv and so on there",
             [&out = arguments_.out](const std::string& text) { out = text; });
    add_text("--record", "A,B", "The columns of series.csv",
             [&record = arguments_.overrides.record](const std::string& text) { record = text; });
    add("--points", "N", "Give series.csv N equal intervals", to_count,
        [](Experiment& it, std::uint64_t count) { it.intervals = count; });
    add_text("--frames", "N", "Give bodies.xyz N equal intervals",
             [&frames = arguments_.frames](const std::string& text) {
               frames = to_count("--frames", text);
             })
        ->needs("--out");
    command_
        .add_flag("--collisions", arguments_.collisions, "Write every collision to collisions.csv")
        ->group(group_)
        ->needs("--out");
    command_.add_flag("--json", arguments_.json, "Print summary.json and nothing else")
        ->group(group_);
    command_.add_flag("--trace", arguments_.trace, "Print each booking, cancellation and firing")
        ->group(group_);
  }

 private:
  void add_summary_options(const char* folder_help) {
    group_ = "Output";
    add_text("--out", "DIR", folder_help,
             [&out = arguments_.out](const std::string& text) { out = text; });
    command_.add_flag("--json", arguments_.json, "Print summary.json and nothing else")
        ->group(group_);
  }

  CLI::Option* add_stepper() {
    return add("--stepper", "rk4|euler", "The step that ODEs take on each tick",
               to_choice<FixedMethod>({"rk4", "euler"}),
               [](Experiment& it, FixedMethod stepper) { it.options.stepper = stepper; });
  }

  CLI::Option* add_text(const char* name, const char* value, const char* help,
                        const std::function<void(const std::string&)>& take) {
    return command_.add_option_function<std::string>(name, take, help)
        ->type_name(value)
        ->take_last()
        ->group(group_);
  }

  /// The text is read at once, and the experiment is changed when the model has been loaded.
  CLI::Option* add(const char* name, const char* value, const char* help, const auto& parse,
                   const auto& change) {
    return add_text(name, value, help, [=, &changes = arguments_.changes](const std::string& text) {
      changes.emplace_back(
          [change, parsed = parse(name, text)](Experiment& it) { change(it, parsed); });
    });
  }

  CLI::App& command_;
  Arguments& arguments_;
  std::string group_ = "Options";
};

}  // namespace

Arguments parse_arguments(std::span<const std::string> words) {
  Arguments arguments{.words = {words.begin(), words.end()}};
  CLI::App app("Saltus simulates models that mix events with curves.", "saltus");
  app.set_version_flag("--version", fmt::format("saltus {}", version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  app.footer("Exit status: 0 done, 2 bad input, 3 the run failed, 130 interrupted.");

  const auto declare = [&](Arguments::Verb verb, const char* name, const char* help) {
    CLI::App* command = app.add_subcommand(name, help);
    command->callback([&arguments, verb] { arguments.verb = verb; });
    Declarations declarations(*command, arguments);
    declarations.add_model_options();
    declarations.add_method_options();
    if (verb != Arguments::Verb::compare) declarations.add_slice_options();
    return declarations;
  };
  Declarations run = declare(Arguments::Verb::run, "run", "Run a model, once or many times");
  run.add_replication_options();
  run.add_output_options();
  declare(Arguments::Verb::compare, "compare", "Set next event beside time slicing")
      .add_comparison_options();
  declare(Arguments::Verb::sweep, "sweep", "Run a model over a grid of parameters")
      .add_sweep_options();
  declare(Arguments::Verb::explain, "explain", "Show each block's method and each guard's inputs");

  if (words.empty() || !words.front().starts_with('-')) {
    const auto is_asked = [&](CLI::App* command) {
      return !words.empty() && command->check_name(words.front());
    };
    if (app.get_subcommands(is_asked).empty()) {
      throw ModelError("say what to do, as in 'saltus run MODEL'; 'saltus --help' has the rest");
    }
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    if (arguments.verb == Arguments::Verb::print) arguments.text = app.help();
  } catch (const CLI::CallForHelp&) {
    arguments.text = app.help();
  } catch (const CLI::CallForVersion& call) {
    arguments.text = fmt::format("{}\n", call.what());
  } catch (const CLI::ParseError& error) {
    throw ModelError(fmt::format("{}; --help lists the options", error.what()));
  }
  return arguments;
}

}  // namespace saltus::cli
