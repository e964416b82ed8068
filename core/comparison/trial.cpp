#include <saltus/core/comparison/stopwatch.hpp>
#include <saltus/core/comparison/trial.hpp>
#include <saltus/core/statistics/interval.hpp>

namespace saltus::comparison {
namespace {

/// Later firings are counted, but their times are not kept.
constexpr std::size_t most_logged = 10'000'000;

void consider(Comparison::Row& row, double error, std::string what) {
  if (std::isnan(error) || error <= row.error) return;
  row.error = error;
  row.worst = std::move(what);
}

}  // namespace

Trial::Trial(const Model& model, Experiment experiment, const Limit& limit)
    : experiment_(std::move(experiment)), user_reports_(experiment_.reports.size()) {
  row_.slice = experiment_.options.slice;
  add_own_reports(model.program(row_.slice > 0)->symbols);

  std::string reason;
  const Listener listener{.progress = [&](const Progress& progress) {
    reason = limit(progress);
    return reason.empty();
  }};
  run_observed(model, listener);

  Results& results = row_.results;
  if (results.error) {
    row_.failure = results.error->what();
  } else if (results.status == Status::interrupted) {
    row_.failure = reason;
  } else {
    time_unobserved(model, listener);
  }
  row_.steps = static_cast<double>(results.work.instants) /
               static_cast<double>(std::max<std::uint64_t>(results.completed, 1));
  for (std::size_t label = 0; label < firings_.size(); ++label) {
    row_.events += results.reports[user_reports_ + label].value;
  }
  results.reports.resize(user_reports_);
}

void Trial::add_own_reports(const Symbols& symbols) {
  for (const Label& label : symbols.labels) {
    // A flow's count is a curve, and no firings.
    const bool fires = !symbols.variables[label.count.id].moves;
    experiment_.reports.push_back(
        {"count", [=](const Run& run) { return fires ? run[label.count] : 0; }});
  }
  experiment_.reports.push_back({"end", [](const Run& run) { return run.now(); }});
  firings_.resize(symbols.labels.size());
}

void Trial::run_observed(const Model& model, Listener listener) {
  listener.before_first = [this](Simulation& first) {
    first.on_log([this](const Run& run, Label label) {
      if (++logged_ <= most_logged) firings_[label.index].push_back(run.now());
    });
  };
  listener.replication_row = [this](std::span<const double> row) {
    table_.insert(table_.end(), row.begin() + 1, row.end());
    latest_end_ = std::max(latest_end_, row.back());
  };
  const Stopwatch watch;
  row_.results = run_experiment(model, experiment_, listener);
  row_.seconds = watch.seconds();
}

/// The observed run's time stands if it was long, and its log a small part of it.
void Trial::time_unobserved(const Model& model, const Listener& listener) {
  constexpr double least_seconds = 0.05;
  constexpr double least_seconds_a_firing = 5e-6;
  const double for_the_log = least_seconds_a_firing * static_cast<double>(logged_);
  if (row_.seconds > std::max(least_seconds, for_the_log)) return;
  bool is_cut = false;
  const double seconds = mean_seconds([&] {
    is_cut |= run_experiment(model, experiment_, listener).status == Status::interrupted;
  });
  if (!is_cut) row_.seconds = seconds;
}

Comparison::Row Trial::against(const Trial& exact, bool judges_events) const {
  Comparison::Row row = row_;
  if (!is_whole()) return row;
  pair_events(exact, row);
  for (std::size_t report = 0; report < user_reports_; ++report) {
    row.differences.push_back(difference(exact, report));
    consider(row, row.differences.back().error, "'" + experiment_.reports[report].name + "'");
  }
  if (judges_events && exact.row_.events + row.events > 0) {
    const double span = exact.cell(0, experiment_.reports.size() - 1) - experiment_.options.from;
    consider(row, (row.missed + row.extra) / exact.row_.events, "the number of events");
    consider(row, row.worst_time_error / span, "the times of events");
  }
  return row;
}

void Trial::pair_events(const Trial& exact, Comparison::Row& row) const {
  row.missed = row.extra = row.worst_time_error = 0;
  for (std::size_t label = 0; label < firings_.size(); ++label) {
    const std::size_t column = user_reports_ + label;
    for (std::size_t replication = 0; replication < replications(); ++replication) {
      const double surplus = cell(replication, column) - exact.cell(replication, column);
      (surplus > 0 ? row.extra : row.missed) += std::abs(surplus);
    }
    const std::vector<double>& times = firings_[label];
    const std::vector<double>& true_times = exact.firings_[label];
    for (std::size_t k = 0; k < std::min(times.size(), true_times.size()); ++k) {
      row.worst_time_error = std::max(row.worst_time_error, std::abs(times[k] - true_times[k]));
    }
  }
  row.missed /= static_cast<double>(replications());
  row.extra /= static_cast<double>(replications());
}

Comparison::Difference Trial::difference(const Trial& exact, std::size_t report) const {
  const double value = results().reports[report].value;
  const double truth = exact.results().reports[report].value;
  if (std::isnan(value) && std::isnan(truth)) return {};

  // The two halves of an antithetic pair are one observation.
  const std::size_t together = experiment_.options.sampling == Sampling::antithetic ? 2 : 1;
  Tally gaps;
  for (std::size_t first = 0; first + together <= replications(); first += together) {
    double gap = 0;
    for (std::size_t i = first; i < first + together; ++i) {
      gap += cell(i, report) - exact.cell(i, report);
    }
    if (!std::isnan(gap)) gaps.add(gap / static_cast<double>(together));
  }

  const double gap = value == truth ? 0 : value - truth;
  const double half_width = student_interval(gaps).half_width;
  const bool is_zero = std::abs(truth) <= experiment_.options.tolerance.absolute;
  const double scale = is_zero ? 1 : std::abs(truth);
  const double error = std::abs(gap) / scale;
  return {gap, half_width, std::isnan(error) ? infinity : error, error + half_width / scale};
}

}  // namespace saltus::comparison
