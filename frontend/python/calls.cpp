#include "calls.hpp"

#include <saltus/core/observers/notes.hpp>
#include <saltus/frontend/sweeps/folder.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

namespace saltus::python {
namespace {

bool heed_signals() {
  const nanobind::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
  return true;
}

void keep_notes(Simulation& simulation, Ran& ran) {
  for (Notebook* notebook : simulation.instance().all<Notebook>()) {
    Rows& rows = ran.notes.emplace_back(notebook->name(), Rows{notebook->columns()}).second;
    rows.names.insert(rows.names.begin(), "time");
    notebook->listen([&rows](double time, std::span<const double> row) {
      rows.cells.push_back(time);
      rows.cells.insert(rows.cells.end(), row.begin(), row.end());
    });
  }
}

}  // namespace

Presentation Source::presentation() const {
  Presentation shown = presentation_of(loaded);
  shown.origin.reactions = overrides.reactions;
  return shown;
}

std::string Compared::page() const {
  return comparison_page(source->loaded.model, comparison, source->presentation(),
                         [](const Progress& /*progress*/) { return heed_signals(); });
}

Ran run(const Source& source, Experiment experiment, bool wants_page) {
  require_end(source.loaded, experiment);
  Ran ran{.experiment = std::move(experiment)};
  Listener listener{.after_first = [&](const Run& run) { ran.queues = Queues(run); },
                    .progress = [](const Progress& /*progress*/) { return heed_signals(); }};
  if (ran.experiment.keeps_tables) {
    listener.before_first = [&](Simulation& simulation) { keep_notes(simulation, ran); };
  }
  if (wants_page) {
    Reported reported =
        run_with_report(source.loaded.model, ran.experiment, source.presentation(), listener);
    ran.results = std::move(reported.results);
    ran.page = std::move(reported.page);
  } else {
    ran.results = run_experiment(source.loaded.model, ran.experiment, listener);
  }
  return ran;
}

Compared compare(const Source& source, const Changes& changes, Slicing slicing) {
  const Experiment experiment = changes.applied_to(experiment_of(source.loaded));
  require_end(source.loaded, experiment);
  slicing.progress = [](double /*slice*/, const Progress& /*progress*/) { return heed_signals(); };
  return {compare_slices(source.loaded.model, experiment, slicing), &source};
}

Swept sweep(const Source& source, const Changes& changes, Sweep sweep,
            const std::optional<std::filesystem::path>& out) {
  const Describe describe = [&](const LoadedModel& loaded) {
    return changes.applied_to(experiment_of(loaded));
  };
  std::optional<SweepFolder> folder;
  if (out) sweep.state = folder.emplace(*out).state();
  const SweepListener listener = [&](const Progress& /*progress*/, const SweepResults& so_far) {
    if (folder) folder->show(so_far);
    return heed_signals();
  };
  Swept swept{run_sweep(source.loaded, source.overrides, describe, sweep, listener),
              describe(source.loaded), source.presentation()};
  if (folder) {
    const std::string json =
        sweep_json(swept.presentation.origin, swept.experiment, sweep, swept.results);
    folder->finish(swept.results, {{"report.html", swept.page()}, {"summary.json", json}});
  }
  return swept;
}

}  // namespace saltus::python
