#include <saltus/core/sweeps/cell_runner.hpp>
#include <saltus/core/sweeps/state_file.hpp>

namespace saltus {
namespace {

using namespace experiments;
using namespace sweeps;

SweepResults blank_results(const Design& design) {
  SweepResults results{.status = Status::interrupted,
                       .axes = design.sweep.axes,
                       .baseline = design.baseline,
                       .seeks_precision = !design.sweep.precisions.empty()};
  SweepCell blank;
  for (const Report& report : design.experiment.reports) {
    results.reports.push_back(report.name);
    blank.reports.push_back({report.name});
  }
  if (design.baseline) blank.differences = blank.reports;
  results.cells.assign(design.cells, blank);
  for (std::size_t cell = 0; cell < design.cells; ++cell) {
    results.cells[cell].point = point_of(results.axes, cell);
  }
  return results;
}

/// Joins the crew to the ledger. The state file, the results and the listener are the calling
/// thread's alone.
class Sweeper final : public Work {
 public:
  Sweeper(const Design& design, const SweepListener& listener)
      : design_(design), listener_(listener), ledger_(design) {}

  SweepResults run() {
    const std::uint64_t each = std::min<std::uint64_t>(design_.experiment.replications, 1 << 30);
    const Staffing staffing{*design_.program, design_.experiment, design_.cells * each};
    if (!design_.experiment.leads()) {
      work_through(*this, staffing);
      return {};
    }
    results_ = blank_results(design_);
    if (!design_.sweep.state.empty()) resume();
    work_through(*this, staffing);
    if (state_) state_->append(unsaved_);

    ledger_.take_all(results_.cells);
    if (ledger_.is_over()) {
      const auto has_failed = [](const SweepCell& cell) { return cell.error.has_value(); };
      const bool any = std::ranges::any_of(results_.cells, has_failed);
      results_.status = any ? Status::failed : Status::finished;
    }
    return std::move(results_);
  }

 private:
  void resume() {
    state_.emplace(design_.sweep.state, design_.facts(), [this](const Entry& entry) {
      results_.resumed += entry.values.size() / results_.reports.size();
      return ledger_.replay(entry);
    });
    share_resumed_ = ledger_.share_done();
  }

  Hand hire(Pulse goes_on) override { return cell_runner(design_, std::move(goes_on)); }
  Facts facts() const override { return design_.facts(); }
  bool is_over() const override { return ledger_.is_over(); }

  Share deal(std::uint64_t wanted, std::size_t hands) override {
    return ledger_.deal(wanted, hands);
  }

  void hand_in(const Share& share, Batch batch, Lock& /*lock*/) override {
    const Batch::Replication& last = batch.replications.back();
    const std::size_t completed = batch.replications.size() - (last.is_complete() ? 0 : 1);
    batch.values.resize(completed * results_.reports.size());
    Entry entry{share.cell, share.first, std::move(batch.values)};
    if (last.status == Status::failed) entry.error = last.error;
    if (completed == 0 && !entry.error) return;
    for (Entry& summed : ledger_.hand_in(std::move(entry))) {
      if (state_) unsaved_.push_back(std::move(summed));
    }
  }

  bool report(double /*time*/, Lock& lock) override {
    const std::vector<Entry> entries = std::exchange(unsaved_, {});
    ledger_.take_closed(results_.cells);
    const double share = (ledger_.share_done() - share_resumed_) / (1 - share_resumed_);
    const Progress progress{not_a_number, ledger_.closed(), share};
    lock.unlock();
    if (state_) state_->append(entries);
    const bool goes_on = !listener_ || listener_(progress, results_);
    lock.lock();
    return goes_on;
  }

  const Design& design_;
  const SweepListener& listener_;
  Ledger ledger_;
  SweepResults results_;
  std::optional<StateFile> state_;
  std::vector<Entry> unsaved_;
  double share_resumed_ = 0;
};

}  // namespace

SweepResults run_sweep(const Model& model, const Experiment& experiment, const Sweep& sweep,
                       const SweepListener& listener) {
  const Design design(model, experiment, sweep);
  return Sweeper(design, listener).run();
}

}  // namespace saltus
