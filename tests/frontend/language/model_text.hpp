#pragma once

#include <gmock/gmock.h>

#include <map>
#include <saltus/core/simulation.hpp>
#include <saltus/frontend/language/load.hpp>
#include <string>
#include <vector>

namespace saltus::test {

struct Results {
  std::map<std::string, double> reports;
  std::map<std::string, std::vector<double>> firings;

  double operator[](const std::string& name) const { return reports.at(name); }
};

inline Results run_loaded(const LoadedModel& loaded, const Options& options) {
  Results results;
  Simulation simulation(loaded.model, options);
  simulation.on_log([&](const Run& run, Label label) {
    results.firings[loaded.model.name(label.count)].push_back(run.now());
  });
  simulation.run_until(loaded.until.value_or(infinity));
  for (const auto& report : loaded.reports) results.reports[report.name] = report.value(simulation);
  return results;
}

inline Results run_text(std::string_view text, const Overrides& overrides = {}) {
  const LoadedModel loaded = load_model_text(text, overrides);
  return run_loaded(loaded, loaded.options);
}

/// Why the text is refused; empty if it is not.
inline std::string errors_in(std::string_view text, const Overrides& overrides = {}) {
  try {
    load_model_text(text, overrides);
  } catch (const ModelFileError& error) {
    return error.what();
  }
  return "";
}

/// "kind: message"; empty if the run does not fail.
inline std::string failure_of(std::string_view text) {
  try {
    run_text(text);
  } catch (const RunError& error) {
    return std::string(name_of(error.kind())) + ": " + error.what();
  }
  return "";
}

inline std::string repeated(const std::string& text, int times) {
  std::string whole;
  for (int k = 0; k < times; ++k) whole += text;
  return whole;
}

}  // namespace saltus::test
