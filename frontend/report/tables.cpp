#include <fmt/core.h>

#include <saltus/frontend/report/tables.hpp>

namespace saltus {
namespace {

std::string ending(const Experiment& experiment, const Results& results) {
  const std::string_view status = name_of(results.status);
  const std::string time = time_text(results.time, experiment.options.from);
  if (experiment.replications == 1) return fmt::format("{} at t = {}", status, time);
  if (results.completed == 0) {
    return fmt::format("{} at t = {} in the first of {} replications", status, time,
                       experiment.replications);
  }
  if (results.completed < experiment.replications) {
    return fmt::format("{} after {} of {} replications", status, results.completed,
                       experiment.replications);
  }
  std::string all = fmt::format("{} {} replications", status, results.completed);
  if (results.time == experiment.options.from) return all;
  return fmt::format("{} at t = {}{}", all, time,
                     results.time == experiment.until ? "" : " on average");
}

std::vector<std::string> row_of(const std::string& name, std::initializer_list<double> measures,
                                std::initializer_list<std::uint64_t> counts) {
  std::vector<std::string> row{name};
  for (const double measure : measures) row.push_back(number_text(measure, 5));
  for (const std::uint64_t count : counts) row.push_back(std::to_string(count));
  return row;
}

}  // namespace

std::string number_text(double number, int digits) {
  return std::isnan(number) ? "none" : fmt::format("{:.{}g}", number + 0.0, digits);
}

std::string time_text(double time, double from) {
  const int lost = static_cast<int>(std::log10(std::max(1.0, std::abs(from))));
  return number_text(time, std::min(usual_digits + lost, 17));
}

std::string measured_text(double number, double uncertainty) {
  if (!std::isnormal(uncertainty) || !std::isnormal(number)) return number_text(number);
  const auto magnitude = [](double x) { return std::floor(std::log10(std::abs(x))); };
  const double whole_digits = std::min<double>(magnitude(number) + 1, usual_digits);
  const double digits = std::max(magnitude(number) - magnitude(uncertainty) + 2, whole_digits);
  return number_text(number, static_cast<int>(std::clamp(digits, 2.0, 17.0)));
}

std::string counted(std::uint64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string headline(const Experiment& experiment, const Results& results) {
  const Counters& work = results.work;
  return fmt::format("{} ({}, {}, {})", ending(experiment, results), counted(work.firings, "event"),
                     counted(work.instants, experiment.options.slice > 0 ? "tick" : "instant"),
                     counted(work.integrator_steps, "integrator step"));
}

Cells report_cells(const Results& results) {
  const bool many = results.completed > 1;
  Cells cells{{"report", "value"}};
  if (many) cells = {{"report", "mean", "95% interval", "stdev"}};
  for (const Estimate& report : results.reports) {
    // Values that are all 0 have no spread, and yet Wilson's interval has a width.
    const double doubt = report.half_width > 0 ? report.half_width : report.high - report.low;
    const auto text = [&](double number) { return measured_text(number, doubt); };
    std::vector<std::string>& row = cells.emplace_back();
    row = {report.name, text(report.value)};
    if (!many) continue;
    row.push_back(std::isnan(report.low) ? "none" : text(report.low) + " to " + text(report.high));
    row.push_back(number_text(report.stdev, 4));
    if (report.observations < results.completed) {
      row.push_back("observed in " + counted(report.observations, "replication"));
    }
  }
  return cells;
}

Cells event_cells(const Results& results) {
  const bool many = results.completed > 1;
  Cells cells{{"event", many ? "mean count" : "count"}};
  for (const auto& [name, mean] : results.events) {
    cells.push_back({name, number_text(mean, mean == std::floor(mean) ? 17 : 6)});
  }
  return cells;
}

std::vector<Cells> queue_tables(const Queues& queues) {
  Cells resources{{"resource", "utilization", "mean queue", "longest", "mean wait", "served",
                   "gave up", "displaced"}};
  for (const ResourceReport& one : queues.resources) {
    resources.push_back(row_of(one.name,
                               {one.utilization, one.queue.mean, one.queue.highest, one.mean_wait},
                               {one.served, one.gave_up, one.displaced}));
  }
  Cells stores{{"store", "mean size", "highest", "put", "taken"}};
  for (const StoreReport& one : queues.stores) {
    stores.push_back(row_of(one.name, {one.size.mean, one.size.highest}, {one.put, one.taken}));
  }
  Cells tallies{{"tally", "mean", "stdev", "lowest", "highest", "count"}};
  for (const auto& [name, tally] : queues.tallies) {
    tallies.push_back(row_of(name, {tally.mean(), tally.stdev(), tally.lowest(), tally.highest()},
                             {static_cast<std::uint64_t>(tally.count())}));
  }
  Cells blocked{
      {queues.is_stuck ? "blocked, with nothing left to happen" : "still waiting at the end"}};
  for (const Blocked& one : queues.blocked) blocked.push_back({to_text(one)});

  std::vector tables{resources, stores, tallies, blocked};
  std::erase_if(tables, [](const Cells& table) { return table.size() == 1; });
  return tables;
}

}  // namespace saltus
