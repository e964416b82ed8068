#pragma once

#include <saltus/frontend/cli/arguments.hpp>

namespace saltus::cli {

/// A model file, and the experiment that it and the command line describe together.
struct Job {
  LoadedModel loaded;
  Experiment experiment;
};

Job load_job(const Arguments& arguments);

}  // namespace saltus::cli
