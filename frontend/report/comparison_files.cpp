#include <nlohmann/json.hpp>
#include <saltus/frontend/report/comparison_files.hpp>
#include <saltus/frontend/report/csv.hpp>
#include <set>

namespace saltus {
namespace {

using Json = nlohmann::ordered_json;

const char* method_of(const Comparison::Row& row) {
  return row.slice > 0 ? "time slicing" : "next event";
}

/// A row that did not run to its end has no result that could be set beside the others.
double value_of(const Comparison::Row& row, std::size_t report) {
  return row.failure.empty() ? row.results.reports[report].value : not_observed;
}

Comparison::Difference difference_of(const Comparison::Row& row, std::size_t report) {
  return row.failure.empty() ? row.differences[report] : Comparison::Difference{};
}

std::vector<std::string> header_of(const std::vector<Report>& reports) {
  std::vector<std::string> header{"method", "slice",  "steps",           "seconds",
                                  "events", "missed", "worst_time_error"};
  std::set<std::string> taken(header.begin(), header.end());
  taken.insert("failure");
  for (const Report& report : reports) {
    header.push_back(taken.contains(report.name) ? report.name + ".value" : report.name);
  }
  for (const Report& report : reports) {
    header.insert(header.end(), {report.name + ".difference", report.name + ".half_width"});
  }
  header.emplace_back("failure");
  return header;
}

void write_cells(OutputFile& file, std::initializer_list<double> numbers) {
  for (const double number : numbers) {
    file.write(",");
    write_csv_number(file, number);
  }
}

Json json_of(const Comparison::Row& row) {
  Json reports = Json::object();
  for (std::size_t i = 0; i < row.differences.size(); ++i) {
    const Comparison::Difference& difference = row.differences[i];
    reports.get_ref<Json::object_t&>().emplace_back(row.results.reports[i].name,
                                                    Json{{"value", value_of(row, i)},
                                                         {"difference", difference.value},
                                                         {"half_width", difference.half_width},
                                                         {"error", difference.error}});
  }
  return {{"method", method_of(row)},
          {"slice", row.slice > 0 ? Json(row.slice) : Json()},
          {"steps", row.steps},
          {"seconds", row.seconds},
          {"events", row.events},
          {"missed", row.missed},
          {"extra", row.extra},
          {"worst_time_error", row.worst_time_error},
          {"error", row.error},
          {"reports", reports},
          {"failure", row.failure.empty() ? Json() : Json(row.failure)}};
}

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

void write_csv(OutputFile& file, const Comparison& comparison) {
  const std::vector<Report>& reports = comparison.experiment.reports;
  write_csv_row(file, header_of(reports));
  for (const Comparison::Row& row : comparison.rows) {
    file.write(method_of(row));
    write_cells(file, {row.slice > 0 ? row.slice : not_observed, row.steps, row.seconds, row.events,
                       row.missed, row.worst_time_error});
    for (std::size_t i = 0; i < reports.size(); ++i) write_cells(file, {value_of(row, i)});
    for (std::size_t i = 0; i < reports.size(); ++i) {
      write_cells(file, {difference_of(row, i).value, difference_of(row, i).half_width});
    }
    file.write("," + csv_field(row.failure) + "\n");
  }
}

void write_csv(OutputFile& file, std::span<const Replay> replays) {
  file.write("list,mean_search,seconds,share\n");
  for (const Replay& replay : replays) {
    file.write(csv_field(replay.list));
    write_cells(file, {replay.mean_search, replay.seconds, replay.share});
    file.write("\n");
  }
}

std::string comparison_json(const Origin& origin, const Comparison& comparison) {
  Json summary =
      Json::parse(summary_json(origin, comparison.experiment, comparison.next_event().results));
  if (comparison.status == Status::interrupted) summary["status"] = name_of(comparison.status);
  Json rows = Json::array();
  for (const Comparison::Row& row : comparison.rows) rows.push_back(json_of(row));
  const Comparison::Row* accurate = comparison.first_accurate();
  summary["comparison"] = {{"accuracy", comparison.accuracy},
                           {"first_accurate", accurate != nullptr ? Json(accurate->slice) : Json()},
                           {"verdict", comparison.verdict()},
                           {"shortened", comparison.is_shortened},
                           {"rows", rows}};
  return text_of(summary);
}

std::string event_lists_json(const Origin& origin, const Bookings& bookings,
                             std::span<const Replay> replays) {
  Json lists = Json::array();
  for (const Replay& replay : replays) {
    lists.push_back({{"list", replay.list},
                     {"mean_search", replay.mean_search},
                     {"seconds", replay.seconds},
                     {"share", replay.share}});
  }
  return text_of({{"format", 1},
                  {"status", name_of(bookings.status)},
                  {"time", bookings.time},
                  {"model", origin.model},
                  {"bookings", bookings.count(Bookings::Verb::book)},
                  {"cancellations", bookings.count(Bookings::Verb::cancel)},
                  {"mean_pending", bookings.mean_pending()},
                  {"event_lists", lists}});
}

}  // namespace saltus
