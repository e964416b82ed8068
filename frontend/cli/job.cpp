#include <saltus/frontend/cli/job.hpp>
#include <saltus/frontend/sweeps/file_sweep.hpp>

namespace saltus::cli {
namespace {

std::string quoted_for_a_shell(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,:/").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) letter == '\'' ? quoted += R"('\'')" : quoted += letter;
  return quoted + "'";
}

std::string command_of(const std::vector<std::string>& words) {
  std::string command = "saltus";
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string option = words[i].substr(0, words[i].find('='));
    if (option == "--out" || option == "--threads" || option == "--frames") {
      if (option == words[i]) ++i;
    } else if (option != "--json" && option != "--trace" && option != "--collisions") {
      command += " " + quoted_for_a_shell(words[i]);
    }
  }
  return command;
}

}  // namespace

Experiment experiment_of(const LoadedModel& loaded, const Arguments& arguments) {
  Experiment experiment = saltus::experiment_of(loaded);
  experiment.keeps_tables = false;
  experiment.cluster = arguments.cluster;
  for (const auto& change : arguments.changes) change(experiment);
  return experiment;
}

Job load_job(const Arguments& arguments) {
  Job job{.loaded = load_model(arguments.model, arguments.overrides)};
  job.experiment = experiment_of(job.loaded, arguments);
  if (arguments.cluster != nullptr)
    job.experiment.facts = facts_of(job.loaded, arguments.overrides);
  return job;
}

Presentation presentation_of(const LoadedModel& loaded, const Arguments& arguments) {
  Presentation presentation = saltus::presentation_of(loaded);
  presentation.origin.reactions = arguments.overrides.reactions;
  presentation.command = command_of(arguments.words);
  return presentation;
}

std::string report_line(const Arguments& arguments) {
  if (!arguments.out || arguments.json) return {};
  const auto path = std::filesystem::absolute(*arguments.out) / "report.html";
  return "\nOpen the report: " + path.lexically_normal().string() + "\n";
}

}  // namespace saltus::cli
