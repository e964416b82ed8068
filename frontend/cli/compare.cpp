#include <fmt/core.h>

#include <ostream>
#include <saltus/frontend/cli/job.hpp>
#include <saltus/frontend/cli/progress_bar.hpp>
#include <saltus/frontend/cli/verbs.hpp>
#include <saltus/frontend/language/experiment.hpp>
#include <saltus/frontend/report/comparison_files.hpp>
#include <saltus/frontend/report/comparison_text.hpp>
#include <saltus/frontend/report/output_folder.hpp>

namespace saltus::cli {
namespace {

/// One `saltus compare`, from the loaded model to its exit status.
class CompareCommand {
 public:
  CompareCommand(const Arguments& arguments, const Console& console)
      : arguments_(arguments), console_(console), job_(load_job(arguments)) {
    require_end(job_.loaded, job_.experiment);
    if (arguments_.out) open_folder(*arguments_.out);
  }

  Exit compare_slices() {
    const Comparison comparison = run_slices();
    const std::string json = comparison_json(origin_, comparison);
    if (folder_) {
      write_csv(*table_, comparison);
      folder_->open("report.html").write(page_of(comparison));
      folder_->open("summary.json").write(json);
    }
    publish(arguments_.json ? json : comparison_text(origin_.model, comparison));
    console_.out << report_line(arguments_) << std::flush;
    return exit_for(comparison.status, comparison.next_event().results.error);
  }

  Exit compare_event_lists() {
    Recording recording{.progress = [this](const Progress&) { return !console_.is_interrupted(); }};
    recording.budget = arguments_.budget.value_or(2 * recording.budget) / 2;
    const Bookings bookings = record_bookings(job_.loaded.model, job_.experiment, recording);
    const std::vector<Replay> replays = replay_on_all(bookings, recording.budget / 10);
    if (folder_) write_csv(*table_, replays);
    publish(arguments_.json ? event_lists_json(origin_, bookings, replays)
                            : event_lists_text(origin_.model, bookings, replays));
    return exit_for(bookings.status, bookings.error);
  }

 private:
  /// A folder that is refused before the runs have started is bad input.
  void open_folder(const std::string& path) {
    try {
      table_ =
          &folder_.emplace(path).open(arguments_.event_lists ? "event_lists.csv" : "compare.csv");
    } catch (const OutputError& error) {
      throw ModelError(error.what());
    }
  }

  Comparison run_slices() const {
    std::optional<ProgressBar> bar;
    double under_way = not_a_number;
    Slicing slicing{.slices = arguments_.slices, .budget = arguments_.budget};
    slicing.accuracy = arguments_.accuracy.value_or(slicing.accuracy);
    slicing.progress = [&](double slice, const Progress& progress) {
      if (std::exchange(under_way, slice) != slice) {
        bar.emplace(console_.err, job_.experiment.replications);
      }
      if (console_.is_terminal) bar->show(progress);
      return !console_.is_interrupted();
    };
    return saltus::compare_slices(job_.loaded.model, job_.experiment, slicing);
  }

  std::string page_of(const Comparison& comparison) const {
    return comparison_page(job_.loaded.model, comparison, presentation_of(job_.loaded, arguments_),
                           [this](const Progress&) { return !console_.is_interrupted(); });
  }

  /// The files come first, as a closed pipe ends the program; if they fail, the text is shown.
  void publish(const std::string& text) {
    try {
      if (folder_) folder_->publish();
    } catch (const OutputError&) {
      console_.out << text;
      throw;
    }
    console_.out << text << std::flush;
  }

  Exit exit_for(Status status, const std::optional<RunError>& error) const {
    if (!error) return status == Status::interrupted ? Exit::interrupted : Exit::done;
    console_.err << fmt::format("{}: {}\n", origin_.model, error->what());
    return Exit::failed;
  }

  const Arguments& arguments_;
  const Console& console_;
  Job job_;
  Origin origin_{job_.loaded.name, job_.loaded.parameters, arguments_.overrides.reactions};
  std::optional<OutputFolder> folder_;
  OutputFile* table_ = nullptr;
};

}  // namespace

Exit compare(const Arguments& arguments, const Console& console) {
  CompareCommand command(arguments, console);
  return arguments.event_lists ? command.compare_event_lists() : command.compare_slices();
}

}  // namespace saltus::cli
