#include <forward_list>
#include <saltus/discrete/processes/vigil.hpp>

namespace saltus {
namespace {

class SteadyVigil final : public Vigil, public Component {
 public:
  SteadyVigil(Scheduler& scheduler, const Question& question)
      : Vigil(scheduler, question),
        Component({.stage = Stage::conditions}),
        subscriptions_(&scheduler.pool()) {
    for (const Filling& input : question.inputs.subspan(1)) {
      if (input.track == nullptr) continue;
      subscriptions_.emplace_front(*input.track, *this);
      if (input.track->writer != nullptr) input.track->writer->revive(scheduler.kernel());
    }
  }

  void predict(Kernel& /*kernel*/, Change /*change*/) override {
    if (is_ordered()) {
      while (!sleepers_.empty() && is_met(first_sleeper())) wake(first_sleeper());
      return;
    }
    std::pmr::vector<Watch*> met(&scheduler_.pool());
    for (const Ranking::Entry& entry : sleepers_.entries()) {
      auto* const watch = static_cast<Watch*>(entry.wait);
      if (is_met(*watch)) met.push_back(watch);
    }
    for (Watch* watch : met) wake(*watch);
  }

  bool holds(Watch& watch) override {
    if (is_met(watch)) return true;
    if (!sleepers_.contains(watch)) put_to_sleep(watch);
    return false;
  }

  Description describe() const override { return {"wait", shared_text()}; }

 private:
  void take_in(Watch& watch, Verdict verdict) override {
    put_to_sleep(watch);
    if (verdict == Verdict::close) scheduler_.kernel().touch(*this, Change::jump);
  }

  void let_out(Watch& watch) noexcept override {
    if (sleepers_.contains(watch)) sleepers_.remove(watch);
  }

  void dispose() noexcept override {
    Component* const self = this;
    scheduler_.kernel().retire({&self, 1});
    scheduler_.pool().destroy(this);
  }

  bool is_met(const Watch& watch) {
    const double value = evaluate(pattern_.formula(), watch);
    if (std::isnan(value)) fail(watch);
    return value != 0;
  }

  std::pmr::forward_list<Subscription> subscriptions_;
};

}  // namespace

Vigil* make_steady_vigil(Scheduler& scheduler, const Question& question) {
  return scheduler.pool().make<SteadyVigil>(scheduler, question);
}

}  // namespace saltus
