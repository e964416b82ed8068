#include <fmt/core.h>

#include <saltus/core/experiments/replicator.hpp>
#include <saltus/core/expression/text.hpp>

namespace saltus::experiments {
namespace {

/// The same program under a count of its own, so that threads do not fight over one.
std::shared_ptr<const Program> own_handle(const std::shared_ptr<const Program>& program) {
  return {std::make_shared<std::shared_ptr<const Program>>(program), program.get()};
}

}  // namespace

void emit(const Plan& plan, const Listener::Row& listener, Rows& kept,
          std::span<const double> row) {
  if (listener) listener(row);
  if (plan.experiment.keeps_tables) kept.cells.insert(kept.cells.end(), row.begin(), row.end());
}

Replicator::Replicator(const Plan& plan, Results& tables, std::function<bool(double)> goes_on)
    : plan_(plan),
      tables_(tables),
      goes_on_(std::move(goes_on)),
      program_(own_handle(plan.program)),
      options_(plan.experiment.options) {}

// The first cause stands: after a failure, reports may well be unreadable.
void Replicator::attempt(Replication& replication, const auto& step) const {
  const auto fail = [&](Failure kind, double time, const char* message) {
    if (!replication.is_complete()) return;
    const std::uint64_t number = plan_.experiment.options.replication + replication.index + 1;
    const std::string place = plan_.is_single() ? "" : fmt::format("in replication {}: ", number);
    replication.status = Status::failed;
    replication.error.emplace(kind, time, place + message);
  };
  try {
    step();
  } catch (const ModelError& error) {
    fail(Failure::invalid, replication.time, error.what());
  } catch (const RunError& error) {
    fail(error.kind(), error.time(), error.what());
  }
}

Batch Replicator::run(std::uint64_t first, std::uint64_t count) {
  Batch batch;
  batch.replications.reserve(count);
  const std::uint64_t most_together = program_->run_together ? 64 : 1;
  std::vector<std::optional<Simulation>> group(std::min(count, most_together));
  for (std::uint64_t done = 0; done < count; done += group.size()) {
    const auto members = std::span(group).first(std::min(group.size(), count - done));
    for (std::optional<Simulation>& simulation : members) {
      const std::uint64_t index = first + batch.replications.size();
      start(batch.replications.emplace_back(Replication{.index = index, .time = options_.from}),
            simulation);
    }
    if (members.size() > 1) run_together(members);
    for (std::size_t i = 0; i < members.size(); ++i) {
      Replication& replication = batch.replications[done + i];
      if (std::optional<Simulation>& simulation = members[i]) {
        finish(replication, *simulation, batch.values);
      } else {
        leave_blank(replication, batch.values);
      }
      if (replication.is_complete()) continue;
      batch.replications.resize(done + i + 1);
      return batch;
    }
  }
  return batch;
}

void Replicator::run_together(std::span<std::optional<Simulation>> group) const {
  std::vector<Simulation*> runs;
  for (std::optional<Simulation>& simulation : group) {
    if (simulation) runs.push_back(&*simulation);
  }
  program_->run_together(runs, plan_.experiment.until);
  if (!halted_) return;
  // An interruption does not take back the runs that have ended.
  for (Simulation* run : runs) {
    if (run->now() >= plan_.experiment.until || !run->kernel().has_live_bookings()) run->poll({});
  }
}

void Replicator::start(Replication& replication, std::optional<Simulation>& simulation) {
  options_.replication = plan_.experiment.options.replication + replication.index;
  attempt(replication, [&] { simulation.emplace(program_, options_); });
  if (!simulation) return;
  if (!compiled_) compile_for(*simulation);
  if (replication.index == 0) watch_first(*simulation);
  replication.series.reserve(usual_cells_);
  if (plan_.grid) {
    simulation->sample(*plan_.grid, [this, &replication](const Run& run) {
      record_row(replication, run, plan_.row_time(replication.rows));
    });
  } else if (!columns_.empty()) {
    attempt(replication, [&] {
      simulation->run_until(options_.from);
      record_row(replication, *simulation, options_.from);
    });
  }
  simulation->poll([this](const Run& run) { return is_halted(run); });
}

void Replicator::compile_for(const Run& run) {
  compiled_ = true;
  for (const Recorded& column : plan_.experiment.columns) {
    columns_.push_back(run.observable(column.value));
  }
  for (const Report& report : plan_.experiment.reports) {
    if (const Expr* expr = std::get_if<Expr>(&report.value)) {
      reports_.emplace_back(
          [formula = run.observable(*expr)](const Run& ended) { return ended[formula]; });
    } else {
      reports_.push_back(std::get<1>(report.value));
    }
  }
}

void Replicator::watch_first(Simulation& simulation) {
  if (plan_.experiment.keeps_tables) {
    simulation.on_log(
        [this](const Run& run, Label label) { tables_.log.push_back({run.now(), label.index}); });
  }
  if (plan_.listener.before_first) plan_.listener.before_first(simulation);
}

void Replicator::finish(Replication& replication, Simulation& simulation,
                        std::vector<double>& values) {
  if (!replication.error) attempt(replication, [&] { replication.status = advance(simulation); });
  replication.time = simulation.now();
  replication.work = simulation.counters();
  read_reports(replication, simulation, values);
  for (const Label& label : simulation.symbols().labels) values.push_back(simulation[label.count]);
  if (!plan_.is_single()) {
    const std::optional<ModelError> error = read_columns(simulation, replication.series);
    usual_cells_ = replication.series.size();
    if (error && !plan_.grid) attempt(replication, [&] { throw ModelError(*error); });
  } else if (!plan_.grid && !columns_.empty() && replication.time > options_.from) {
    attempt(replication, [&] { record_row(replication, simulation, replication.time); });
  }
  if (replication.index == 0 && plan_.listener.after_first) plan_.listener.after_first(simulation);
}

Status Replicator::advance(Simulation& simulation) const {
  for (;;) {
    const Outcome outcome = simulation.run_until(plan_.experiment.until);
    if (outcome == Outcome::stopped) return Status::stopped;
    if (outcome != Outcome::paused) return Status::finished;
    if (halted_) return Status::interrupted;
  }
}

void Replicator::read_reports(Replication& replication, const Run& run,
                              std::vector<double>& values) const {
  for (std::size_t i = 0; i < reports_.size(); ++i) {
    values.push_back(not_observed);
    attempt(replication, [&] {
      try {
        values.back() = reports_[i](run);
      } catch (const ModelError& error) {
        const std::string& name = plan_.experiment.reports[i].name;
        throw ModelError(fmt::format("in report '{}': {}", name, error.what()));
      }
    });
  }
}

std::optional<ModelError> Replicator::read_columns(const Run& run,
                                                   std::vector<double>& cells) const {
  // Round-off may put a row a hair past the last row of a table.
  const auto just_before = [&run](Variable variable) {
    return run.kernel().segment(run.track(variable)).value_at({ulps_on(run.now(), -8)});
  };
  std::optional<ModelError> error;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    double& cell = cells.emplace_back(run[columns_[i]]);
    if (!std::isnan(cell) || error) continue;
    const std::string cause =
        why_out_of_range(columns_[i].expr(), [&run](Variable variable) { return run[variable]; });
    if (cause.empty()) continue;
    cell = columns_[i].evaluate(just_before);
    if (!std::isnan(cell)) continue;
    error.emplace(fmt::format("in column '{}': {}", plan_.experiment.columns[i].name, cause));
  }
  return error;
}

