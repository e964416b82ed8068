#include <fmt/core.h>

#include <ostream>
#include <saltus/core/expression/rewrite.hpp>
#include <saltus/frontend/cli/job.hpp>
#include <saltus/frontend/cli/progress_bar.hpp>
#include <saltus/frontend/cli/verbs.hpp>
#include <saltus/frontend/language/experiment.hpp>
#include <saltus/frontend/report/results_folder.hpp>
#include <saltus/frontend/report/text.hpp>

namespace saltus::cli {
namespace {

/// A column that reads a table can fail the run, so it is read even if it is written nowhere.
bool may_fail(const Recorded& column) {
  bool looks_up = false;
  for_each_node({&column.value, 1}, [&](const Expr& node) { looks_up |= node.op() == Op::lookup; });
  return looks_up;
}

/// One `saltus run`, from the loaded model to its exit status.
class RunCommand {
 public:
  RunCommand(const Arguments& arguments, const Console& console)
      : arguments_(arguments), console_(console), job_(load_job(arguments)) {
    require_end(job_.loaded, job_.experiment);
    if (arguments_.out) {
      if (job_.experiment.leads()) open_folder(*arguments_.out);
    } else {
      std::erase_if(job_.experiment.columns, std::not_fn(may_fail));
    }
  }

  Exit run() {
    const Results results = simulate();
    if (!job_.experiment.leads()) return Exit::done;
    const Origin origin{job_.loaded.name, job_.loaded.parameters, arguments_.overrides.reactions};
    // The files come first, as a closed pipe ends the program; if they fail, the summary is shown.
    std::exception_ptr unwritten;
    try {
      if (folder_) folder_->finish(origin, results, queues_);
    } catch (const OutputError&) {
      unwritten = std::current_exception();
    }
    print(origin, results);
    if (unwritten) std::rethrow_exception(unwritten);
    console_.out << report_line(arguments_);
    if (results.status == Status::failed) return Exit::failed;
    return results.status == Status::interrupted ? Exit::interrupted : Exit::done;
  }

 private:
  /// A folder that is refused before the run has started is bad input.
  void open_folder(const std::string& path) {
    try {
      folder_.emplace(
          path, job_.experiment,
          BodyFiles::Wanted{job_.loaded.has_bodies, arguments_.collisions, arguments_.frames});
    } catch (const OutputError& error) {
      throw ModelError(error.what());
    }
  }

  Results simulate() {
    ProgressBar bar(console_.err, job_.experiment.replications);
    Listener listener;
    listener.progress = [&](const Progress& progress) {
      if (console_.is_terminal && !arguments_.trace) bar.show(progress);
      return !console_.is_interrupted();
    };
    if (arguments_.trace) listener.before_first = [this](Simulation& first) { trace(first); };
    listener.after_first = [this](const Run& run) {
      queues_ = Queues(run);
      if (job_.experiment.reports.empty() && job_.experiment.replications == 1) {
        note_last_values(run);
      }
    };
    if (!arguments_.out) return run_experiment(job_.loaded.model, job_.experiment, listener);
    Reported reported = run_with_report(job_.loaded.model, job_.experiment,
                                        presentation_of(job_.loaded, arguments_),
                                        folder_ ? folder_->listener(listener) : listener);
    if (folder_) folder_->add_page(std::move(reported.page));
    return std::move(reported.results);
  }

  void trace(Simulation& simulation) const {
    std::ostream& stream = arguments_.json ? console_.err : console_.out;
    stream << trace_heading();
    simulation.trace([&stream, from = simulation.now()](const TraceRecord& record) {
      stream << trace_line(record, from);
    });
  }

  /// A model with no report still has something to show.
  void note_last_values(const Run& run) {
    if (!curves_.empty()) last_values_ = "\n" + values_text(run, curves_);
  }

  void print(const Origin& origin, const Results& results) const {
    if (arguments_.json) {
      console_.out << summary_json(origin, job_.experiment, results, queues_);
    } else {
      console_.out << (arguments_.trace ? "\n" : "")
                   << summary_text(origin.model, job_.experiment, results) << last_values_
                   << queues_text(queues_, job_.experiment);
    }
    console_.out.flush();
    if (!results.error) return;
    console_.err << fmt::format("{}: {}\n", origin.model, results.error->what());
    if (job_.experiment.replications > 1) {
      console_.err << fmt::format("To run that replication alone, give --only {}\n",
                                  results.completed + 1);
    }
  }

  const Arguments& arguments_;
  const Console& console_;
  Job job_;
  std::vector<Recorded> curves_ = job_.experiment.columns;
  std::optional<ResultsFolder> folder_;
  std::string last_values_;
  Queues queues_;
};

}  // namespace

Exit run(const Arguments& arguments, const Console& console) {
  return RunCommand(arguments, console).run();
}

}  // namespace saltus::cli
