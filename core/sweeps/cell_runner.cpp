#include <map>
#include <saltus/core/experiments/replicator.hpp>
#include <saltus/core/sweeps/cell_runner.hpp>

namespace saltus::sweeps {
namespace {

using namespace experiments;

/// Stays set up for the cell that it ran last.
class CellRunner {
 public:
  CellRunner(const Design& design, Pulse goes_on)
      : design_(design), goes_on_(std::move(goes_on)), experiment_(design.experiment) {}

  Batch run(const Share& share) {
    try {
      if (!replicator_ || cell_ != share.cell) set_up(share.cell);
      return with_reports_alone(replicator_->run(share.first, share.count));
    } catch (const ModelError& error) {
      const RunError cause(Failure::invalid, design_.experiment.options.from, error.what());
      return {.replications = {{.index = share.first, .status = Status::failed, .error = cause}}};
    }
  }

 private:
  void set_up(std::uint64_t cell) {
    replicator_.reset();
    cell_ = cell;
    const std::vector<double> point = point_of(design_.sweep.axes, cell);
    if (design_.sweep.rebuild) {
      adopt(design_.sweep.rebuild(point));
    } else {
      auto& values = experiment_.options.values = design_.experiment.options.values;
      for (std::size_t k = 0; k < point.size(); ++k) {
        const Variable varied = design_.variables[k];
        std::erase_if(values, [&](const auto& value) { return value.first.id == varied.id; });
        values.emplace_back(varied, point[k]);
      }
    }
    plan_.emplace(model_ ? *model_ : design_.model, experiment_, nobody_);
    replicator_.emplace(*plan_, unused_, goes_on_);
  }

  void adopt(Scenario scenario) {
    model_ = std::move(scenario.model);
    experiment_.options = std::move(scenario.experiment.options);
    experiment_.until = scenario.experiment.until;
    std::map<std::string_view, const Report*> offered;
    for (const Report& report : scenario.experiment.reports) offered.emplace(report.name, &report);
    for (Report& report : experiment_.reports) {
      const auto found = offered.find(report.name);
      report.value = [](const Run& /*run*/) { return not_observed; };
      if (found != offered.end()) report.value = found->second->value;
    }
  }

  Batch with_reports_alone(Batch batch) const {
    const std::size_t count = batch.replications.size();
    const std::size_t width = batch.values.size() / count, kept = experiment_.reports.size();
    for (std::size_t row = 1; row < count; ++row) {
      for (std::size_t k = 0; k < kept; ++k) {
        batch.values[row * kept + k] = batch.values[row * width + k];
      }
    }
    batch.values.resize(count * kept);
    return batch;
  }

  const Design& design_;
  Pulse goes_on_;
  Listener nobody_;
  Results unused_;
  std::uint64_t cell_ = 0;
  std::optional<Model> model_;
  Experiment experiment_;
  std::optional<Plan> plan_;
  std::optional<Replicator> replicator_;
};

}  // namespace

Hand cell_runner(const Design& design, Pulse goes_on) {
  return [runner = std::make_shared<CellRunner>(design, std::move(goes_on))](const Share& share) {
    return runner->run(share);
  };
}

}  // namespace saltus::sweeps
