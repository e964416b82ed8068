#pragma once

#include <saltus/frontend/cli/arguments.hpp>
#include <saltus/frontend/report/report.hpp>

namespace saltus::cli {

Experiment experiment_of(const LoadedModel& loaded, const Arguments& arguments);

/// A model file, and the experiment that it and the command line describe together.
struct Job {
  LoadedModel loaded;
  Experiment experiment;
};

Job load_job(const Arguments& arguments);

/// For report.html. Its command lacks the options that change no result, such as `--threads`.
Presentation presentation_of(const LoadedModel& loaded, const Arguments& arguments);

/// The line that ends a verb's output, if it has written a report and is not printing JSON.
std::string report_line(const Arguments& arguments);

}  // namespace saltus::cli
