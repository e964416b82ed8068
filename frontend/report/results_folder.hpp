#pragma once

#include <saltus/frontend/report/body_files.hpp>
#include <saltus/frontend/report/output_folder.hpp>
#include <saltus/frontend/report/summary_json.hpp>

namespace saltus {

/// Writes series.csv, events.csv, notes/ and replications.csv as an experiment runs, and
/// summary.json at its end. A folder with a summary holds that run's files, whole. Throws
/// OutputError.
class ResultsFolder {
 public:
  ResultsFolder(const std::filesystem::path& path, const Experiment& experiment,
                const BodyFiles::Wanted& wanted = {});

  /// A listener that writes the rows, and does all that `next` does. It interrupts the experiment
  /// if the disk fills up. The folder must outlive it.
  Listener listener(Listener next = {});

  /// Has `finish` write it as report.html. Without one, an earlier run's is removed.
  void add_page(std::string page) { page_ = std::move(page); }

  void finish(const Origin& origin, const Results& results, const Queues& first = {});

 private:
  void log_events(Simulation& simulation);
  void log_notes(Simulation& simulation);

  const Experiment& experiment_;
  OutputFolder folder_;
  OutputFile& series_;
  OutputFile& events_;
  OutputFile* replications_;
  BodyFiles bodies_;
  OutputFile& summary_;
  std::string page_;
};

}  // namespace saltus
