#include <saltus/frontend/report/output_file.hpp>
#include <saltus/frontend/report/page/run_page.hpp>

namespace saltus {

Presentation presentation_of(const LoadedModel& loaded) {
  return {.origin = {loaded.name, loaded.parameters},
          .text = loaded.text,
          .plots = loaded.plots,
          .animation = loaded.animation};
}

Reported run_with_report(const Model& model, const Experiment& experiment,
                         const Presentation& presentation, const Listener& listener) {
  page::RunPage page(model, experiment, presentation);
  Results results = page.run(listener);
  std::string html = experiment.leads() ? page.html(results) : "";
  return {std::move(results), std::move(html)};
}

Results write_report(const std::filesystem::path& path, const Model& model,
                     const Experiment& experiment, const Presentation& presentation) {
  OutputFile file(path);
  Reported reported = run_with_report(model, experiment, presentation);
  file.write(reported.page);
  file.publish();
  return std::move(reported.results);
}

}  // namespace saltus
