#include <saltus/core/experiments/replicator.hpp>
#include <saltus/core/experiments/totals.hpp>

namespace saltus::experiments {

namespace {

void add_work(Counters& total, const Counters& more) {
  total.instants += more.instants;
  total.bookings += more.bookings;
  total.cancellations += more.cancellations;
  total.firings += more.firings;
  total.integrator_steps += more.integrator_steps;
}

}  // namespace

Totals::Totals(const Plan& plan, Results& results)
    : plan_(plan),
      results_(results),
      reports_(plan.experiment.reports.size(), Sample(plan.is_paired())),
      counts_(plan.program->symbols.labels.size()),
      bands_(plan.is_single() ? 0 : plan.experiment.columns.size()) {}

bool Totals::add(const Batch& batch) {
  std::span<const Batch::Replication> counted = batch.replications;
  const Batch::Replication& last = counted.back();
  if (!last.is_complete()) {
    results_.status = last.status;
    results_.error = last.error;
    // Part of a run would bias the others. Alone, it is all that there is to show.
    if (last.index > 0) counted = counted.first(counted.size() - 1);
  }
  const std::size_t width = reports_.size() + counts_.size();
  for (std::size_t i = 0; i < counted.size(); ++i) {
    add(counted[i], std::span(batch.values).subspan(i * width, width));
  }
  if (!plan_.is_single()) bands_.add(counted);
  return last.is_complete();
}

void Totals::add(const Batch::Replication& replication, std::span<const double> values) {
  const std::uint64_t number = plan_.experiment.options.replication + results_.completed + 1;
  for (std::size_t i = 0; i < reports_.size(); ++i) reports_[i].add(values[i]);
  for (std::size_t i = 0; i < counts_.size(); ++i) counts_[i] += values[reports_.size() + i];
  ends_.add(replication.time);
  add_work(results_.work, replication.work);
  if (!replication.is_complete()) return;

  ++results_.completed;
  all_stopped_ &= replication.status == Status::stopped;
  const std::span<const double> reports = values.first(reports_.size());
  row_.assign(1, static_cast<double>(number));
  row_.insert(row_.end(), reports.begin(), reports.end());
  emit(plan_, plan_.listener.replication_row, results_.replications, row_);
}

void Totals::finish(std::size_t threads) {
  if (results_.status == Status::finished) {
    if (results_.completed < plan_.experiment.replications) {
      results_.status = Status::interrupted;
    } else if (all_stopped_) {
      results_.status = Status::stopped;
    }
  }
  results_.time = ends_.mean();
  for (std::size_t i = 0; i < reports_.size(); ++i) {
    results_.reports.push_back(reports_[i].estimate(plan_.experiment.reports[i].name));
  }
  const Symbols& symbols = plan_.program->symbols;
  for (const Label& label : symbols.labels) {
    results_.events.push_back({symbols.variables[label.count.id].name,
                               counts_[label.index] / static_cast<double>(ends_.count())});
  }
  if (!plan_.is_single() && !plan_.experiment.columns.empty()) emit_bands(threads);
}

void Totals::emit_bands(std::size_t threads) {
  const auto emit_row = [&](double time, const std::vector<double>& parts) {
    row_.assign(1, time);
    row_.insert(row_.end(), parts.begin(), parts.end());
    emit(plan_, plan_.listener.series_row, results_.series, row_);
  };
  std::uint64_t row = 0;
  for (const std::vector<double>& parts : bands_.rows(threads))
    emit_row(plan_.row_time(row++), parts);
  if (!plan_.grid && results_.time > plan_.experiment.options.from) {
    emit_row(results_.time, bands_.end_row());
  }
}

}  // namespace saltus::experiments