void Replicator::record_row(Replication& replication, const Run& run, double time) {
  std::optional<ModelError> error;
  if (plan_.is_single()) {
    row_.assign(1, time);
    error = read_columns(run, row_);
    emit(plan_, plan_.listener.series_row, tables_.series, row_);
  } else {
    if (plan_.experiment.until == infinity)
      plan_.require_room(static_cast<double>(replication.rows));
    error = read_columns(run, replication.series);
  }
  ++replication.rows;
  if (error) throw ModelError(*error);
}

void Replicator::leave_blank(Replication& replication, std::vector<double>& values) const {
  values.insert(values.end(), plan_.experiment.reports.size(), not_observed);
  values.insert(values.end(), program_->symbols.labels.size(), 0);
  replication.series.assign(plan_.experiment.columns.size(), not_observed);
}

// An instant may take nanoseconds or seconds, and reading the clock costs as much as a quick one.
bool Replicator::ask(double time) {
  constexpr std::uint32_t longest_stride = 256;
  const Clock::time_point now = Clock::now();
  const bool soon = now - std::exchange(asked_, now) < std::chrono::milliseconds(1);
  countdown_ = stride_ = soon ? std::min(2 * stride_, longest_stride) : (stride_ + 3) / 4;
  halted_ = !goes_on_(time);
  return halted_;
}

}  // namespace saltus::experiments
