#include <saltus/core/observers/notes.hpp>
#include <saltus/frontend/report/csv.hpp>
#include <saltus/frontend/report/results_folder.hpp>

namespace saltus {
namespace {

Listener::Row writing_to(OutputFile& file, Listener::Row next, std::string_view blank = {}) {
  return [&file, next = std::move(next), blank](std::span<const double> row) {
    write_csv_row(file, row, blank);
    if (next) next(row);
  };
}

}  // namespace

ResultsFolder::ResultsFolder(const std::filesystem::path& path, const Experiment& experiment,
                             const BodyFiles::Wanted& wanted)
    : experiment_(experiment),
      folder_(path),
      series_(folder_.open("series.csv")),
      events_(folder_.open("events.csv")),
      replications_(experiment.replications > 1 ? &folder_.open("replications.csv") : nullptr),
      bodies_(folder_, experiment, wanted),
      summary_(folder_.open("summary.json")) {
  folder_.supersede("summary.json");
  folder_.supersede("replications.csv");
  folder_.supersede("report.html");
  write_csv_row(series_, series_header(experiment));
  events_.write("time,event\n");
  if (replications_ != nullptr) write_csv_row(*replications_, replications_header(experiment));
}

Listener ResultsFolder::listener(Listener next) {
  next.series_row = writing_to(series_, std::move(next.series_row), "nan");
  if (replications_ != nullptr) {
    next.replication_row = writing_to(*replications_, std::move(next.replication_row));
  }
  next.before_first = [this, prepare = std::move(next.before_first)](Simulation& simulation) {
    log_notes(simulation);
    log_events(simulation);
    bodies_.start(simulation);
    if (prepare) prepare(simulation);
  };
  next.after_first = [this, follow = std::move(next.after_first)](const Run& run) {
    bodies_.finish(run);
    if (follow) follow(run);
  };
  next.progress = [this, goes_on = std::move(next.progress)](const Progress& progress) {
    return !folder_.has_failed() && (!goes_on || goes_on(progress));
  };
  return next;
}

void ResultsFolder::log_events(Simulation& simulation) {
  const Symbols& symbols = simulation.symbols();
  std::vector<std::string> endings;
  endings.reserve(symbols.labels.size());
  for (const Label& label : symbols.labels) {
    endings.push_back("," + csv_field(symbols.variables[label.count.id].name) + "\n");
  }
  simulation.on_log([this, endings = std::move(endings)](const Run& run, Label label) {
    write_csv_number(events_, run.now());
    events_.write(endings[label.index]);
  });
}

void ResultsFolder::log_notes(Simulation& simulation) {
  for (Notebook* notebook : simulation.instance().all<Notebook>()) {
    OutputFile& file = folder_.open("notes/" + notebook->name() + ".csv");
    std::vector<std::string> header = notebook->columns();
    header.insert(header.begin(), "time");
    write_csv_row(file, header);
    notebook->listen([&file](double time, std::span<const double> row) {
      write_csv_number(file, time);
      file.write(row.empty() ? "\n" : ",");
      write_csv_row(file, row);
    });
  }
}

void ResultsFolder::finish(const Origin& origin, const Results& results, const Queues& first) {
  if (!page_.empty()) folder_.open("report.html").write(page_);
  summary_.write(summary_json(origin, experiment_, results, first));
  folder_.put_last(summary_);
  folder_.publish();
}

}  // namespace saltus
