#pragma once

#include <saltus/core/experiments/experiment.hpp>
#include <saltus/frontend/language/load.hpp>
#include <saltus/frontend/report/queues.hpp>
#include <string>

namespace saltus {

/// The version of this build, such as "0.1.0".
std::string_view version();

/// Quoted and escaped. Bytes that are not UTF-8 are replaced.
std::string json_string(const std::string& text);

/// What it takes, beside an `Experiment`, to run it again.
struct Origin {
  std::string model;
  std::vector<LoadedModel::Parameter> parameters;
  Treatment reactions = Treatment::as_declared;
};

/// The text of summary.json. It holds no timing, so the same experiment gives the same bytes.
/// `first` is of the first replication.
std::string summary_json(const Origin& origin, const Experiment& experiment, const Results& results,
                         const Queues& first = {});

}  // namespace saltus
