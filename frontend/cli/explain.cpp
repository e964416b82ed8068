#include <ostream>
#include <saltus/frontend/cli/job.hpp>
#include <saltus/frontend/cli/verbs.hpp>
#include <saltus/frontend/report/text.hpp>

namespace saltus::cli {

Exit explain(const Arguments& arguments, const Console& console) {
  const Job job = load_job(arguments);
  Simulation simulation(job.loaded.model, job.experiment.options);
  console.out << explanation_text(simulation.explain());
  return Exit::done;
}

}  // namespace saltus::cli
