#include <fmt/core.h>

#include <ostream>
#include <saltus/frontend/cli/job.hpp>
#include <saltus/frontend/cli/progress_bar.hpp>
#include <saltus/frontend/cli/sweep_options.hpp>
#include <saltus/frontend/cli/verbs.hpp>
#include <saltus/frontend/report/output_file.hpp>
#include <saltus/frontend/sweeps/file_sweep.hpp>
#include <saltus/frontend/sweeps/folder.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

namespace saltus::cli {
namespace {

/// One `saltus sweep`, from the loaded model to its exit status.
class SweepCommand {
 public:
  SweepCommand(const Arguments& arguments, const Console& console)
      : arguments_(arguments),
        console_(console),
        sweep_(sweep_of(arguments.sweep)),
        job_(load_job(arguments)) {
    if (!arguments_.out || !job_.experiment.leads()) return;
    try {
      sweep_.state = folder_.emplace(*arguments_.out).state();
    } catch (const OutputError& error) {
      throw ModelError(error.what());
    }
  }

  Exit run() {
    const SweepResults results = simulate();
    if (!job_.experiment.leads()) return Exit::done;
    const Origin origin{job_.loaded.name, job_.loaded.parameters, arguments_.overrides.reactions};
    const std::string json =
        folder_ || arguments_.json ? sweep_json(origin, job_.experiment, sweep_, results) : "";
    // The files come first, as a closed pipe ends the program; if they fail, the table is shown.
    try {
      if (folder_)
        folder_->finish(results, {{"report.html", page_of(results)}, {"summary.json", json}});
    } catch (const OutputError&) {
      console_.out << (arguments_.json ? json : text_of(results));
      throw;
    }
    console_.out << (arguments_.json ? json : text_of(results)) << report_line(arguments_)
                 << std::flush;
    return conclude(results);
  }

 private:
  SweepResults simulate() {
    ProgressBar bar(console_.err, sweeps::count_cells(sweep_.axes));
    const auto describe = [this](const LoadedModel& loaded) {
      return experiment_of(loaded, arguments_);
    };
    return run_sweep(job_.loaded, arguments_.overrides, describe, sweep_,
                     [&](const Progress& progress, const SweepResults& so_far) {
                       if (console_.is_terminal) bar.show(progress);
                       if (folder_) folder_->show(so_far);
                       return !console_.is_interrupted();
                     });
  }

  std::string page_of(const SweepResults& results) const {
    return sweep_page(job_.experiment, results, presentation_of(job_.loaded, arguments_));
  }

  std::string text_of(const SweepResults& results) const {
    return sweep_text(job_.loaded.name, results,
                      folder_ ? screenful_of_cells : results.cells.size());
  }

  Exit conclude(const SweepResults& results) const {
    if (results.resumed > 0) {
      console_.err << fmt::format("Resumed with {} from '{}'\n", counted(results.resumed, "run"),
                                  sweep_.state.string());
    }
    const auto failed =
        std::ranges::find(results.cells, SweepCell::State::failed, &SweepCell::state);
    if (failed != results.cells.end()) {
      console_.err << fmt::format("{}: with {}: {}\n", job_.loaded.name,
                                  point_text(results, *failed), failed->trouble());
    }
    if (results.status == Status::finished) return Exit::done;
    if (results.status == Status::failed) return Exit::failed;
    if (folder_) console_.err << "The same command goes on from here.\n";
    return Exit::interrupted;
  }

  const Arguments& arguments_;
  const Console& console_;
  Sweep sweep_;
  Job job_;
  std::optional<SweepFolder> folder_;
};

}  // namespace

Exit sweep(const Arguments& arguments, const Console& console) {
  return SweepCommand(arguments, console).run();
}

}  // namespace saltus::cli
