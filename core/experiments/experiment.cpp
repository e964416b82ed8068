#include <map>
#include <saltus/core/experiments/crew.hpp>
#include <saltus/core/experiments/replicator.hpp>
#include <saltus/core/experiments/totals.hpp>

namespace saltus {
namespace {

using namespace experiments;

/// Deals the replications out, and sums them up in order.
class Replications final : public Work {
 public:
  Replications(const Model& model, const Plan& plan, Results& results)
      : model_(model),
        plan_(plan),
        results_(results),
        totals_(plan, results),
        end_(plan.experiment.replications) {}

  void run() {
    const Staffing staffing{*plan_.program, plan_.experiment, end_, {.count = dealt_}};
    work_through(*this, staffing);
    if (plan_.experiment.leads()) totals_.finish(thread_count(staffing));
  }

 private:
  Hand hire(Pulse goes_on) override {
    return [replicator = std::make_shared<Replicator>(plan_, results_, std::move(goes_on))](
               const Share& share) { return replicator->run(share.first, share.count); };
  }

  Facts facts() const override { return facts_of(model_, plan_.experiment); }

  Share deal(std::uint64_t wanted, std::size_t hands) override {
    if (dealt_ >= end_ || waiting_.size() >= most_waiting * hands) return {};
    const std::uint64_t count = std::min(wanted, (end_ - dealt_ + hands - 1) / hands);
    return {.first = std::exchange(dealt_, dealt_ + count), .count = count};
  }

  /// Whoever brings the batch that is next in order sums it up, unless it has a series. That is
  /// many small blocks, and a hand that frees another's gets them back from the allocator: two runs
  /// would then share cache lines.
  void hand_in(const Share& share, Batch batch, Lock& lock) override {
    const Batch::Replication& last = batch.replications.back();
    if (!last.is_complete()) end_ = std::min(end_, last.index + 1);
    waiting_.emplace(share.first, std::move(batch));
    while (plan_.experiment.columns.empty() && sum_up(lock)) {
    }
  }

  bool sum_up(Lock& lock) override {
    const auto next = waiting_.extract(summed_);
    if (!next) return false;
    lock.unlock();
    const bool goes_on = totals_.add(next.mapped());
    lock.lock();
    if (goes_on) summed_ += next.mapped().replications.size();
    is_cut_short_ = !goes_on;
    return true;
  }

  bool is_over() const override { return is_cut_short_ || summed_ == end_; }

  bool report(double time, Lock& lock) override {
    if (!plan_.listener.progress) return true;
    const Experiment& experiment = plan_.experiment;
    const double span = experiment.until - experiment.options.from;
    const std::uint64_t completed = summed_;
    double share = static_cast<double>(completed) / static_cast<double>(experiment.replications);
    if (plan_.is_single()) {
      share = span < infinity ? (time - experiment.options.from) / span : not_a_number;
    }
    lock.unlock();
    const bool goes_on = plan_.listener.progress({time, completed, share});
    lock.lock();
    return goes_on;
  }

  const Model& model_;
  const Plan& plan_;
  Results& results_;
  Totals totals_;
  std::uint64_t dealt_ = 1;  ///< The first is the calling thread's.
  std::uint64_t summed_ = 0;
  std::uint64_t end_;
  std::map<std::uint64_t, Batch> waiting_;
  bool is_cut_short_ = false;
};

/// A user's name stands, and a table's first column gives way to it.
void add_name(std::vector<std::string>& header, const std::string& name, std::string_view suffix) {
  if (name == header.front()) header.front() += suffix;
  header.push_back(name);
}

}  // namespace

Results run_experiment(const Model& model, const Experiment& experiment, const Listener& listener) {
  const Plan plan(model, experiment, listener);
  Results results;
  results.series.names = series_header(experiment);
  results.replications.names = replications_header(experiment);
  Replications(model, plan, results).run();
  return results;
}

std::vector<std::string> series_header(const Experiment& experiment) {
  std::vector<std::string> header{"time"};
  for (const Recorded& column : experiment.columns) {
    if (experiment.replications == 1) {
      add_name(header, column.name, ".clock");
      continue;
    }
    for (const std::string_view part : Bands::parts) {
      header.push_back(column.name + "." + std::string(part));
    }
  }
  return header;
}

std::vector<std::string> replications_header(const Experiment& experiment) {
  std::vector<std::string> header{"replication"};
  for (const Report& report : experiment.reports) add_name(header, report.name, ".number");
  return header;
}

}  // namespace saltus
