#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <saltus/frontend/sweeps/tables.hpp>

namespace saltus {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

/// `names` are the reports', quoted.
std::string estimates_text(const std::vector<Estimate>& estimates,
                           const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t k = 0; k < estimates.size(); ++k) {
    const Estimate& it = estimates[k];
    text += fmt::format(
        R"({}{}:{{"value":{},"stdev":{},"half_width":{},"low":{},"high":{},"observations":{}}})",
        k == 0 ? "" : ",", names[k], number(it.value), number(it.stdev), number(it.half_width),
        number(it.low), number(it.high), it.observations);
  }
  return text;
}

std::string cell_text(const SweepCell& cell, const std::vector<std::string>& names) {
  std::string point, error = "null";
  for (const double value : cell.point) point += (point.empty() ? "" : ",") + number(value);
  if (const std::optional<RunError>& cause = cell.error) {
    error = text_of(
        {{"kind", name_of(cause->kind())}, {"time", cause->time()}, {"message", cause->what()}});
  }
  return fmt::format(R"({{"point":[{}],"status":"{}","replications":{},"error":{},)"
                     R"("reports":{{{}}},"differences":{{{}}}}})",
                     point, name_of(cell.state), cell.completed, error,
                     estimates_text(cell.reports, names), estimates_text(cell.differences, names));
}

}  // namespace

std::string sweep_json(const Origin& origin, const Experiment& experiment, const Sweep& sweep,
                       const SweepResults& results) {
  Json summary = Json::parse(summary_json(origin, experiment, {.status = results.status}));
  for (const char* key : {"time", "replications", "events", "reports", "error", "work"}) {
    summary.erase(key);
  }
  Json& options = summary["options"];
  options["vary"] = Json::object();
  for (const Axis& axis : sweep.axes) options["vary"][axis.name] = axis.values;
  options["baseline"] = results.baseline ? Json(sweep.baseline) : Json();
  options["precision"] = Json::array();
  for (const auto& [report, half_width, is_relative] : sweep.precisions) {
    options["precision"].push_back({{"report", report.empty() ? Json() : Json(report)},
                                    {"half_width", half_width},
                                    {"relative", is_relative}});
  }
  options["max_replications"] = results.seeks_precision ? Json(sweep.most_replications) : Json();

  // A line for each cell. As a tree, a million of them would take gigabytes.
  std::string text = text_of(summary, 2);
  text.replace(text.rfind('\n'), text.npos, ",\n  \"cells\": [");
  std::vector<std::string> names;
  names.reserve(results.reports.size());
  for (const std::string& name : results.reports) names.push_back(text_of(name));
  for (const SweepCell& cell : results.cells) text += "\n    " + cell_text(cell, names) + ",";
  text.pop_back();
  return text + "\n  ]\n}\n";
}

}  // namespace saltus
