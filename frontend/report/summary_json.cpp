#include <nlohmann/json.hpp>
#include <saltus/frontend/report/summary_json.hpp>

namespace saltus {
namespace {

using Json = nlohmann::ordered_json;

/// Skips the search for an equal key, which would make long lists quadratic.
void append(Json& object, const std::string& key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

Json events_of(const Results& results) {
  Json events = Json::object();
  for (const auto& [name, mean] : results.events) {
    const bool is_whole = mean == std::floor(mean) && mean >= 0 && mean < 0x1p63;
    append(events, name, is_whole ? Json(static_cast<std::uint64_t>(mean)) : Json(mean));
  }
  return events;
}

Json reports_of(const Results& results) {
  Json reports = Json::object();
  for (const Estimate& report : results.reports) {
    append(reports, report.name,
           {{"value", report.value},
            {"stdev", report.stdev},
            {"half_width", report.half_width},
            {"low", report.low},
            {"high", report.high},
            {"observations", report.observations}});
  }
  return reports;
}

Json error_of(const Results& results) {
  if (!results.error) return nullptr;
  const RunError& error = *results.error;
  return {{"kind", name_of(error.kind())}, {"time", error.time()}, {"message", error.what()}};
}

Json work_of(const Counters& work) {
  return {{"instants", work.instants},
          {"firings", work.firings},
          {"bookings", work.bookings},
          {"cancellations", work.cancellations},
          {"integrator_steps", work.integrator_steps}};
}

Json queues_of(const Queues& queues) {
  Json resources = Json::object(), stores = Json::object(), tallies = Json::object();
  Json blocked = Json::array();
  for (const ResourceReport& resource : queues.resources) {
    append(resources, resource.name,
           {{"utilization", resource.utilization},
            {"mean_capacity", resource.mean_capacity},
            {"share_down", resource.share_down},
            {"mean_busy", resource.busy.mean},
            {"mean_queue", resource.queue.mean},
            {"longest_queue", resource.queue.highest},
            {"mean_wait", resource.mean_wait},
            {"longest_wait", resource.longest_wait},
            {"served", resource.served},
            {"gave_up", resource.gave_up},
            {"displaced", resource.displaced}});
  }
  for (const StoreReport& store : queues.stores) {
    append(stores, store.name,
           {{"mean_size", store.size.mean},
            {"highest_size", store.size.highest},
            {"put", store.put},
            {"taken", store.taken}});
  }
  for (const auto& [name, tally] : queues.tallies) {
    append(tallies, name,
           {{"count", tally.count()},
            {"mean", tally.mean()},
            {"stdev", tally.stdev()},
            {"lowest", tally.lowest()},
            {"highest", tally.highest()}});
  }
  for (const auto& [process, waits_for, count] : queues.blocked) {
    blocked.push_back({{"process", process}, {"waits_for", waits_for}, {"count", count}});
  }
  return {{"resources", resources}, {"stores", stores}, {"tallies", tallies}, {"blocked", blocked}};
}

Json parameters_of(const Origin& origin) {
  Json parameters = Json::object();
  for (const LoadedModel::Parameter& parameter : origin.parameters) {
    append(parameters, parameter.name,
           parameter.is_vector ? Json(parameter.values) : Json(parameter.values.at(0)));
  }
  return parameters;
}

Json options_of(const Experiment& experiment, Treatment reactions) {
  constexpr std::array treatments{"as declared", "ode", "exact", "leap", "adaptive"};
  const Options& options = experiment.options;
  return {{"from", options.from},
          {"until", experiment.until},
          {"warmup", options.warmup},
          {"replications", experiment.replications},
          {"first_replication", options.replication + 1},
          {"antithetic", options.sampling == Sampling::antithetic},
          {"rtol", options.tolerance.relative},
          {"atol", options.tolerance.absolute},
          {"method", options.method == Method::odeint ? "odeint" : "auto"},
          {"reactions", treatments.at(static_cast<std::size_t>(reactions))},
          {"slice", options.slice > 0 ? Json(options.slice) : Json()},
          {"stepper", options.stepper == FixedMethod::euler ? "euler" : "rk4"}};
}

}  // namespace

std::string_view version() { return SALTUS_VERSION; }

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string summary_json(const Origin& origin, const Experiment& experiment, const Results& results,
                         const Queues& first) {
  Json summary{{"format", 1},
               {"status", name_of(results.status)},
               {"time", results.time},
               {"replications", results.completed},
               {"events", events_of(results)},
               {"reports", reports_of(results)},
               {"error", error_of(results)},
               {"work", work_of(results.work)},
               {"version", version()},
               {"model", origin.model},
               {"seed", experiment.options.seed},
               {"parameters", parameters_of(origin)},
               {"options", options_of(experiment, origin.reactions)}};
  if (!first.empty()) summary["first_replication"] = queues_of(first);
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace saltus
